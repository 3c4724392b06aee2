"""Any other XML, as a table: one element is the record, and what it holds are the columns."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from lxml import etree

from lexshift.errors import NotText
from lexshift.io.files import File
from lexshift.io.readers import html
from lexshift.io.readers.fields import Fields
from lexshift.io.readers.speakers import with_speaker
from lexshift.io.readers.table import TableReader, Tables
from lexshift.io.readers.xml_records import PARAGRAPHS, context_of, likeliest_record, row_of
from lexshift.io.xml_parsing import SAFE, WRAPPER, Element, elements, mended, root_of
from lexshift.notes import some

_DESCRIBING = {"mets": "dates the pages", "listPerson": "describes the speakers"}
_DESCRIBING["listOrg"] = _DESCRIBING["listPerson"]
_SAMPLE = 2**20  # bytes that show which element is the record
_SETTLED = 2000  # words in a sample that settles the record for the files that follow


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
        start = re.sub("[&\0-\x08\x0b-\x1f]|<(?![A-Za-z/!?])", " ", file.head)
        end = f"</{WRAPPER}>" * file.is_short
        top = _sample(f"<{WRAPPER}>{start}{end}".encode(), recover=False)
        if top is None or not len(top) or any((element.tail or "").strip() for element in top):
            return False
        return f"</{root}>" in file.head or len(top[0]) > 0

    @cached_property
    def _known(self) -> dict[str | None, tuple[int, str]]:
        """For each root element, the most words that a sample had, and that sample's record."""
        return {}

    @cached_property
    def _fields(self) -> Fields:
        return Fields(self.note)

    def tables(self, file: File) -> Tables:
        root, wrapped = root_of(file), _lacks_prolog(file)
        if root in _DESCRIBING:
            raise NotText(f"{file.label} has no text. It {_DESCRIBING[root]}.")
        self._record = (self.settings.record or "").strip("<>/ ") or self._guess(file, wrapped)
        yield file.label, self._fields.frames(self._rows(file, self._record, wrapped), file.label)

    def _guess(self, file: File, wrapped: bool) -> str:
        """A corpus's files are read alike, as far as the fullest one so far shows."""
        root = root_of(file)
        words, record = self._known.get(root, (0, ""))
        if words < _SETTLED:
            start = replace(file, stream=io.BytesIO(file.peek(_SAMPLE)))
            top = _sample(b"".join(mended(start, wrapped)), recover=True)
            found = (0, root or WRAPPER) if top is None else likeliest_record(top)
            if found[1] == root and not wrapped:
                return record if f"<{record}" in file.head and record else found[1]
            if found[0] > words or f"<{record}" not in file.head or not record:
                self._known[root], record = found, found[1]
        return record

    def _rows(self, file: File, record: str, wrapped: bool) -> Iterator[dict[str, Any]]:
        paragraphs = PARAGRAPHS - {self.settings.text_column}
        found, parent, shared = False, None, {}
        for element in elements(file, [record], wrapped):
            before = element.getprevious()
            if element.getparent() is not parent or before is None or before.tag != element.tag:
                parent, shared = element.getparent(), context_of(element)
            found, own = True, row_of(element, paragraphs)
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
    return not re.search(r"<\?xml|<!DOCTYPE", file.head[:1000])


def _sample(start: bytes, recover: bool) -> Element:
    """The tree of a file's start, which may break off anywhere. None if it is not XML."""
    parser: Any = etree.XMLPullParser(
        ("start",), recover=recover, remove_comments=True, remove_pis=True, **SAFE
    )
    with suppress(etree.XMLSyntaxError):
        parser.feed(start)
        return next((element for _, element in parser.read_events()), None)
    return None
