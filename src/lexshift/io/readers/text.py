"""Plain text: prose, or one sentence a line. And what all formats of running text share."""

import itertools
from abc import abstractmethod
from collections.abc import Iterable, Iterator

from lexshift.errors import LexshiftError
from lexshift.io.files import File
from lexshift.io.passages import Passage
from lexshift.io.reader import Reader
from lexshift.io.readers import nexis

CHUNK = 2**22  # characters read at a time: few calls, and a sixth of a batch


class ProseReader(Reader):
    """A file is one document, unless it is a download of news articles."""

    @abstractmethod
    def prose(self, file: File, metadata: dict[str, str]) -> Iterable[str]:
        """The text in chunks, with blank lines between paragraphs. Fills in `metadata` first."""

    def read(self, file: File) -> Iterator[Passage]:
        metadata: dict[str, str] = {}
        text = iter(self.prose(file, metadata))
        if (first := next(text, None)) is None:
            return
        text = itertools.chain([first], text)
        if nexis.is_download(first):
            yield from nexis.articles(file, text)
            return
        for number, chunk in enumerate(text):
            yield Passage(chunk, file.name, number > 0, whole=file.alone, metadata=metadata or None)


class Text(ProseReader):
    name = "text"
    has_companions = False

    def resembles(self, file: File) -> bool:
        return True

    def prose(self, file: File, metadata: dict[str, str]) -> Iterator[str]:
        return chunks(file)


def chunks(file: File) -> Iterator[str]:
    """A file's text in chunks that end where a paragraph, else a line or a word, does."""
    stream = file.text()
    rest = ""
    while more := stream.read(CHUNK):
        if 20 * more.count("\0") > len(more):  # UTF-16 is valid UTF-8, with a null for each letter
            raise UnicodeDecodeError(file.encoding, b"", 0, 0, "null character")
        text = (rest + more).removeprefix("\ufeff")
        cut = len(text) if len(more) < CHUNK else _last_break(text, file)
        yield text[:cut]
        rest = text[cut:]
    if rest:
        yield rest


def gathered(parts: Iterable[str], between: str = "\n\n") -> Iterator[str]:
    """Paragraphs or pages, joined into chunks."""
    waiting, size = [], 0
    for part in parts:
        waiting.append(part)
        if (size := size + len(part) + len(between)) > CHUNK:
            yield between.join(waiting)
            waiting, size = [], 0
    if waiting:
        yield between.join(waiting)


def _last_break(text: str, file: File) -> int:
    for mark in ("\n\n", ".\n", "\n", ". ", "。", " "):
        if (at := text.rfind(mark, len(text) - CHUNK // 2)) >= 0:
            return at + len(mark)
    raise LexshiftError(
        f"{file.label} runs for {CHUNK // 2:,} characters without a space. "
        "If it is text, separate its words with spaces."
    )
