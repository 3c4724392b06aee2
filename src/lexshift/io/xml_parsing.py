"""XML as a stream, within limits. No entity or schema is ever loaded from another file."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from html.entities import html5
from typing import Any

from lxml import etree

from lexshift.errors import LexshiftError
from lexshift.io.files import File
from lexshift.io.line_breaks import unbroken
from lexshift.io.passages import ILLEGIBLE
from lexshift.io.reader import Reader

Element = Any  # of lxml
SAFE: dict[str, Any] = {"resolve_entities": "internal", "no_network": True}
DEEPEST = 200  # elements. libxml2 builds no tree of over 256, and real texts stay below 30.
LARGEST_ELEMENT = 2**25  # bytes that are held as one tree, which takes ten times as much memory
WRAPPER = "lexshift-file"  # the root that is put around a file of several top elements
_READ = 2**16  # bytes at a time, whose tree stays in the processor's cache
_PROLOG = r"(?:\s|<\?[^>]*>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>)*+"
_ROOT = re.compile(rf"{_PROLOG}<(?:[\w.-]+:)?([A-Za-z_][\w.-]*)[\s/>]", re.DOTALL | re.IGNORECASE)
_ENTITY = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos);)([A-Za-z][\w.-]{0,31});")
_OTHER_FILES = re.compile(rb"<!ENTITY\s+%\s+([\w.-]+)\s+(?:SYSTEM|PUBLIC)[^>]*>\s*%\1;")
# OCR and old word processors leave control characters, which XML forbids.
_CONTROLS = bytes(32 if byte < 32 and byte not in b"\t\n\r" else byte for byte in range(256))
_WRITTEN_CONTROL = re.compile(rb"&#(?:0*(?:[1-8]|1[124-9]|2\d|3[01])|x0*(?i:[1-8bcef]|1[0-9a-f]));")
_STRAY = re.compile(rb"&(?!#?\w+;)|<(?![A-Za-z/!?])")
_PARAGRAPH = "\u2029"  # Unicode's separator, which outlasts the folding of line breaks


def root_of(file: File) -> str | None:
    """The name of the first element, if the file starts as XML or HTML does."""
    found = file.head.lstrip()[:1] == "<" and _ROOT.match(file.head)
    return found[1] if found else None


class XmlReader(Reader):
    """A format that its root element shows. `--record` reads any of them as other XML."""

    roots: Collection[str]

    def recognises(self, file: File) -> bool:
        return root_of(file) in self.roots and not self.settings.record


def too_deep(label: str) -> LexshiftError:
    return LexshiftError(f"{label} nests over {DEEPEST} elements deep. Flatten it.")


def feeding(file: File, parser: Any, wrapped: bool = False) -> Iterator[int]:
    """Feed a parser the whole file, and give the number of bytes after each part."""
    with _parsing(file.label):
        for part in mended(file, wrapped):
            parser.feed(part)
            yield len(part)
        parser.close()
    yield 0


def elements(file: File, names: Collection[str], wrapped: bool = False) -> Iterator[Element]:
    """Each element with one of these names, whole. It is then dropped, with what came before."""
    tags = [f"{{*}}{name}" for name in names]
    parser: Any = etree.XMLPullParser(
        ("end",), tag=tags, remove_comments=True, remove_pis=True, **SAFE
    )
    held = 0
    for size in feeding(file, parser, wrapped):
        held, last = held + size, None
        for _, element in parser.read_events():
            yield element
            element.clear(keep_tail=True)
            if next(element.iterancestors(*tags), None) is None:
                last, held = element, 0
        while last is not None and (parent := last.getparent()) is not None:
            del parent[: parent.index(last)]
            last = parent
        if held > LARGEST_ELEMENT:
            raise _too_large(file.label)


def name_of(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def text_of(element: Element, blocks: Collection[str] = (), left_out: Collection[str] = ()) -> str:
    """An element's text, with a blank line around each of its `blocks`. This changes it."""
    if element is None or not len(element):
        return "" if element is None else unbroken(element.text or "").strip()
    if left_out:
        etree.strip_elements(element, *(f"{{*}}{name}" for name in left_out), with_tail=False)
    for block in element.iterdescendants(*(f"{{*}}{name}" for name in blocks)) if blocks else ():
        block.text, block.tail = _PARAGRAPH + (block.text or ""), _PARAGRAPH + (block.tail or "")
    text = etree.tostring(element, method="text", encoding="unicode", with_tail=False)
    return unbroken(text).replace(_PARAGRAPH, "\n\n").strip()


def _too_large(label: str) -> LexshiftError:
    return LexshiftError(
        f"{label} has a record of over {LARGEST_ELEMENT >> 20} MB, or 10 MB of text in one "
        "element. Split it, or name a smaller element with --record."
    )


@contextmanager
def _parsing(label: str) -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        if "depth in document" in error.msg:
            raise too_deep(label) from None
        if re.search("(?i)huge text|text node too long|buffer size limit", error.msg):
            raise _too_large(label) from None
        if re.search("(?i)invalid bytes|not proper UTF-8", error.msg):
            raise UnicodeDecodeError("utf-8", b"", 0, 0, error.msg) from None
        raise LexshiftError(
            f"{label} is not well-formed XML ({error.msg.strip()}). Correct it, and write out "
            "any entity that another file defines."
        ) from None


def _bytes_of(file: File) -> Callable[[int], bytes]:
    """XML declares its own encoding. `--encoding` serves where it does not."""
    if re.match(r"\s*<\?xml[^>]*encoding", file.head):
        if not file.encoding.startswith("utf-16"):
            return file.stream.read
    elif file.encoding.startswith("utf-8"):
        return file.stream.read
    text = file.text()
    return lambda size: text.read(size).encode()


def escaped(part: bytes) -> bytes:
    """Files with no prolog are often not quite XML, and have a bare `&` or `<` in their text."""
    return _STRAY.sub(lambda sign: b"&#%d;" % sign[0][0], part)


def mended(file: File, wrapped: bool) -> Iterator[bytes]:
    """The file's bytes, with the entities written out that its DTD would have defined.

    Those are nearly always the ISO sets, which HTML shares. Any other is an unknown letter.
    """
    own = set(re.findall(rb"<!ENTITY\s+([\w.-]+)", file.start))
    unknown = f"&#{ord(ILLEGIBLE)};".encode() if b"<!DOCTYPE" in file.start else None

    def written_out(entity: re.Match) -> bytes:
        if entity[1] in own:
            return entity[0]
        meaning = html5.get(entity[1].decode() + ";", "")
        return b"".join(b"&#%d;" % ord(letter) for letter in meaning) or unknown or entity[0]

    read = _bytes_of(file)
    part = read(_READ).removeprefix(b"\xef\xbb\xbf").lstrip()
    # Programs on Windows declare UTF-16 in a string, and then save that as UTF-8.
    part = re.sub(rb"""(?i)\A(<\?xml[^>]*encoding=["']utf-?)16\w*""", rb"\g<1>8", part)
    part = f"<{WRAPPER}>".encode() * wrapped + _OTHER_FILES.sub(b"", part)
    while part:
        more = read(_READ)
        if more and (cut := re.search(rb"&[#\w.-]*\Z|<\Z", part[-40:])):
            part, more = part[: -len(cut[0])], cut[0] + more
        part = _WRITTEN_CONTROL.sub(b" ", part.translate(_CONTROLS))
        yield _ENTITY.sub(written_out, escaped(part) if wrapped else part)
        part = more
    if wrapped:
        yield f"</{WRAPPER}>".encode()
