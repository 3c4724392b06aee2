"""In XML of an unknown kind: which element is the record, and what each one says."""

import re
from collections import Counter
from typing import Any

from lxml import etree

from lexshift.io.xml_parsing import WRAPPER, Element, name_of, text_of

# Parts of a text, which are never a record or a column.
PARAGRAPHS = frozenset(
    "p P para paragraph s sent sentence seg l line li sec section div blockquote".split()
)
_TOKENS = tuple(f"{{*}}{name}" for name in "w wd word token tok br lb".split())
_RECORDS = frozenset(
    "record row item entry article story post doc document speech letter message comment page "
    "utterance review rede".split()
)
_ABOUT = re.compile(r"(?i)date|year|author|speaker")
_RUNNING = 4  # words in a running text; a name in a list of votes has fewer
_SHORT = 200  # characters in a heading or a date that stands before several records


def likeliest_record(top: Element) -> tuple[int, str]:
    """The number of words, and the deepest element that holds most and looks like a record.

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
        count = max(_words(own), _words(element.values()), f"{{*}}{path[-1]}" in _TOKENS)
        count += sum(visit(child, (*path, name_of(child))) for child in children)
        words[path] += count
        return count

    total = visit(top, (name_of(top),))
    holders = sorted((path for path in words if 2 * words[path] > total), key=len, reverse=True)
    whole = [path for path in holders if PARAGRAPHS.isdisjoint(path) and path[-1] != WRAPPER]
    whole = [path for path in whole if f"{{*}}{path[-1]}" not in _TOKENS]
    named = [path for path in whole if path[-1].lower() in _RECORDS]
    choices = (
        [path for path in whole if path in repeated and path in structured],
        [path for path in named if path in structured],
        [path for path in reversed(whole) if path in repeated],
        whole[::-1],
    )
    return total, next((paths[0][-1] for paths in choices if paths), name_of(top))


def _words(texts: list[str | None]) -> int:
    """None unless they are running text. Chinese has a word for every two characters."""
    lengths = [len(re.findall(r"[\u0e00-\uffff]{2}|\S+", text)) for text in texts if text]
    return sum(lengths) if max(lengths, default=0) >= _RUNNING else 0


def _attributes(element: Element) -> dict[str, Any]:
    return {name.rpartition("}")[2]: value for name, value in element.items()}


def row_of(element: Element, paragraphs: frozenset[str]) -> dict[str, Any] | str:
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
        for column, cell in _flat(name, row_of(child, paragraphs)):
            row[column] = f"{row[column]}\n\n{cell}" if column in row else cell
        child.clear(keep_tail=True)
    for token in element.iter(*_TOKENS):
        token.text, token.tail = token.text or token.get("form"), " " + (token.tail or "")
    for inner in element.iterdescendants(etree.Element):  # <name><first/><last/></name>
        if len(inner) and not inner.text and not any(part.tail for part in inner):
            for part in inner:
                part.tail = " "
    text = text_of(element, paragraphs)
    return row | {"text": text} if row and text else row or text


def _flat(name: str, value: dict[str, Any] | str) -> list[tuple[str, str]]:
    """`<body lang="en">…</body>` gives the columns `body` and `body.lang`."""
    if isinstance(value, str):
        return [(name, value)]
    return [(name if key == "text" else f"{name}.{key}", cell) for key, cell in value.items()]


def context_of(record: Element) -> dict[str, str]:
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
                if not len(leaf) and 0 < len(text) < _SHORT and name_of(leaf) not in PARAGRAPHS:
                    fields.setdefault(name_of(leaf), text)
                fields |= {n: cell for n, cell in _attributes(leaf).items() if _ABOUT.match(n)}
        parent.attrib.update(fields)
        found = _attributes(parent) | found
    return found
