"""A text on each line, beside an id or a label and without a header: Leipzig's and ParlaMint's."""

import re
from collections.abc import Iterator

import polars as pl

from lexshift.errors import NotText
from lexshift.io.files import File
from lexshift.io.passages import FILE, TEXT, Passage
from lexshift.io.reader import Passages, Reader
from lexshift.io.readers.text import chunks

_ID = re.compile(r"\S*\d\S*(?<![.)\]:])")  # `1.` and `(a)` number a text's paragraphs
_WORDY = 4  # words in a text on average, and no id, label or name has as many
_FEWEST = 5  # lines that show a table whose rows have no ids
_TRANSCRIBERS_NOTE = r"\[\[[^\]]*\]\]"  # in ParlaMint: [[Applause]]


class Lines(Reader):
    name = "lines"

    def recognises(self, file: File) -> bool:
        rows = _rows(file)
        if not rows or len({len(row) for row in rows}) > 1 or len(rows[0]) < 2:
            return False
        text = _text_column(rows)
        if text is None or _words(rows[0][text]) < min(_WORDY, _words(rows[-1][text])):
            # The first line may be a header. One that opens with an id is not.
            return text is not None and bool(_ID.fullmatch(rows[0][0]))
        if all(_ID.fullmatch(row[0]) for row in rows):
            return True
        labels = [cell for row in rows for cell in row[:text] + row[text + 1 :]]
        return len(rows) >= _FEWEST and all(cell[-1:].isalnum() for cell in labels)

    def read(self, file: File) -> Passages:
        rows = [row for row in _rows(file) if len(row) > 1]
        if (text := _text_column(rows) if rows else None) is None:
            raise NotText(f"{file.label} has no column of text between tabs. Leave out --format.")
        names = [f"field {number + 1}" for number in range(len(rows[0]))]
        firsts = [row[0] for row in rows]
        if len(set(firsts)) == len(rows) and not all(re.match(r"[12]\d{3}\b", f) for f in firsts):
            names[0] = "id"
        names[text] = TEXT
        # Among other files, one with numbered lines is a work, and those are its verses.
        numbered = names == ["id", TEXT] and firsts[0].isdecimal()
        one_text = numbered and not file.alone and "sentences" not in file.name.rpartition("/")[2]
        for number, frame in enumerate(_frames(file, names)):
            if one_text:
                yield Passage(frame[TEXT].str.join("\n").item(), file.name, continues=number > 0)
            else:
                yield frame.with_columns(pl.lit(file.name).alias(FILE))


def _rows(file: File) -> list[list[str]]:
    return [line.split("\t") for line in file.lines] if "\t" in file.head[:2000] else []


def _words(cell: str) -> float:
    """Chinese and Japanese have a word for every two characters, and no spaces."""
    return len(cell.split()) + (len(cell) / 2 if cell[:1] >= "\u0e00" else 0)


def _text_column(rows: list[list[str]]) -> int | None:
    """The one wordy column."""
    means = [sum(map(_words, cells)) / len(rows) for cells in zip(*rows, strict=False)]
    wordy = [number for number, mean in enumerate(means) if mean >= _WORDY]
    return wordy[0] if len(wordy) == 1 else None


def _frames(file: File, names: list[str]) -> Iterator[pl.DataFrame]:
    for chunk in chunks(file):
        lines = pl.Series(list(filter(str.strip, chunk.split("\n"))), dtype=pl.String)
        cells = lines.str.splitn("\t", len(names)).struct.rename_fields(names).struct.unnest()
        yield cells.with_columns(pl.col(TEXT).str.replace_all(_TRANSCRIBERS_NOTE, ""))
