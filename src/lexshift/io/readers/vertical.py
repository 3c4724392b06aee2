"""Vertical files, a word a line: DIACR-Ita, CWB, Sketch Engine, ParlaMint and COHA."""

import html
import itertools
import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from lexshift.errors import LexshiftError
from lexshift.io.files import File
from lexshift.io.passages import Passage
from lexshift.io.reader import Reader
from lexshift.io.readers import tagged
from lexshift.io.readers.speakers import with_speaker
from lexshift.io.readers.table import column_name
from lexshift.io.readers.text import chunks

_SPEECHES = "speech|u|sp|utterance|turn"
_DOCUMENTS = f"doc|document|text|article|session|sitting|debate|{_SPEECHES}"
_NEW_DOCUMENT = re.compile(
    rf"\n(<(?:{_DOCUMENTS})\b[^\t\n]*>|(?:\d+\t){{0,2}}(?:@@\d+|##\d{{3,}}).*)"  # COHA's ids
)
_END = re.compile(rf"\n</({_DOCUMENTS})>")
_SPACED = re.compile(r"\S+(?: \S+){0,3} [A-Z$.,:'`()\"][A-Z$'`-]*")  # as in `EU NNP B-ORG`
_SLASHED = re.compile(r"(\S+)/([^\s/]{1,12})(?:[ \t]+|$)", re.MULTILINE)  # as in `The/at jury/nn`
_FEWEST = 30  # lines or words that show a list of tokens which has no tabs
_SIZEABLE = 100  # words, which settle the order of the columns for the whole corpus
_ATTRIBUTE = re.compile(r"""([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_ENTITY = re.compile(r"&#?\w+;")
_MARKED_SENTENCES = re.compile(r"[^>\s] *\n\s*\n\s*\S|</s(?:ent\w*)?>")
_HEADER = re.compile(r"(?i)\A(?=(?:.*\t)?(?:token|word|form)\t)(?=.*\t(?:lemma|u?pos)\s).*\n")
_LEMPOS = re.compile(r"-[a-z]\n")


def _sample(head: str) -> list[list[str]]:
    lines = head[:20_000].split("\n")
    return [line.split("\t") for line in lines[:500] if line.strip() and line[0] != "<"]


def _has_tabs(head: str) -> bool:
    if "\t" not in head[:3000]:
        return bool(re.search(r"\n<s(?: [^>]*)?>\n\S+\n", "\n" + head[:2000]))
    rows = _sample(head[:3000])
    wordwise = sum(len(row) > 1 and max(cell.count(" ") for cell in row[:3]) < 2 for row in rows)
    return wordwise > 0.8 * len(rows)


def _is_spaced(lines: list[str]) -> bool:
    alike = len(lines) >= _FEWEST and all(map(_SPACED.fullmatch, lines))
    return alike and len({line.count(" ") for line in lines}) == 1


def _is_slashed(head: str) -> bool:
    words = head[:2000].split() if head.count("/", 0, 2000) > 0.9 * _FEWEST else []
    tags = [word.rpartition("/")[2] for word in words if "/" in word[1:]]
    return len(words) >= _FEWEST and len(tags) > 0.9 * len(words) > 1.5 * len(set(tags))


def _is_bare(lines: list[str]) -> bool:
    """A token a line. Lines of Chinese have no spaces either, and are longer."""
    if len(lines) < _FEWEST or any(" " in line.strip() and line[0] != "<" for line in lines):
        return False
    return sum(len(line.encode()) for line in lines if line[0] != "<") < 16 * len(lines)


class Vertical(Reader):
    """Reads a corpus's files, all with the order of columns that the first sizeable one shows."""

    name = "vertical"
    suffixes = ("vert", "vrt", "wlp")

    def recognises(self, file: File) -> bool:
        """It may be wrapped in XML, and be named so."""
        tags = file.head.lstrip().startswith("<") and not self.settings.record
        return (
            tags
            and bool(re.search(r"\n[^<\s]+(\t\S|\n[^<\s]+\n)", file.head))
            and _has_tabs(file.head)
        )

    def resembles(self, file: File) -> bool:
        lines = file.lines
        return (
            _has_tabs(file.head) or _is_spaced(lines) or _is_bare(lines) or _is_slashed(file.head)
        )

    @cached_property
    def _known(self) -> dict[int, tuple[int, int, int]]:
        """The columns of the form, the tag and the lemma, for each number of columns."""
        return {}

    def read(self, file: File) -> Iterator[Passage]:
        given = self.settings.columns and _named_columns(self.settings.columns)
        spaced, slashed = _is_spaced(file.lines), _is_slashed(file.head)
        text = chunks(file)
        if spaced:
            given = given or (0, 1, -1)
            text = (re.sub(r"-DOCSTART-.*", "<doc>", chunk).replace(" ", "\t") for chunk in text)
        elif slashed:
            text = (_SLASHED.sub("\\1\t\\2\n", chunk).replace("\n\t", "\n") for chunk in text)
        head = _HEADER.sub("", next(text, ""))
        rows = _sample(head)
        width = max(Counter(map(len, rows)).most_common(1), default=(1,))[0]
        rows = [row for row in rows if len(row) == width]
        columns = given or self._known.get(width) or _guess_columns(rows, width, file.label)
        if max(columns) >= width and rows:
            raise LexshiftError(f"{file.label} has only {width} columns. Correct --columns.")
        if len(rows) > _SIZEABLE:
            self._known[width] = columns
        at_stops = not _MARKED_SENTENCES.search(head)
        lempos = columns[2] >= 0 and 2 * sum(row[columns[2]][-2:-1] == "-" for row in rows) > len(
            rows
        )

        elements: dict[str, dict[str, str]] = {}  # those that are open, with their attributes

        def close(name: str) -> None:
            while name in elements:
                elements.popitem()

        def describe(opening: str) -> dict[str, str]:
            name = tag[1] if (tag := re.match(r"<(\w+)", opening)) else ""
            close(name)
            elements[name] = _attributes(opening)
            found = {column: cell for its in elements.values() for column, cell in its.items()}
            if name not in _SPEECHES.split("|"):
                return found
            return with_speaker({column: cell for column, cell in found.items() if cell != "-"})

        def convert(text: str) -> str:
            for name in _END.findall(text[-500:]):  # End tags stand just before the next opening.
                close(name)
            lines = _unescaped(tagged.three_columns(text, columns, at_stops=at_stops))
            return _LEMPOS.sub("\n", lines) if lempos else lines

        return tagged.passages(
            file, itertools.chain([head], text), _NEW_DOCUMENT, describe, convert
        )


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: re.sub(r"\s", " ", html.unescape(entity[0])), text)


def _attributes(opening: str) -> dict[str, str]:
    if opening[0] != "<" and (number := re.search(r"[@#]{2}(\d+)", opening)):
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
        forms = [n for n in free if n == pair[0] or 2 * alike((pair[0], n)) > alike(pair)]
        if len(forms) > 2:  # with a normalised form between them, as in ParlaMint
            word, *others = forms
            lower = {n: [cell.lower() for cell in cells[n]] for n in forms}
            same = {n: sum(map(str.__eq__, lower[n], lower[word])) for n in others}
            lemma = min(others, key=lambda n: (len(set(lower[n])), same[n], -n))
            return word, next((n for n in free if n not in forms), -1), lemma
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
