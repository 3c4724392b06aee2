"""Web pages, without their menus, scripts, notes and page numbers."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from lxml import etree

from lexshift.errors import LexshiftError, NotText
from lexshift.io.files import File
from lexshift.io.line_breaks import unbroken
from lexshift.io.readers.table import LARGEST_RECORD, too_large
from lexshift.io.readers.text import CHUNK, ProseReader
from lexshift.io.xml_parsing import root_of

BLOCKS = frozenset(
    "p div h1 h2 h3 h4 h5 h6 li ul ol dl dt dd table tr td th caption blockquote pre hr section "
    "article main header figure figcaption address center details summary body".split()
)
# <head> is not among these: where <body> is not written, libxml2 puts HTML5's elements in it.
_LEFT_OUT = frozenset(
    "title script style noscript template nav footer aside button select textarea svg math "
    "iframe object rt rp".split()
)
_ROLES = re.compile(r"navigation|banner|contentinfo|search|pagebreak|note(ref|s?$)|\btoc\b")
_CLASSES = re.compile(
    r"(?:^|\s)(?:pagenum|pageno|page-?number|fnanchor|footnotes?|footnote-(?:ref|def)\w*"
    r"|pg-boilerplate|navbar|nav|menu|sidebar|footer|breadcrumbs?|cookie-\w+)(?:\s|$)"
)
_META = {
    "date": re.compile(
        r"(?i)(dc\.|dcterms\.|citation_)?(publication_)?date(\.issued|published)?"
        r"|dcterms\.issued|article:published_time|pubdate"
    ),
    "author": re.compile(r"(?i)author|dc\.creator"),
}
_CHARSET = re.compile(r"""(?i)<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*["']?([\w-]+)""")
# Old pages leave tags open, and so nest far deeper than XML. libxml2 stops at 2048.
_DEEPEST = 2000
_READ = 2**16  # characters at a time
_BREAK = "\1"  # a line break that outlasts the folding of white space


class Html(ProseReader):
    name = "html"
    suffixes = ("html", "htm", "xhtml")

    def recognises(self, file: File) -> bool:
        doctype = file.head.lstrip()[:14].lower() == "<!doctype html"
        return doctype or (root_of(file) or "").lower() == "html"

    def prose(self, file: File, metadata: dict[str, str]) -> Iterator[str]:
        if root_of(file) == "table" and "<th" in file.head:
            raise NotText(f"{file.label} is a table in HTML, not a page. Save it as CSV.")
        return page_text(file, metadata)


def page_text(file: File, metadata: dict[str, str]) -> Iterator[str]:
    """A page's text, in the encoding that it declares unless `--encoding` gives another."""
    file.decode_as(file.encoding)
    if file.encoding == "utf-8" and (declared := _CHARSET.search(file.head)):
        with suppress(LookupError):
            name = codecs.lookup(declared[1]).name
            # Browsers read Latin-1 as its superset. A page saved again keeps its old declaration.
            name = "cp1252" if name in ("iso8859-1", "ascii") else name
            file.encoding = "utf-8" if file.is_utf8() or "utf" in name else name
    stream = file.text()
    return Flow(file.label, metadata).chunks(iter(lambda: stream.read(_READ), ""))


class Flow:
    """lxml calls `start`, `data` and `end` as it reads."""

    def __init__(self, label: str, metadata: dict[str, str]) -> None:
        self._label, self._metadata = label, metadata
        self._path: list[str] = []
        self._text: list[str] = []
        self._ready: list[str] = []
        self._size = self._unflushed = self._muted = self._preformatted = 0
        self._past_main = False

    def chunks(self, parts: Iterator[str]) -> Iterator[str]:
        options: dict[str, Any] = {"target": self, "huge_tree": True, "encoding": "utf-8"}
        parser = etree.HTMLParser(**options)
        parser.feed(b" ")  # It refuses to close without any input.
        for part in parts:
            parser.feed(part.replace("\ufeff", "").encode())
            self._unflushed += len(part)
            if self._unflushed > LARGEST_RECORD:
                raise too_large(self._label)
            yield from self._ready
            self._ready.clear()
        parser.close()
        self._flush()
        yield from self._ready

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._path.append(tag)
        if len(self._path) > _DEEPEST:
            raise LexshiftError(f"{self._label} nests over {_DEEPEST:,} elements deep. Flatten it.")
        if tag == "meta":
            self._describe(attributes)
        if self._muted or self._is_left_out(tag, attributes):
            self._muted += 1
        elif tag == "main" and not self._past_main:
            self._text.clear()
        elif tag == "br":
            self._text.append(_BREAK)
        elif tag in BLOCKS:
            self._text.append(2 * _BREAK)
            self._preformatted += tag == "pre"

    def _is_left_out(self, tag: str, attributes: dict[str, str]) -> bool:
        if tag in _LEFT_OUT or (tag == "code" and self._preformatted):
            return True
        if tag == "header":  # A page's own is a banner. An article's has its headline.
            return {"article", "main", "section"}.isdisjoint(self._path)
        if not attributes or tag in ("html", "body", "main", "article"):
            return False
        role = attributes.get("role") or attributes.get("epub:type") or ""
        return bool(
            "hidden" in attributes
            or _ROLES.search(role)
            or _CLASSES.search(f"{attributes.get('class', '')} {attributes.get('id', '')}")
            or "display:none" in attributes.get("style", "").replace(" ", "")
        )

    def _describe(self, meta: dict[str, str]) -> None:
        name = meta.get("name") or meta.get("property") or meta.get("itemprop") or ""
        for column, names in _META.items():
            if names.fullmatch(name) and meta.get("content"):
                self._metadata.setdefault(column, meta["content"])

    def data(self, text: str) -> None:
        if self._muted:
            if self._path[-2:] == ["head", "title"]:
                self._metadata["title"] = (self._metadata.get("title", "") + text)[:500]
        elif not self._past_main or "main" in self._path:
            self._text.append(text.replace("\n", _BREAK) if self._preformatted else text)
            self._size += len(text)

    def end(self, tag: str) -> None:
        del self._path[-1:]
        if self._muted:
            self._muted -= 1
        elif tag in BLOCKS:
            self._text.append(2 * _BREAK)
            self._preformatted -= tag == "pre"
            self._past_main |= tag == "main"
            if self._size > CHUNK or self._unflushed > 4 * CHUNK:
                self._flush()

    def _flush(self) -> None:
        self._ready.append(unbroken("".join(self._text)).replace(_BREAK, "\n"))
        self._text, self._size, self._unflushed = [], 0, 0

    def close(self) -> None:
        pass
