"""What all tables share: finding the header and the text, and turning rows into passages."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

import polars as pl

from lexshift.errors import LexshiftError, NotText
from lexshift.io.passages import COLUMN, FILE, TEXT
from lexshift.io.readers import wug

LARGEST_RECORD = 2**26  # characters in one row or record: twenty times War and Peace
_CHUNK = 2**22  # characters in one frame

TEXT_NAMES = {"full text"} | set(
    "text texts fulltext full_text body content contents speech sentence sentences context "
    "tokens transcript article tweet message comment document paragraph".split()
)


def column_name(cell: object) -> str:
    return " ".join(str(cell).replace("\ufeff", "").split()).lower().lstrip("@")


def too_large(label: str) -> LexshiftError:
    return LexshiftError(
        f"{label} has a record of over {LARGEST_RECORD:,} characters. "
        "Close any open quotation mark, or give so long a text a plain file of its own."
    )


def frames_of_rows(
    rows: Iterable[Sequence[str]], label: str, wanted: str | None
) -> Iterator[pl.DataFrame]:
    """Rows of cells -> frames of strings. Titles above the header and empty rows are left out."""
    filled = (row for row in rows if any(row) and any(map(str.strip, row)))
    head = list(itertools.islice(filled, 20))
    if not head:
        return
    at = _header_row(head, label, wanted)
    header, names = head[at], _distinct_names(head[at])
    chunk, size = [], 0
    for row in itertools.chain(head[at + 1 :], filled):
        if len(row) != len(names):
            if any(map(str.strip, row[len(names) :])):
                raise LexshiftError(
                    f"{label} has a row with more cells than its header, starting {row[0][:40]!r}. "
                    "Put quotation marks around cells that hold the separator."
                )
            row = [*row, *[""] * len(names)][: len(names)]
        if row != header:
            chunk.append(row)
            size += sum(map(len, row)) + 50
        if size > _CHUNK:
            yield frame_of_columns(dict(zip(names, zip(*chunk, strict=True), strict=True)))
            chunk, size = [], 0
    if chunk:
        yield frame_of_columns(dict(zip(names, zip(*chunk, strict=True), strict=True)))


def frame_of_columns(columns: dict[str, Sequence[str | None]]) -> pl.DataFrame:
    return pl.DataFrame(columns, dict.fromkeys(columns, pl.String))


def _header_row(head: list[Sequence[str]], label: str, wanted: str | None) -> int:
    widths = [sum(bool(cell.strip()) for cell in row) for row in head]
    usual = sorted(widths)[len(widths) // 2]
    known = {column_name(wanted)} if wanted else TEXT_NAMES
    for number, row in enumerate(head):
        named = not known.isdisjoint(map(column_name, row)) and widths[number] >= min(usual, 2)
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
    frames: Iterable[pl.DataFrame], name: str, label: str, wanted: str | None, alone: bool = True
) -> Iterator[pl.DataFrame]:
    """Each row is a document. Its other short cells are its metadata."""
    text, long = None, []
    for frame in frames:
        if text is None:
            words = frame.head(2000).select(
                pl.all().replace("", None).str.count_matches(_WORD).mean()
            )
            lengths = {column: length or 0 for column, length in words.row(0, named=True).items()}
            text = _text_column(lengths, label, wanted, alone)
            long = [column for column, length in lengths.items() if length > 50]
        found = frame.select(
            pl.exclude(text, *long),
            (pl.col(text) if text in frame else pl.lit("")).alias(TEXT),
            pl.lit(name).alias(FILE),
            pl.lit(text).alias(COLUMN),
        )
        usages = text == "context" and wug.COLUMNS.issubset(frame.columns)
        yield wug.tagged(found.drop("^context_.*$"), label) if usages else found


_WORD = r"\p{Han}|[\p{L}\p{M}]{1,15}"


def _text_column(lengths: dict[str, float], label: str, wanted: str | None, alone: bool) -> str:
    """`lengths` are the columns' mean numbers of words."""
    if wanted:
        if column_name(wanted) in lengths:
            return column_name(wanted)
        raise NotText(
            f"{label} has no column {wanted!r}. Give --text-column one of: {', '.join(lengths)}."
        )
    named = [c for c, length in lengths.items() if c.rpartition(".")[2] in TEXT_NAMES and length]
    # Among other files, a table of titles and names is far likelier to describe them than be one.
    wordy = [column for column, length in lengths.items() if length >= (4 if alone else 15)]
    found = [c for c in named if lengths[c] >= 3] or wordy or (named if alone else [])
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
