"""What the formats of scanned pages share: lines to join, and a METS file that dates the issue."""

import re
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from lexshift.errors import NotText
from lexshift.io.files import File, reading
from lexshift.io.readers.text import ProseReader, gathered
from lexshift.io.xml_parsing import XmlReader, elements, name_of, root_of

_BROKEN_WORD = re.compile(r"\n(?<=[^\W\d][-⸗]\n)\n*(?=[^\W\d])")
_LINK = "{http://www.w3.org/1999/xlink}href"


class _Issue(NamedTuple):
    metadata: dict[str, str]
    pages: set[str]  # the names of the files that it lists


class ScanReader(XmlReader, ProseReader):
    @abstractmethod
    def paragraphs(self, file: File) -> Iterator[str]:
        """Each block of text, with its line breaks. `\\b` takes back the break before it."""

    def prose(self, file: File, metadata: dict[str, str]) -> Iterator[str]:
        metadata |= self._described(file)
        empty = True
        for text in gathered(self.paragraphs(file)):
            empty &= not text.strip()
            *before, last = text.split("\b")
            text = "".join(part.rstrip("\n") for part in before) + last
            text = _BROKEN_WORD.sub("\1", text).replace("\n\n", "\1\1")
            yield text.replace("\n", " ").replace("\1", "\n")
        if empty:
            raise NotText(f"{file.label} is a page with no text. If it has print, run OCR on it.")

    def _described(self, file: File) -> dict[str, str]:
        """The nearest METS file that lists a page is its own, or else the only one beside it."""
        *folders, name = _path(file)
        for depth in range(len(folders), -1, -1):
            issues = self._issues.get(tuple(folders[:depth]), [])
            for issue in issues:
                if name in issue.pages or (len(issues) == 1 and not issue.pages):
                    return issue.metadata
        return {}

    @cached_property
    def _issues(self) -> dict[tuple[str, ...], list[_Issue]]:
        """By their folders."""
        issues = defaultdict(list)
        for file in self.companions.named(r"mets.*\.xml$", or_inside=r"\.(xml|mets)(\.gz)?$"):
            with reading(file.label):
                if root_of(file) == "mets":
                    issues[tuple(_path(file)[:-1])].append(_issue(file))
        return issues


def _path(file: File) -> list[str]:
    return re.split(r"[/\\]|: ", file.absolute)


def _issue(file: File) -> _Issue:
    """The earliest date is the issue's. A later one is that of the microfilm or the scan."""
    dates, titles, pages = [], [], set()
    for element in elements(file, ["dateIssued", "title", "FLocat"]):
        text = (element.text or "").strip()
        if name_of(element) == "FLocat":
            name = element.get(_LINK, "").rpartition("/")[2]
            pages |= {name} if name.lower().endswith(".xml") else set()
        elif name_of(element) == "title":
            titles.append(text)
        elif year := re.search(r"\d{4}", text):
            # Of one year's dates, the fullest is the issue's, and the other the volume's.
            dates.append((element.get("point") is not None, year[0], -len(text), text))
    found = {"date": min(dates)[-1] if dates else "", "title": next(iter(titles), "")}
    return _Issue({name: value for name, value in found.items() if value}, pages)
