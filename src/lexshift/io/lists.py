"""Small tables that people type or save from a spreadsheet: targets, gold values, spellings."""

import csv
import math
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from lexshift.errors import LexshiftError
from lexshift.io.files import File, reading
from lexshift.io.readers import excel

_HEADINGS = {
    "word",
    "words",
    "target",
    "targets",
    "target word",
    "lemma",
    "lemmas",
    "term",
    "terms",
}
# Above the first value, a line is a title or a header, unless it is a word whose value went wrong.
_BROKEN_ROW = re.compile(
    r"[a-z_]+|\S+\t(?:.*\d.*|#.*|(?i:nan?|n/a|-?inf(?:inity)?|null|none)|[-?])"
)


def read_rows(path: str | os.PathLike) -> list[tuple[int, list[str]]]:
    """The number and the filled cells of each line that has any."""
    file = Path(path).expanduser()
    with reading(path):
        if file.suffix[1:].lower() in excel.SUFFIXES:
            with file.open("rb") as stream:
                _, sheet = next(excel.sheets(File(file.name, str(path), stream, True)), ("", ()))
                return _filled(sheet)
        text = file.read_text("utf-8-sig")
    lines = ["" if line.startswith(("# ", "sep=")) else line.strip() for line in text.split("\n")]
    filled = [re.sub(r" -?\d+,\d+$", "", line) for line in lines if line]  # less decimal commas
    share = {mark: sum(mark in line for line in filled) for mark in "\t;|,"}
    separator = next((mark for mark in share if 2 * share[mark] > len(filled)), None)
    separator = separator or max(share, key=share.__getitem__)
    return _filled(
        next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines
    )


def _filled(rows: Iterable[list[str]]) -> list[tuple[int, list[str]]]:
    cells = (list(filter(None, map(str.strip, row))) for row in rows)
    return [(number, row) for number, row in enumerate(cells, 1) if row]


def read_entries(entries: str | os.PathLike | Iterable[str]) -> list[str]:
    """Words from a file, one a line, or the words given."""
    if not isinstance(entries, str | os.PathLike):
        words = [str(entry).strip() for entry in entries]
        if not any(words):
            raise LexshiftError("The list of words is empty. Give at least one word.")
        return list(filter(None, words))
    rows = [row for _, row in read_rows(entries)]
    column = 0
    # In a bare list, `word` and `term` are words like any other.
    if Path(entries).suffix.lower() != ".txt" or any(len(row) > 1 for row in rows):
        for number, row in enumerate(rows[:5]):
            named = [i for i, cell in enumerate(row) if cell.lower() in _HEADINGS]
            title = all(" " in above[0] or len(above) < len(row) for above in rows[:number])
            numeric = any(_number(cell) is not None for cell in row)
            if named and title and not numeric and len(rows) > number + 1:
                rows, column = rows[number + 1 :], named[0]
                break
        else:
            rows = [[cell] for cell in rows[0]] if len(rows) == 1 else rows
    if not rows:
        raise LexshiftError(f"{entries} has no words. Put one word on each line.")
    return [row[min(column, len(row) - 1)] for row in rows]


def read_pairs(pairs: Any) -> list[tuple[str, str]]:
    """Spellings and their forms, from a mapping or a file with two cells on each line."""
    if isinstance(pairs, Mapping):
        return [(str(old), str(new)) for old, new in pairs.items()] or [("", "")]
    rows = [(n, cells if len(cells) > 1 else cells[0].split()) for n, cells in read_rows(pairs)]
    for number, cells in rows or [(1, [])]:
        if len(cells) != 2:
            raise LexshiftError(
                f"Line {number} of {pairs} is not a spelling and its form. Write it as in: "
                "vnto,unto"
            )
    return [(old, new) for _, (old, new) in rows]


def read_gold(gold: str | os.PathLike | Mapping[str, float]) -> list[tuple[str, float]]:
    """Words and their values, from a file with a word and a number on each line."""
    if isinstance(gold, Mapping):
        return [(word, float(value)) for word, value in gold.items()]
    rows = read_rows(gold)
    shapes = Counter(tuple(_number(cell) is not None for cell in cells) for _, cells in rows)
    usual = max(shapes, key=lambda shape: (shapes[shape], any(shape)), default=())
    if len(usual) > 2 and any(usual):
        raise LexshiftError(
            f"{gold} has {len(usual)} columns. Keep only the words, and the one column of numbers "
            "that you want."
        )
    if usual == (True, False):
        rows = [(number, cells[::-1]) for number, cells in rows]
    values: list[tuple[str, float]] = []
    for number, cells in rows:
        word, *rest = cells if len(cells) > 1 else cells[0].rsplit(None, 1)
        value = _number(rest[0]) if len(rest) == 1 else None
        if value is not None:
            values.append((word, value))
        elif values or (_BROKEN_ROW.fullmatch("\t".join(cells)) and word.lower() not in _HEADINGS):
            raise LexshiftError(
                f"Line {number} of {gold} is not a word and a number: {' '.join(cells)[:60]!r}. "
                "Correct or remove it."
            )
    if not values:
        raise LexshiftError(
            f"{gold} has no words with values. Put a word, a tab and a number on each line."
        )
    word, value = values[-1]
    total = word.lower() in ("total", "sum") and math.isclose(value, sum(v for _, v in values[:-1]))
    return values[:-1] if total and len(values) > 2 else values


def _number(cell: str) -> float | None:
    cell = unicodedata.normalize("NFKC", cell)
    cell = {"true": "1", "false": "0"}.get(cell.lower(), cell)
    try:
        value = float(re.sub("[−–]", "-", cell).replace(",", "."))
    except ValueError:
        return None
    return value if math.isfinite(value) else None
