"""CSV and TSV."""

import csv
import itertools
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator

from lexshift.errors import LexshiftError
from lexshift.io.files import File
from lexshift.io.readers.table import LARGEST_RECORD, TEXT_NAMES, column_name, too_large

_QUOTED = re.compile(r'"(?:[^"]++|"")*+"')


def recognise(head: str) -> bool:
    """Whether a file that is not named as a table opens with a table's header."""
    cells = [column_name(c).strip('"') for c in re.split("[\t;,]", head[:500].partition("\n")[0])]
    terse = all(len(cell.split()) < 3 for cell in cells)
    return (
        len(cells) > 1
        and terse
        and not TEXT_NAMES.isdisjoint(cells)
        and not re.search(", |; ", head[:500].partition("\n")[0])
    )


def rows(file: File, encoding: str) -> Iterator[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), LARGEST_RECORD))
    lines = _Lines(file, encoding)
    head = list(itertools.islice(lines, 200))
    separator, width = _separator(head)
    lines.put_back(head)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        yield from _tab_rows(lines, reader, width) if separator == "\t" else reader
    except csv.Error as error:
        if "limit" in str(error):
            raise too_large(file.label) from None
        raise LexshiftError(
            f"{file.label} has a stray or unclosed quotation mark at or before line "
            f"{lines.number}. "
            'Inside a quoted cell, write each " twice.'
        ) from None


class _Lines:
    def __init__(self, file: File, encoding: str) -> None:
        self.number, self._label = 0, file.label
        self._stream = file.text(encoding)
        self._waiting = deque([self._read().removeprefix("\ufeff")])
        if "\0" in self._waiting[0]:
            raise UnicodeDecodeError(encoding, b"", 0, 0, "null character")

    def _read(self) -> str:
        line = self._stream.readline(LARGEST_RECORD)
        if len(line) == LARGEST_RECORD:
            raise too_large(self._label)
        return line

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        if not (line := self._waiting.popleft() if self._waiting else self._read()):
            raise StopIteration
        self.number += 1
        return line

    def put_back(self, lines: list[str]) -> None:
        self.number -= len(lines)
        self._waiting.extendleft(reversed(lines))


def _separator(head: list[str]) -> tuple[str, int]:
    """The separator that gives most rows one width, and that width."""

    def fit(separator: str) -> tuple[bool, int, int]:
        rows = list(csv.reader(head, delimiter=separator, skipinitialspace=True))
        widths = Counter(len(row) for row in rows if len(row) > 1)
        width, count = max(widths.items(), key=lambda item: item[::-1], default=(1, 0))
        named = [
            row for row in rows[:20] if not TEXT_NAMES.isdisjoint(column_name(c[:40]) for c in row)
        ]
        return bool(named), count, len(named[0]) if named else width

    fits = {separator: fit(separator) for separator in ",;\t|"}
    best = max(fits, key=fits.__getitem__)
    return best, fits[best][2]


def _tab_rows(lines: _Lines, quoted: Iterable[list[str]], width: int) -> Iterator[list[str]]:
    """Spreadsheets quote cells in TSV, and most other programs do not. Each row shows which."""
    for line in lines:
        cells = line.removesuffix("\n").split("\t")
        opened = [cell for cell in cells if cell.startswith('"')]
        if opened and not (len(cells) == width and _stands_alone(opened, lines, width)):
            lines.put_back([line])
            yield next(iter(quoted))
        else:
            yield (
                [c[1:-1].replace('""', '"') if _QUOTED.fullmatch(c) else c for c in cells]
                if opened
                else cells
            )


def _stands_alone(opened: list[str], lines: _Lines, width: int) -> bool:
    """Whether a line with these cells is a whole row, and not the start of a quoted cell."""
    if not _QUOTED.fullmatch(opened[-1] + '"'):
        return True
    ahead = []
    for line in lines:
        ahead.append(line)
        if line.strip():
            break
    lines.put_back(ahead)
    return not "".join(ahead).strip() or ahead[-1].count("\t") == width - 1
