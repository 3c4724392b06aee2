"""Any other XML, as a table: one element is the record, and what it holds are the columns."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

from lxml import etree

from lexshift.errors import NotText
from lexshift.io.files import File
from lexshift.io.readers import html
from lexshift.io.readers.fields import Fields
from lexshift.io.readers.speakers import with_speaker
from lexshift.io.readers.table import TableReader, Tables
from lexshift.io.xml_parsing import SAFE, WRAPPER, Element, elements, name_of, root_of, text_of
from lexshift.notes import some

# Parts of a text, which are never a record or a column.
_PARAGRAPHS = frozenset("p P para paragraph s seg l line li sec section div blockquote".split())
_TOKENS = ("{*}w", "{*}token", "{*}tok", "{*}br", "{*}lb")
_RECORDS = frozenset(
    "record row item entry article story post doc document speech letter message comment page "
    "utterance review rede".split()
)
_ABOUT = re.compile(r"(?i)date|year|author|speaker")
_DESCRIBING = {"mets": "dates the pages", "listPerson": "describes the speakers"}
_DESCRIBING["listOrg"] = _DESCRIBING["listPerson"]
_SAMPLE = 2**20  # bytes that show which element is the record
_SHORT = 200  # characters in a heading or a date that stands before several records


class OtherXml(TableReader):
    name = "xml"
    suffixes = ("xml", "rss", "atom")

    def recognises(self, file: File) -> bool:
        """Text may open with a tag too. XML has nothing outside its elements."""
        root = root_of(file)
        if root is None or file.suffix in ("vert", "vrt", "wlp"):
            return False
        if not _lacks_prolog(file):
            return True
        if (
            root.lower() in html.BLOCKS - {"article", "section"}
            or file.suffix in html.Html.suffixes
        ):
            return False
        start = re.sub("&|<(?![A-Za-z/!?])", " ", file.head) + f"</{WRAPPER}>" * file.is_short
        top = _sample(start.encode(), wrapped=True, recover=False)
        if top is None or not len(top) or any((element.tail or "").strip() for element in top):
            return False
        return f"</{root}>" in file.head or len(top[0]) > 0

    @cached_property
    def _known(self) -> dict[str | None, str]:
        """The record for each root element, so that a corpus's files are read alike."""
        return {}

    @cached_property
    def _fields(self) -> Fields:
        return Fields(self.note)

    def tables(self, file: File) -> Tables:
        root, wrapped = root_of(file), _lacks_prolog(file)
        if root in _DESCRIBING:
            raise NotText(f"{file.label} has no text. It {_DESCRIBING[root]}.")
        record = (self.settings.record or "").strip("<>/ ") or self._known.get(root)
        if not record:
            top = _sample(file.peek(_SAMPLE), wrapped, recover=True)
            record = _record(top) if top is not None else root or WRAPPER
            if record != root or wrapped:
                self._known[root] = record
        self._record = record
        yield file.label, self._fields.frames(self._rows(file, record, wrapped), file.label)

    def _rows(self, file: File, record: str, wrapped: bool) -> Iterator[dict[str, Any]]:
        paragraphs = _PARAGRAPHS - {self.settings.text_column}
        found, parent, shared = False, None, {}
        for element in elements(file, [record], wrapped):
            before = element.getprevious()
            if element.getparent() is not parent or before is None or before.tag != element.tag:
                parent, shared = element.getparent(), _context(element)
            found, own = True, _row(element, paragraphs)
            yield with_speaker(shared | (own if isinstance(own, dict) else {"text": own}))
        if not found:
            names = list(dict.fromkeys(re.findall(r"<(?:\w+:)?([A-Za-z][\w.-]*)", file.head)))
            raise NotText(
                f"{file.label} has no <{record}>. Give --record one of: {some(names, 30)}."
            )

    def chose(self, text_column: str, columns: list[str]) -> None:
        dates = [name for name in columns if re.search("date|year", name)]
        date = f" --date-column {dates[0]}" if len(dates) == 1 else ""
        self.note(
            f"The XML was read as with --record {self._record} --text-column {text_column}{date}. "
            "Give these options to choose other elements."
        )


def _lacks_prolog(file: File) -> bool:
    """Such a file may be a run of elements with no root, as WikiExtractor and TREC write."""
    utf16 = file.start.startswith((b"\xff\xfe", b"\xfe\xff"))
    return not utf16 and not re.search(r"<\?xml|<!DOCTYPE", file.head[:1000])


def _sample(start: bytes, wrapped: bool, recover: bool) -> Element:
    """The tree of a file's start, which may break off anywhere. None if it is not XML."""
    parser: Any = etree.XMLPullParser(
        ("start",), recover=recover, remove_comments=True, remove_pis=True, **SAFE
    )
    with suppress(etree.XMLSyntaxError):
        parser.feed(
            f"<{WRAPPER}>".encode() * wrapped + start.removeprefix(b"\xef\xbb\xbf").lstrip()
        )
        return next((element for _, element in parser.read_events()), None)
    return None


def _record(top: Element) -> str:
    """The deepest element that holds most of the words and looks like a record.

    One that is usually called so does, and so does one that repeats and has attributes or fields.
    """
    words: Counter[tuple[str, ...]] = Counter()
    repeated: set[tuple[str, ...]] = set()
    structured: set[tuple[str, ...]] = set()

    def visit(element: Element, path: tuple[str, ...]) -> int:
        children = [child for child in element if isinstance(child.tag, str)]
        names = Counter(map(name_of, children))
        repeated.update((*path, name) for name, count in names.items() if count > 1)
        own = [element.text, *(child.tail for child in element)]
        if element.attrib or (len(names) > 1 and not "".join(filter(None, own)).strip()):
            structured.add(path)
        count = sum(len(text) for text in (*own, *element.values()) if text and text.strip())
        count += sum(visit(child, (*path, name_of(child))) for child in children)
        words[path] += count
        return count

    total = visit(top, (name_of(top),))
    holders = sorted((path for path in words if 2 * words[path] > total), key=len, reverse=True)
    whole = [path for path in holders if _PARAGRAPHS.isdisjoint(path) and path[-1] != WRAPPER]
    whole = [path for path in whole if f"{{*}}{path[-1]}" not in _TOKENS]
    named = [path for path in whole if path[-1].lower() in _RECORDS]
    choices = (
        [path for path in whole if path in repeated and path in structured],
        [path for path in named if path in structured],
        [path for path in reversed(whole) if path in repeated],
        whole[::-1],
    )
    return next((paths[0][-1] for paths in choices if paths), name_of(top))


def _attributes(element: Element) -> dict[str, Any]:
    return {name.rpartition("}")[2]: value for name, value in element.items()}


def _row(element: Element, paragraphs: frozenset[str]) -> dict[str, Any] | str:
    """An element's text or, if it has attributes or fields, those with its text as `text`."""
    row = _attributes(element)
    if not len(element):
        text = (element.text or "").strip()
        return row | {"text": text} if row and text else row or text
    running = any((text or "").strip() for text in (element.text, *(c.tail for c in element)))
    for child in list(element):
        name = name_of(child) if isinstance(child.tag, str) else "p"
        if (
            name in paragraphs
            or f"{{*}}{name}" in _TOKENS
            or (running and not _ABOUT.fullmatch(name))
        ):
            continue
        for column, cell in _flat(name, _row(child, paragraphs)):
            row[column] = f"{row[column]}\n\n{cell}" if column in row else cell
        child.clear(keep_tail=True)
    for token in element.iter(*_TOKENS):
        token.tail = " " + (token.tail or "")
    text = text_of(element, paragraphs)
    return row | {"text": text} if row and text else row or text


def _flat(name: str, value: dict[str, Any] | str) -> list[tuple[str, str]]:
    """`<body lang="en">…</body>` gives the columns `body` and `body.lang`."""
    if isinstance(value, str):
        return [(name, value)]
    return [(name if key == "text" else f"{name}.{key}", cell) for key, cell in value.items()]


def _context(record: Element) -> dict[str, str]:
    """What the elements around a record say: their attributes, and short fields before it.

    Earlier elements are dropped as the file is read, so their fields are kept as attributes.
    """
    found: dict[str, str] = {}
    for element in (record, *record.iterancestors()):
        if (parent := element.getparent()) is None:
            break
        fields: dict[str, str] = {}
        for before in element.itersiblings(preceding=True):
            if before.tag == element.tag or not isinstance(before.tag, str):
                break
            for leaf in before.iter(etree.Element):
                text = (leaf.text or "").strip()
                if not len(leaf) and 0 < len(text) < _SHORT and name_of(leaf) not in _PARAGRAPHS:
                    fields.setdefault(name_of(leaf), text)
        parent.attrib.update(fields)
        found = _attributes(parent) | found
    return found
