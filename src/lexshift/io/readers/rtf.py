"""Rich Text Format, through striprtf."""

from collections.abc import Iterator

from lexshift.errors import LexshiftError
from lexshift.io.files import File
from lexshift.io.readers.text import ProseReader, gathered

LARGEST = 2**27  # bytes; the library reads a file whole


class Rtf(ProseReader):
    name = "rtf"
    suffixes = ("rtf",)

    def recognises(self, file: File) -> bool:
        return file.head.lstrip().startswith(r"{\rtf")

    def prose(self, file: File, metadata: dict[str, str]) -> Iterator[str]:
        from striprtf.striprtf import rtf_to_text

        source = file.whole(LARGEST, "Save it as .docx or as text.")
        try:
            text = rtf_to_text(
                source.decode("utf-8" if file.is_utf8() else "cp1252"), errors="replace"
            )
        except (LookupError, ValueError) as error:
            raise LexshiftError(
                f"{file.label} cannot be opened ({error}). Save it again."
            ) from None
        # RTF writes an emoji as the two halves that it has in UTF-16.
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return gathered(text.split("\n"))
