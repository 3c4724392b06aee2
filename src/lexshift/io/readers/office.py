"""Word and OpenDocument files. Running heads, notes, comments and deleted text are left out."""

import re
from collections.abc import Iterator

from lexshift.errors import NotText
from lexshift.io.files import File
from lexshift.io.readers.text import ProseReader, gathered
from lexshift.io.xml_parsing import Element, elements, name_of, text_of

_SIGNS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_IN_A_RUN = [f"{{*}}{name}" for name in ("t", *_SIGNS)]
# The old place of moved text, a text box's copy for old programs, and pronunciation guides.
_REPEATS = ("{*}moveFrom", "{*}Fallback", "{*}rt")
_ASIDES = ("note", "annotation", "tracked-changes", "table-of-content", "master-styles")


class Word(ProseReader):
    name = "word"
    suffixes = ("docx", "docm", "doc")

    def recognises(self, file: File) -> bool:
        return (file.suffix in ("docx", "docm") and file.is_package(b"")) or (
            file.is_package(b"word/document", b"word/_rels/")
        )

    def prose(self, file: File, metadata: dict[str, str]) -> Iterator[str]:
        if file.suffix == "doc" and not file.is_package(b""):
            raise NotText(f"{file.label} is in Word's old format. Save it as .docx.")
        with file.package() as package:
            parts = (n for n in package.names if re.fullmatch(r"word/document\d*\.xml", n))
            paragraphs = elements(package.file(next(parts, "word/document.xml")), ["p"])
            yield from gathered(map(_paragraph, paragraphs))


def _paragraph(paragraph: Element) -> str:
    if next(paragraph.iterancestors(*_REPEATS), None) is not None:
        return ""
    for repeat in list(paragraph.iter(*_REPEATS)):
        repeat.clear()
    parts = paragraph.iter(*_IN_A_RUN)
    return "".join([part.text or _SIGNS.get(name_of(part), "") for part in parts])


class OpenDocument(ProseReader):
    name = "odt"
    suffixes = ("odt",)

    def recognises(self, file: File) -> bool:
        return file.is_package(b"application/vnd.oasis.opendocument.text") or (
            file.suffix == "odt" and file.is_package(b"")
        )

    def prose(self, file: File, metadata: dict[str, str]) -> Iterator[str]:
        with file.package() as package:
            yield from gathered(map(_text, elements(package.file("content.xml"), ["p", "h"])))


def _text(paragraph: Element) -> str:
    if next(paragraph.iterancestors(*(f"{{*}}{name}" for name in _ASIDES)), None) is not None:
        return ""
    for space in paragraph.iter("{*}s", "{*}tab", "{*}line-break"):
        space.text = " "
    return text_of(paragraph, left_out=_ASIDES)
