"""TEI XML. Each speech is a document, and so is the rest of each <TEI>."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from lxml import etree

from lexshift.errors import NotText
from lexshift.io import xml_parsing
from lexshift.io.files import File, reading
from lexshift.io.line_breaks import HANGING, unbroken
from lexshift.io.passages import ILLEGIBLE, PARTS, Passage
from lexshift.io.readers.speakers import LISTED, Speakers, with_speaker
from lexshift.io.readers.table import LARGEST_RECORD, too_large
from lexshift.io.readers.tei_header import Header

_CHUNK = 2**21  # bytes of XML in one passage, at the end of a paragraph
_DOCUMENTS = {"TEI", "TEI.2"}
_SPEECHES = {"u", "sp", "annotationBlock"}
_ROLES = {"#chair", "#regular", "#guest"}  # ParlaMint's
# The British National Corpus, and the older files of EEBO-TCP, which are in capitals.
_DIALECTS = {"bncDoc": "TEI", "wtext": "text", "stext": "text", "ETS": "TEI", "HEADER": "teiHeader"}
_DIALECTS |= {name.upper(): name for name in ("sourceDesc", "titleStmt", "figDesc")}
_NOT_RUNNING = {"head", "stage", "trailer", "castList", "set", "label"}  # between speeches
_LEFT_OUT = set(
    "front back note fw del rdg figDesc desc gap speaker surplus formula spanGrp interpGrp".split()
)
_BLOCKS = set(
    "p ab s u head lg sp div item cell stage opener closer trailer salute signed dateline byline "
    "addrLine".split()
)
_GAPS = {"lb", "pb", "cb", "milestone", "pause", "space", "vocal", "kinesic", "incident"}
_EDITED = ("corr", "reg", "expan")  # what a <choice> is read as
_GLUE, _BREAK, _LINE = "\0", "\1", "\2"  # none can occur in XML
_GLUED = re.compile(r"\x00[\s\x00\x02]*")
_HYPHENATED = re.compile(r"[-=¬⸗‐\u00ad](?<=[^\s\d-].)\s*\x02[\s\x02]*(\w+)")
_TAG = re.compile(r"U?PosTag=([^|]+)")


class Tei(xml_parsing.XmlReader):
    name = "tei"
    roots = ("TEI", "TEI.2", "teiCorpus", "teiCorpus.2", "bncDoc", "ETS")
    suffixes = ("tei",)

    def recognises(self, file: File) -> bool:
        named = xml_parsing.root_of(file) and "TEI" in file.head
        inside = named and re.search(r"<(\w+:)?TEI\b", file.head)
        return super().recognises(file) or bool(inside and not self.settings.record)

    @cached_property
    def listed(self) -> Speakers:
        """The persons and parties that a corpus lists in files of their own, or in its root."""
        speakers = Speakers()
        for file in self.companions.named(r"list(person|org).*\.xml$", or_inside=r"\.xml(\.gz)?$"):
            with reading(file.label):
                root = xml_parsing.root_of(file)
                if (
                    root in ("listPerson", "listOrg")
                    or (root == "teiCorpus" and not re.search(r"<(\w+:)?TEI\b", file.head))
                    or re.search("(?i)listperson|personography", file.name)
                ):
                    for element in xml_parsing.elements(file, [*LISTED, "text"]):
                        if xml_parsing.name_of(element) == "text":
                            break
                        speakers.add(element)
        return speakers

    def read(self, file: File) -> Iterator[Passage]:
        walk, found = _Walk(file, self), False
        parser = etree.XMLParser(target=walk, **xml_parsing.SAFE)  # type: ignore[arg-type]
        for size in xml_parsing.feeding(file, parser):
            walk.fed(size)
            found |= bool(walk.passages)
            yield from walk.passages
            walk.passages.clear()
        if not found:
            raise NotText(f"{file.label} has no <TEI> with a text. It may describe the corpus.")


class _Part:
    """A document that is being read: a speech, or all that a <TEI> has outside its speeches."""

    def __init__(self, depth: int = 0, metadata: dict[str, str] | None = None) -> None:
        self.depth, self.metadata = depth, metadata or {}
        self.text: list[str] = []
        self.lines: list[str] = []  # the words that have a lemma


class _Walk:
    """lxml calls `start`, `data` and `end` as it reads."""

    def __init__(self, file: File, reader: Tei) -> None:
        self.file, self.passages = file, list[Passage]()
        self._reader, self._speakers = reader, Speakers()
        self._names: dict[str, str] = {}  # each tag, without its namespace
        self._path: list[str] = []
        self._header, self._unflushed = Header(), 0
        self._in_header = self._in_text = self._muted = 0  # depths inside such elements
        self._person: Any = None  # builds the tree of the open entry in a list of speakers
        self._part = self._outside = _Part()
        self._last: _Part | None = None  # the part that the last passage was from
        self._speeches = self._running = False  # whether the <TEI> has these
        self._marks: list[tuple[int, int, dict]] = []  # where each open <w> or alternative starts
        self._choices: list[dict[str, tuple[list[str], list[str]]]] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        name, path = self._names.get(tag) or self._name(tag), self._path
        if len(path) == xml_parsing.DEEPEST:
            raise xml_parsing.too_deep(self.file.label)
        path.append(name)
        if self._in_header or name in ("teiHeader", "standOff"):
            self._in_header += 1
            if self._person or name in LISTED:
                self._person = self._person or etree.TreeBuilder()
                self._person.start(name, dict(attributes))
            else:
                self._header.start(path, attributes)
        elif self._muted or name in _LEFT_OUT or (name == "stage" and self._part.depth):
            if name == "gap" and not self._muted:
                self._part.text.append(ILLEGIBLE if _is_within_a_word(attributes) else " ")
            self._muted += 1
        elif name in _DOCUMENTS:
            self._header, self._part = Header(), _Part()
            self._outside, self._speeches, self._running = self._part, False, False
        elif self._in_text or name == "text":
            self._in_text += 1
            self._start_in_text(name, attributes)

    def _name(self, tag: str) -> str:
        name = tag.rpartition("}")[2]
        lower = name.lower() if name.isupper() and not name.startswith("TEI") else name
        self._names[tag] = _DIALECTS.get(name, lower)
        return self._names[tag]

    def _start_in_text(self, name: str, attributes: dict[str, str]) -> None:
        if name in _SPEECHES and not (self._part.depth or self._marks or self._choices):
            self._part, self._speeches = _Part(len(self._path), _speech(attributes)), True
        part = self._part
        if (
            name in ("w", "pc")
            or self._path[-2] == "choice"
            or (name == "c" and "c5" in attributes)
        ):
            self._marks.append((len(part.text), len(part.lines), attributes))
            self._path[-1] = name = "pc" if name == "c" else name
        if name in _BLOCKS or (name == "seg" and self._path[-2] == "u"):
            part.text.append(_BREAK)
        elif name in _GAPS or name == "l":
            line = " " if name == "l" else _LINE
            part.text.append(_GLUE if attributes.get("break") == "no" else line)
        elif name == "g" and "EOL" in attributes.get("ref", ""):  # EEBO-TCP's line-end hyphen
            part.text.append(_GLUE)
        elif name == "choice":
            self._choices.append({})

    def data(self, text: str) -> None:
        if self._in_header:
            (self._person or self._header).data(text)
        elif self._muted:
            if self._part.depth and "speaker" in self._path:
                self._part.metadata["label"] = self._part.metadata.get("label", "")[:200] + text
        elif self._in_text and self._path[-1] != "choice":
            self._part.text.append(text)
            if not (self._running or self._part.depth or text.isspace()):
                self._running = _NOT_RUNNING.isdisjoint(self._path)

    def end(self, tag: str) -> None:
        name = self._path.pop()
        if self._in_header:
            self._in_header -= 1
            if not self._person:
                self._header.end(name)
            elif (entry := self._person.end(name)).getparent() is None:
                self._speakers.add(entry)
                self._person = None
        elif self._muted:
            self._muted -= 1
        elif self._in_text:
            self._in_text -= 1
            self._end_in_text(name)
        elif name in _DOCUMENTS and self._is_text():
            self._flush()

    def _end_in_text(self, name: str) -> None:
        part = self._part
        if name == "choice" and (options := self._choices.pop()):
            text, lines = options[next((n for n in _EDITED if n in options), next(iter(options)))]
            part.text += text
            part.lines += lines
        elif name in _BLOCKS or (name == "seg" and self._path[-1] == "u"):
            part.text.append(_BREAK)
            part.lines.append("")
        alternative, word = self._path[-1] == "choice", name in ("w", "pc")
        if alternative or word:
            text_at, lines_at, attributes = self._marks.pop()
            if word:
                form = " ".join(_joined(part.text[text_at:]).split())
                part.lines[lines_at:] = _word(form, attributes, part.lines[lines_at:])
            if alternative:
                self._choices[-1].setdefault(name, (part.text[text_at:], part.lines[lines_at:]))
                del part.text[text_at:], part.lines[lines_at:]
        elif len(self._path) < part.depth:
            self._flush()
            self._part = self._outside
        elif name in _BLOCKS and self._unflushed > _CHUNK and not self._marks and self._is_text():
            self._flush()

    def _is_text(self) -> bool:
        """Headings and stage directions alone, between speeches, make no document."""
        return bool(self._part.depth or self._running or not self._speeches)

    def fed(self, size: int) -> None:
        self._unflushed += size
        if self._unflushed > 2 * LARGEST_RECORD:
            raise too_large(self.file.label)

    def _flush(self) -> None:
        part = self._part
        text, words = _joined(part.text), len(part.lines) - part.lines.count("")
        tagged = 2 * words > len(text.split(None, 2 * words))  # most of the text is in <w>
        self.passages.append(
            Passage(
                "\n".join(part.lines) if tagged else unbroken(text).replace(_BREAK, "\n\n"),
                self.file.name,
                continues=part is self._last,
                tagged=tagged,
                metadata=self._metadata(part),
            )
        )
        part.text, part.lines, self._last, self._unflushed = [], [], part, 0

    def _metadata(self, part: _Part) -> dict[str, str]:
        found = self._header.metadata() | part.metadata
        label = " ".join(found.pop("label", "").split()).strip(".:, ")
        if not (who := found.get("who", "").rpartition("#")[2]):
            return found | {"speaker": label} if label else found
        speakers = self._speakers if who in self._speakers else self._reader.listed
        return with_speaker(found | speakers.describe(who, found.get("date", "")))

    def close(self) -> None:
        pass


def _speech(attributes: dict[str, str]) -> dict[str, str]:
    found = {name.rpartition("}")[2].lower(): value for name, value in attributes.items()}
    roles = _ROLES.intersection(found.get("ana", "").split())
    return found | {"speaker_role": min(roles)[1:]} if roles else found


def _word(form: str, attributes: dict[str, str], inner: list[str]) -> list[str]:
    """A word's line. The parts of a contraction have the lemmas, and no text of their own."""
    if inner:
        forms, tags, lemmas = zip(*(line.split("\t") for line in inner if line), strict=True)
        return inner if any(forms) else [f"{form}\t{PARTS.join(tags)}\t{PARTS.join(lemmas)}"]
    get = attributes.get
    described = (msd := get("msd", "")) and _TAG.search(msd)
    tag = described[1] if described else get("pos") or get("type") or msd
    return [f"{form}\t{tag}\t{get('lemma') or get('hw', '')}"]


def _is_within_a_word(gap: dict[str, str]) -> bool:
    """Whether a gap stands for some letters, and not for words or pages."""
    size = " ".join(value for name, value in gap.items() if name.lower() in ("extent", "unit"))
    return bool(re.search("letter|char", size)) or (not size and gap.get("reason") == "illegible")


def _joined(parts: list[str]) -> str:
    """Join text, and the halves of each word that a line or page break had parted."""
    text = "".join(parts).replace("∣", _GLUE)  # EEBO-TCP's older sign
    if _GLUE in text:
        *halves, last = _GLUED.split(text)
        text = "".join(half.rstrip(f" \n\t{_LINE}").rstrip("-\u00ad¬‐⸗") for half in halves) + last
    if _LINE in text:
        text = _HYPHENATED.sub(_rejoined, text).replace(f"{_LINE}\n", "\n").replace(_LINE, "\n")
    return text


def _rejoined(broken: re.Match) -> str:
    rest = broken[1]
    if rest in HANGING and broken[0][0] == "-":
        return f"- {rest}"
    return rest if rest[0].islower() else f"-{rest}"
