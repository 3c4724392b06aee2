"""What all tables share: finding the header and the text, and turning rows into passages."""

import itertools
import re
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import cast

import numpy as np
import polars as pl

from lexshift.errors import LexshiftError, NotText
from lexshift.io.files import File
from lexshift.io.passages import COLUMN, FILE, TEXT
from lexshift.io.reader import Reader
from lexshift.io.readers import wug

LARGEST_RECORD = 2**26  # characters in one row or record: twenty times War and Peace
_CHUNK = 2**22  # characters in one frame: few calls, and a sixth of a batch
_ROW = 50  # characters that a row counts for beside its cells, so that empty ones add up too
_TITLES = 20  # rows at the top, among which the header is
_SAMPLE = 2000  # rows that show which column is the text
_LONG = 50  # words on average; a column of more is another text, and no metadata
_WORD = r"\p{Han}|[\p{L}\p{M}]{1,15}"  # so that scripts without spaces have words too
Tables = Iterator[tuple[str, Iterator[pl.DataFrame]]]

TEXT_NAMES = {"full text"} | set(
    "text texts fulltext full_text body content contents speech sentence sentences context "
    "tokens transcript article tweet message comment document paragraph paragraphs selftext "
    "body_text bodytext".split()
)
TOKEN_NAMES = {"token", "word", "form"}
_UNCUT = ("extended_tweet.full_text", "note_tweet.text")  # Twitter cuts `text` at 140 characters.


class TableReader(Reader):
    """Each row is a document."""

    has_companions = False

    @abstractmethod
    def tables(self, file: File) -> Tables:
        """Each table in a file, as what an error calls it and its frames of strings."""

    def chose(self, text_column: str, columns: list[str]) -> None:
        """Hears which column of a table is read as its text."""

    def read(self, file: File) -> Iterator[pl.DataFrame]:
        wanted, problems = self.settings.text_column, []
        found = False
        for label, frames in self.tables(file):
            try:
                alone = file.alone and not found
                yield from passages(frames, file.name, label, wanted, alone, self.chose)
                found = True
            except NotText as problem:  # such as a sheet of notes
                problems.append(problem)
        if problems and not found:
            raise problems[0]


def column_name(cell: object) -> str:
    return " ".join(str(cell).replace("\ufeff", "").split()).lower().lstrip("@")


def too_large(label: str) -> LexshiftError:
    return LexshiftError(
        f"{label} has a record of over {LARGEST_RECORD:,} characters. "
        "Close any open quotation mark, or give so long a text a plain file of its own."
    )


def whole(frames: Iterable[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat([pl.DataFrame(), *frames], how="diagonal")


def frames_of_rows(
    rows: Iterable[Sequence[str] | pl.DataFrame], label: str, wanted: str | None
) -> Iterator[pl.DataFrame]:
    """Rows of cells -> frames of strings. Titles above the header and empty rows are left out.

    After the first rows, many may come at once as a frame.
    """
    filled = (r for r in rows if isinstance(r, pl.DataFrame) or (any(r) and any(map(str.strip, r))))
    if head := cast(list[Sequence[str]], list(itertools.islice(filled, _TITLES))):
        at = _header_row(head, label, wanted)
        yield from regrouped(_frames(itertools.chain(head[at + 1 :], filled), head[at], label))


def _frames(
    rows: Iterator[Sequence[str] | pl.DataFrame], header: Sequence[str], label: str
) -> Iterator[pl.DataFrame]:
    names = _distinct_names(header)
    chunk: list[Sequence[str]] = []
    size = 0
    for row in itertools.chain(rows, [pl.DataFrame()]):
        if isinstance(row, pl.DataFrame) or size > _CHUNK:
            if chunk:
                columns = dict(zip(names, zip(*chunk, strict=True), strict=True))
                yield pl.DataFrame(columns, dict.fromkeys(names, pl.String))
            chunk, size = [], 0
        if isinstance(row, pl.DataFrame):
            if row.width == len(names):
                repeats = [pl.nth(number) == cell for number, cell in enumerate(header)]
                empty = pl.all_horizontal(pl.all().str.strip_chars() == "")
                row = row.filter(~empty & ~pl.all_horizontal(repeats))
                yield row.rename(dict(zip(row.columns, names, strict=True)))
            elif len(row):
                yield from _frames(map(list, row.iter_rows()), header, label)
            continue
        if len(row) != len(names):
            if any(map(str.strip, row[len(names) :])):
                raise LexshiftError(
                    f"{label} has a row with more cells than its header, starting {row[0][:40]!r}. "
                    "Put quotation marks around cells that hold the separator."
                )
            row = [*row, *[""] * len(names)][: len(names)]
        if row != header:
            chunk.append(row)
            size += sum(map(len, row)) + _ROW


def regrouped(frames: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """The same rows, cut where their size alone decides. A corpus's fingerprint depends on it."""
    waiting: list[pl.DataFrame] = []
    most = 0.0  # bytes, which are never fewer than the characters
    for frame in frames:
        waiting.append(frame)
        if (most := most + frame.estimated_size() + _ROW * len(frame)) > _CHUNK:
            rest = whole(waiting)
            sizes = rest.select(pl.sum_horizontal(pl.all().str.len_chars()) + _ROW).to_series()
            ends, start, done = sizes.to_numpy().cumsum(dtype=np.int64), 0, 0
            while (last := int(np.searchsorted(ends, done + _CHUNK, "right"))) < len(ends):
                yield rest[start : last + 1]
                start, done = last + 1, ends[last]
            waiting, most = (
                [rest[start:]],
                rest[start:].estimated_size() + _ROW * (len(rest) - start),
            )
    if sum(map(len, waiting)):
        yield waiting[0] if len(waiting) == 1 else whole(waiting)


def _header_row(head: list[Sequence[str]], label: str, wanted: str | None) -> int:
    widths = [sum(bool(cell.strip()) for cell in row) for row in head]
    usual = sorted(widths)[len(widths) // 2]
    known = {column_name(wanted)} if wanted else TEXT_NAMES
    for number, row in enumerate(head):
        indexed = len(row) == 2 == usual  # pandas gives its index no heading
        named = not known.isdisjoint(map(column_name, row))
        named &= indexed or widths[number] >= min(usual, 2)
        if named or widths[number] >= max(usual - (not row[0].strip()), min(max(widths), 2)):
            wordy = max(len(cell.split()) for cell in row) > 8
            if named or not (wordy or any(cell.strip().isdigit() for cell in row)):
                return number
    raise NotText(f"{label} has no header row. Add one that names the columns, such as text,year.")


def _distinct_names(header: Sequence[str]) -> list[str]:
    names: list[str] = []
    for number, cell in enumerate(header, 1):
        name = column_name(cell) or f"column {number}"
        names.append(f"{name} {number}" if name in names else name)
    return names


def as_strings(frame: pl.DataFrame) -> pl.DataFrame:
    """A typed frame as strings. Fields of a struct become columns, and lists are joined."""
    while structs := [name for name, kind in frame.schema.items() if kind == pl.Struct]:
        frame = frame.unnest(structs, separator=".")
    columns = [
        column.cast(pl.List(pl.String)).list.join(" ")
        if column.dtype == pl.List
        else column.cast(pl.String)
        for column in frame
        if not _opaque(column.dtype)
    ]
    names = _distinct_names([column.name for column in columns])
    return pl.DataFrame([column.alias(name) for column, name in zip(columns, names, strict=True)])


def _opaque(kind: pl.DataType) -> bool:
    if isinstance(kind, pl.List):
        return kind.inner not in (pl.String, pl.Categorical)
    return kind.is_nested() or kind in (pl.Object, pl.Duration, pl.Binary)


def passages(
    frames: Iterable[pl.DataFrame],
    name: str,
    label: str,
    wanted: str | None,
    alone: bool = True,
    chose: Callable[[str, list[str]], None] = lambda text, columns: None,
) -> Iterator[pl.DataFrame]:
    """Each row is a document. Its other short cells are its metadata."""
    text, long = None, []
    for frame in frames:
        if text is None:
            words = frame.head(_SAMPLE).select(
                pl.all().replace("", None).str.count_matches(_WORD).mean()
            )
            lengths = {column: length or 0 for column, length in words.row(0, named=True).items()}
            _refuse_words(frame.head(_SAMPLE), lengths, label, wanted)
            text = _text_column(lengths, label, wanted, alone)
            long = [column for column, length in lengths.items() if length > _LONG]
            chose(text, frame.columns)
        best = [column for column in (*_UNCUT, text) if column in frame]
        found = frame.select(
            pl.exclude(text, *long, *_UNCUT),
            pl.coalesce(*best, pl.lit("")).replace("NA", "").alias(TEXT),
            pl.lit(name).alias(FILE),
            pl.lit(text).alias(COLUMN),
        )
        usages = text == "context" and wug.COLUMNS.issubset(frame.columns)
        yield wug.tagged(found.drop("^context_.*$"), label) if usages else found


def _refuse_words(
    rows: pl.DataFrame, lengths: dict[str, float], label: str, wanted: str | None
) -> None:
    """Taggers in R write a row for each word, and some repeat its sentence in each."""
    texts = [rows[column] for column, length in lengths.items() if length >= 3]
    repeated = all(2 * (cells == cells.shift()).sum() > len(cells) for cells in texts)
    if not wanted and repeated and any(0 < lengths.get(name, 0) < 2 for name in TOKEN_NAMES):
        raise NotText(
            f"{label} has a word on each row, not running text. Join each document's words into "
            "one row, or save them as CoNLL-U."
        )


def _text_column(lengths: dict[str, float], label: str, wanted: str | None, alone: bool) -> str:
    """`lengths` are the columns' mean numbers of words."""
    if wanted:
        if column_name(wanted) in lengths:
            return column_name(wanted)
        if len(inner := [c for c in lengths if c.endswith(f".{column_name(wanted)}")]) == 1:
            return inner[0]
        raise NotText(
            f"{label} has no column {wanted!r}. Give --text-column one of: {', '.join(lengths)}."
        )
    named = [c for c, length in lengths.items() if c.rpartition(".")[2] in TEXT_NAMES and length]
    # Among other files, a table of titles and names is far likelier to describe them than be one.
    wordy = [column for column, length in lengths.items() if length >= (4 if alone else 15)]
    found = [c for c in named if lengths[c] >= 3] or wordy or (named if alone else [])
    # A post's own text comes before that of the post that it quotes.
    found = [c for c in found if "." not in c and c in TEXT_NAMES] or found
    if found and all(re.fullmatch(r"(n|\d|uni|bi|tri)-?grams?", column) for column in found):
        raise NotText(f"{label} has n-grams and their counts, not running text. Give the texts.")
    found.sort(key=lengths.__getitem__, reverse=True)
    if not found:
        raise NotText(
            f"{label} has no column of text. Give --text-column one of: {', '.join(lengths)}."
        )
    if rivals := [column for column in found[1:] if 5 * lengths[column] > lengths[found[0]]]:
        candidates = ", ".join([found[0], *rivals])
        raise LexshiftError(
            f"{label} has several columns of text: {candidates}. Choose with --text-column."
        )
    return found[0]
