"""CSV and TSV, as spreadsheets, pandas and R write them."""

import csv
import io
import itertools
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator

import polars as pl

from lexshift.errors import LexshiftError
from lexshift.io.files import File
from lexshift.io.readers.table import (
    LARGEST_RECORD,
    TEXT_NAMES,
    TableReader,
    Tables,
    column_name,
    frames_of_rows,
    too_large,
)

_QUOTED = re.compile(r'"(?:[^"]++|"")*+"')

_R_HEADER = re.compile(r'"[^"]*"(?:([ \t,;])"[^"]*")+\n?')  # R quotes every name
_BETWEEN_NAMES = re.compile(r'[\t;,|]|(?<=") (?=")')
_HEADLESS = re.compile(r'"?[\d-]+"?[,;|](?!\d{3}\b)\S')  # as in `1850,"The text`
_HEAD = 200  # lines that show the separator
_ROW_BY_ROW = 50  # filled rows, which take in any titles and the header
_BLOCK = 2**21  # characters that Polars is given at a time
_FEWEST = 3  # rows that show a table whose column of text has no usual name


class Csv(TableReader):
    name = "csv"
    suffixes = ("csv", "tsv", "tab")

    def resembles(self, file: File) -> bool:
        """Whether the file opens with a header, or with rows that lack one."""
        lines = file.lines
        first = lines[0][:2000] if lines else ""
        prose = ", " in first or "; " in first  # Every text file comes here, and most end so.
        cells = [] if prose else [column_name(c).strip('"') for c in _BETWEEN_NAMES.split(first)]
        if len(cells) < 2 or max(len(c.split()) for c in cells) > 2:
            return len(lines) > _FEWEST and all(map(_HEADLESS.match, lines))
        if not TEXT_NAMES.isdisjoint(cells) or _R_HEADER.fullmatch(first):
            return True
        separator = max(",;\t|", key=first.count)
        csv.field_size_limit(max(csv.field_size_limit(), LARGEST_RECORD))
        rows = list(csv.reader(lines, delimiter=separator))
        rows = rows if file.is_short and len(lines) < _ROW_BY_ROW else rows[:-1] or rows
        wordy = any(cell.count(" ") > 3 for row in rows for cell in row)
        enough = len(rows) >= _FEWEST or not file.is_short
        alike = all(len(row) == len(cells) for row in rows)
        return enough and alike and (wordy or separator != "\t") and all(cells[1:])

    def tables(self, file: File) -> Tables:
        yield file.label, frames_of_rows(rows(file), file.label, self.settings.text_column)


def rows(file: File) -> Iterator[list[str] | pl.DataFrame]:
    csv.field_size_limit(max(csv.field_size_limit(), LARGEST_RECORD))
    header = _R_HEADER.fullmatch(file.head.partition("\n")[0])
    # write.table puts a backslash before a quotation mark, where others double it.
    escaped = header and (header[1] in " \t" or re.search(r'\\"[^",;\n]', file.head))
    lines = _Lines(
        file, escaped=bool(escaped) and not re.search(r'\w""|""\w', file.head.replace('\\"', ""))
    )
    head = list(itertools.islice(lines, _HEAD))
    lines.put_back(head)
    separator, width = (" ", 0) if header and header[1] == " " else _separator(head)
    names, *others = list(csv.reader(head, delimiter=separator))[:_ROW_BY_ROW] or [[]]
    if _has_row_names(names, others[:-1] or others, bool(header) or separator == "\t"):
        lines.put_back([f'""{separator}{next(lines)}'])
        width = len(names) + 1
    # R writes a gap as a bare NA. Elsewhere that may be Namibia.
    gap = "NA" if header and re.search(r"[ \t,;]NA[ \t,;\n]", file.head) else None
    try:
        for row in _rows(lines, separator, width or len(names)):
            if isinstance(row, pl.DataFrame):
                yield row.select(pl.all().replace(gap, "")) if gap else row
            else:
                yield ["" if cell == gap else cell for cell in row] if gap else row
    except csv.Error as error:
        if "limit" in str(error):
            raise too_large(file.label) from None
        raise LexshiftError(
            f"{file.label} has a stray or unclosed quotation mark at or before line "
            f"{lines.number}. "
            'Inside a quoted cell, write each " twice.'
        ) from None


def _has_row_names(header: list[str], rows: list[list[str]], as_r_writes: bool) -> bool:
    """R's write.table starts each row with its name, and gives that column no heading."""
    longer = all(len(row) == len(header) + 1 for row in rows) and any(row[-1] for row in rows)
    return as_r_writes and len(header) > 1 and longer and len({row[0] for row in rows}) == len(rows)


def _rows(lines: "_Lines", separator: str, width: int) -> Iterator[list[str] | pl.DataFrame]:
    """Polars reads each block that keeps strictly to the format. Python's reader forgives more."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    filled = 0
    for row in _tab_rows(lines, reader, width) if separator == "\t" else reader:
        yield row
        filled += any(map(str.strip, row))
        while filled > _ROW_BY_ROW and (block := lines.block()):
            if (frame := _parsed(block, separator, width)) is None:
                lines.put_back(io.StringIO(block, "\n").readlines())
            else:
                yield frame


def _parsed(block: str, separator: str, width: int) -> pl.DataFrame | None:
    text, mark, tabs = pl.Series([block]), f"\\x{ord(separator):02x}", separator == "\t"
    bare = tabs and '\t"' not in block and '\n"' not in block and block[0] != '"'
    cell = r"[^\t\n]*" if bare else rf'(?:"(?:[^"]|"")*"|[^"{mark}\n]*)'
    if (
        width > _HEAD
        or not text.str.contains(rf"\A(?:{cell}(?:{mark}{cell}){{{width - 1}}}\n)*\z")[0]
    ):
        return None
    frame = pl.read_csv(
        block.encode(),
        has_header=False,
        separator=separator,
        quote_char=None if bare else '"',
        infer_schema=False,
    ).fill_null("")
    if tabs or (f"{separator} " not in block and "\n " not in block):
        return frame
    # Spaces after a separator are not part of the cell, unless they are inside its quotes.
    cells = pl.all()
    loose = cells.str.starts_with(" ") & ~cells.str.contains(rf'["\n{mark}]')
    return frame.select(pl.when(loose).then(cells.str.strip_chars_start(" ")).otherwise(cells))


class _Lines:
    def __init__(self, file: File, escaped: bool) -> None:
        self.number, self._label, self._escaped = 0, file.label, escaped
        self._stream = file.text()
        self._waiting = deque([self._read().removeprefix("\ufeff")])
        if "\0" in self._waiting[0]:
            raise UnicodeDecodeError(file.encoding, b"", 0, 0, "null character")

    def _read(self, start: str = "") -> str:
        line = self._stream.readline(LARGEST_RECORD)
        if len(line) == LARGEST_RECORD:
            raise too_large(self._label)
        return (start + line).replace('\\"', '""') if self._escaped else start + line

    def block(self) -> str:
        """Many lines that end outside quotation marks, if that is near. Empty while any wait."""
        if self._waiting:
            return ""
        parts = [self._read(self._stream.read(_BLOCK))]
        unclosed = parts[0].count('"') % 2
        while unclosed and len(parts) < _HEAD and (line := self._read()):
            parts.append(line)
            unclosed ^= line.count('"') % 2
        block = "".join(parts)
        block += "\n" * (block[-1:] not in "\n")
        self.number += block.count("\n")
        return block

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
