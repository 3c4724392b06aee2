"""TEI XML. Entities are never fetched, and no tree is built."""

import re
from collections.abc import Iterator

from lxml import etree

from lexshift.errors import LexshiftError, NotText
from lexshift.io.files import File
from lexshift.io.passages import Passage
from lexshift.io.readers.table import LARGEST_RECORD, too_large
from lexshift.io.readers.tei_header import Header

_DEEPEST = 200
_CHUNK = 2**21
_DOCUMENTS = {"TEI", "TEI.2"}
_LEFT_OUT = {
    "front",
    "back",
    "note",
    "fw",
    "del",
    "rdg",
    "figDesc",
    "desc",
    "gap",
    "speaker",
    "surplus",
}
_BLOCKS = {
    "p",
    "ab",
    "s",
    "u",
    "head",
    "lg",
    "sp",
    "div",
    "item",
    "cell",
    "stage",
    "opener",
    "closer",
    "trailer",
}
_EDITED = ("corr", "reg", "expan")  # what a <choice> is read as
_GLUE, _BREAK = "\0", "\1"  # neither can occur in XML
_GLUED = re.compile(r"\0(?:\s*\0)*\s*")


def read(file: File) -> Iterator[Passage]:
    reader = _Reader(file)
    parser = etree.XMLParser(target=reader, resolve_entities="internal", no_network=True)  # type: ignore[arg-type]
    try:
        while chunk := file.stream.read(2**16):
            parser.feed(chunk)
            reader.fed(len(chunk))
            yield from reader.passages
            reader.passages.clear()
        parser.close()
    except etree.XMLSyntaxError as error:
        raise LexshiftError(
            f"{file.label} is not well-formed XML ({error.msg.strip()}). Correct it, and write out "
            "any entity that another file defines."
        ) from None
    yield from reader.passages


class _Reader:
    """lxml calls `start`, `data` and `end` as it reads."""

    def __init__(self, file: File) -> None:
        self.file, self.passages = file, list[Passage]()
        self._path: list[str] = []
        self._header, self._started, self._unflushed = Header(), False, 0
        self._in_header = self._in_text = self._muted = 0  # depths inside such elements
        self._text: list[str] = []
        self._lines: list[str] = []  # the words that have a lemma
        self._marks: list[tuple[int, int, dict]] = []  # where each open <w> or alternative starts
        self._choices: list[dict[str, tuple[list[str], list[str]]]] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        name, path = tag.rpartition("}")[2], self._path
        if not path and name not in (*_DOCUMENTS, "teiCorpus"):
            raise NotText(
                f"{self.file.label} is XML, but not TEI. Convert it to TEI or plain text."
            )
        if len(path) == _DEEPEST:
            raise LexshiftError(
                f"{self.file.label} nests over {_DEEPEST} elements deep. Flatten it."
            )
        path.append(name)
        if self._in_header or name == "teiHeader":
            self._in_header += 1
            self._header.start(path, attributes)
        elif self._muted or name in _LEFT_OUT:
            self._muted += 1
        elif name in _DOCUMENTS:
            self._header, self._started = Header(), False
        elif self._in_text or name == "text":
            self._in_text += 1
            if name in ("w", "pc") or path[-2] == "choice":
                self._marks.append((len(self._text), len(self._lines), attributes))
            if name in _BLOCKS:
                self._text.append(_BREAK)
            elif name in ("lb", "pb", "cb", "l"):
                self._text.append(_GLUE if attributes.get("break") == "no" else " ")
            elif name == "choice":
                self._choices.append({})

    def data(self, text: str) -> None:
        if self._in_header:
            self._header.data(text)
        elif self._in_text and not self._muted and self._path[-1] != "choice":
            self._text.append(text)

    def end(self, tag: str) -> None:
        name = self._path.pop()
        if self._in_header:
            self._in_header -= 1
            self._header.end(name)
        elif self._muted:
            self._muted -= 1
        elif self._in_text:
            self._in_text -= 1
            self._end_in_text(name)
        elif name in _DOCUMENTS:
            self._flush()

    def _end_in_text(self, name: str) -> None:
        if name == "choice" and (options := self._choices.pop()):
            text, lines = options[next((n for n in _EDITED if n in options), next(iter(options)))]
            self._text += text
            self._lines += lines
        elif name in _BLOCKS:
            self._text.append(_BREAK)
            self._lines.append("")
        alternative, word = self._path[-1] == "choice", name in ("w", "pc")
        if alternative or word:
            text_at, lines_at, attributes = self._marks.pop()
            if word and lines_at == len(self._lines):
                form = " ".join(_joined(self._text[text_at:]).split())
                pos = attributes.get("pos") or attributes.get("type", "")
                self._lines.append(f"{form}\t{pos}\t{attributes.get('lemma', '')}")
            if alternative:
                self._choices[-1].setdefault(name, (self._text[text_at:], self._lines[lines_at:]))
                del self._text[text_at:], self._lines[lines_at:]
        elif name in _BLOCKS and self._unflushed > _CHUNK and not self._marks:
            self._flush()

    def fed(self, size: int) -> None:
        self._unflushed += size
        if self._unflushed > 2 * LARGEST_RECORD:
            raise too_large(self.file.label)

    def _flush(self) -> None:
        text, words = _joined(self._text), len(self._lines) - self._lines.count("")
        tagged = 2 * words > len(text.split(None, 2 * words))  # most of the text is in <w>
        paragraphs = text.replace("\n", " ").replace(_BREAK, "\n\n")
        self.passages.append(
            Passage(
                "\n".join(self._lines) if tagged else paragraphs,
                self.file.name,
                continues=self._started,
                tagged=tagged,
                metadata=self._header.metadata(),
            )
        )
        self._text, self._lines, self._started, self._unflushed = [], [], True, 0

    def close(self) -> None:
        pass


def _joined(parts: list[str]) -> str:
    """Join text, and the halves of each word that a line or page break had parted."""
    *halves, last = _GLUED.split("".join(parts))
    return "".join(half.rstrip().rstrip("-\u00ad¬‐") for half in halves) + last
