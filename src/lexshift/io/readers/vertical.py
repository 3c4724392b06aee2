"""Vertical files, a word a line: DIACR-Ita, CWB, Sketch Engine and COHA."""

import html
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from lexshift.errors import LexshiftError
from lexshift.io.files import File
from lexshift.io.passages import Passage
from lexshift.io.readers import tagged
from lexshift.io.readers.table import column_name

_NEW_DOCUMENT = re.compile(r"\n(<(?:doc|document|text|article)\b[^\t\n]*>|(?:\d+\t\d+\t)?@@\d+.*)")
_ATTRIBUTE = re.compile(r"""([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_ENTITY = re.compile(r"&#?\w+;")
_MARKED_SENTENCES = re.compile(r"[^>\s] *\n\s*\n\s*\S|</s(?:ent\w*)?>")
_LEMPOS = re.compile(r"-[a-z]\n")


def _sample(head: str) -> list[list[str]]:
    lines = head[:20_000].split("\n")
    return [line.split("\t") for line in lines[:500] if line.strip() and line[0] != "<"]


def recognise(head: str) -> bool:
    if "\t" not in head[:2000]:
        return bool(re.search(r"^<s(?: [^>]*)?>\n\S+\n", head[:2000], re.MULTILINE))
    rows = _sample(head[:2000])
    wordwise = sum(len(row) > 1 and max(cell.count(" ") for cell in row) < 2 for row in rows)
    return wordwise > 0.8 * len(rows)


class Reader:
    """Reads a corpus's files, all with the order of columns that the first sizeable one shows."""

    def __init__(self, columns: str | None) -> None:
        self._given = None if columns is None else _named_columns(columns)
        self._known: dict[int, tuple[int, int, int]] = {}

    def read(self, file: File, chunks: Iterable[str]) -> Iterator[Passage]:
        chunks = iter(chunks)
        head = next(chunks, "")
        rows = _sample(head)
        width = max(Counter(map(len, rows)).most_common(1), default=(1,))[0]
        rows = [row for row in rows if len(row) == width]
        columns = self._given or self._known.get(width) or _guess_columns(rows, width, file.label)
        if max(columns) >= width and rows:
            raise LexshiftError(f"{file.label} has only {width} columns. Correct --columns.")
        if len(rows) > 100:
            self._known[width] = columns
        at_stops = not _MARKED_SENTENCES.search(head)
        lempos = columns[2] >= 0 and 2 * sum(row[columns[2]][-2:-1] == "-" for row in rows) > len(
            rows
        )

        def convert(text: str) -> str:
            lines = _unescaped(tagged.three_columns(text, columns, at_stops=at_stops))
            return _LEMPOS.sub("\n", lines) if lempos else lines

        text = itertools.chain([head], chunks)
        return tagged.passages(file, text, _NEW_DOCUMENT, _describe, convert)


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: re.sub(r"\s", " ", html.unescape(entity[0])), text)


def _describe(opening: str) -> dict[str, str]:
    if number := re.search(r"@@(\d+)", opening):
        return {"id": number[1]}
    found = _ATTRIBUTE.findall(opening)
    return {column_name(name): _unescaped("".join(value)) for name, *value in found}


def _named_columns(columns: str) -> tuple[int, int, int]:
    aliases = {"token": "word", "form": "word", "tag": "pos"}
    names = [aliases.get(name, name) for name in map(column_name, columns.split(","))]
    if "word" not in names or not {"word", "pos", "lemma", "_"}.issuperset(names):
        raise LexshiftError(
            f"--columns is {columns!r}. List word, lemma, pos and _, as in word,lemma,pos."
        )
    word, pos, lemma = (names.index(n) if n in names else -1 for n in ("word", "pos", "lemma"))
    return word, pos, lemma


def _guess_columns(rows: list[list[str]], width: int, label: str) -> tuple[int, int, int]:
    """A word and its lemma start alike, and the word has more forms. The tag is the next column."""
    cells = [[row[n] for row in rows] for n in range(width)]
    free = [n for n in range(width) if 2 * sum(map(str.isdigit, cells[n])) <= len(rows)] or [0]

    def alike(pair: tuple[int, int]) -> int:
        a, b = (cells[n] for n in pair)
        return sum(
            x[:2].lower() == y[:2].lower() and x[:1].isalpha() for x, y in zip(a, b, strict=True)
        )

    pair = max(itertools.combinations(free, 2), key=alike, default=None)
    if pair and 4 * alike(pair) > len(rows):
        word, lemma = pair[
            :: -1 if len(set(cells[pair[1]])) > 1.05 * len(set(cells[pair[0]])) else 1
        ]
        return word, next((n for n in free if n not in pair), -1), lemma
    word, *rest = free
    filled = [n for n in rest if set(cells[n]) - {"", "_", "-"}]
    if len(filled) < 2:
        return word, filled[0] if filled else -1, -1
    tags = [n for n in filled if "".join(cells[n]).isupper()]
    if len(filled) == 2 and len(tags) == 1:
        return word, tags[0], sum(filled) - tags[0]
    raise LexshiftError(
        f"{label} does not show which column is the lemma. Give --columns, as in word,pos,lemma."
    )
