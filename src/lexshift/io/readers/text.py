"""Plain text: prose, or one sentence a line."""

from collections.abc import Iterable, Iterator

from lexshift.errors import LexshiftError
from lexshift.io.files import File
from lexshift.io.passages import Passage

CHUNK = 2**22  # characters read at a time


def chunks(file: File, encoding: str) -> Iterator[str]:
    """A file's text in chunks that end where a paragraph, else a line or a word, does."""
    stream = file.text(encoding)
    rest = ""
    while more := stream.read(CHUNK):
        if 20 * more.count("\0") > len(more):  # UTF-16 is valid UTF-8, with a null for each letter
            raise UnicodeDecodeError(encoding, b"", 0, 0, "null character")
        text = (rest + more).removeprefix("\ufeff")
        cut = len(text) if len(more) < CHUNK else _last_break(text, file)
        yield text[:cut]
        rest = text[cut:]
    if rest:
        yield rest


def _last_break(text: str, file: File) -> int:
    for mark in ("\n\n", ".\n", "\n", ". ", " "):
        if (at := text.rfind(mark, len(text) - CHUNK // 2)) >= 0:
            return at + len(mark)
    raise LexshiftError(
        f"{file.label} runs for {CHUNK // 2:,} characters without a space. "
        "If it is text, separate its words with spaces."
    )


def read(file: File, text: Iterable[str]) -> Iterator[Passage]:
    for number, chunk in enumerate(text):
        yield Passage(chunk, file.name, continues=number > 0, whole=file.alone)
