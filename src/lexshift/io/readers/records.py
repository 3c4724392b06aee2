"""JSON Lines, JSON arrays, and the layouts in which pandas and R save a table as JSON."""

import itertools
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

from lexshift.errors import LexshiftError
from lexshift.io.files import File
from lexshift.io.readers.fields import Fields, too_deep
from lexshift.io.readers.table import (
    LARGEST_RECORD,
    TEXT_NAMES,
    TableReader,
    Tables,
    column_name,
    too_large,
)

_CHUNK = 2**20  # characters decoded at a time; as Python's objects they take ten times as much
_START = re.compile(
    r'\s*(?:\[\s*)?(?:\{\s*"[^"\n]*"\s*:|\[\s*\[?\s*"(?:[^"\\]|\\.)*"\s*(?:,\s*"|\]\s*[,\[]))'
)
_BETWEEN = re.compile(r"[\s,\ufeff]*")
_NEXT_RECORD = re.compile(r"(?s).*\}(?=\s*,?\s*\{)")
_ARRAY_A_LINE = re.compile(r'\s*\[[ \t]*".*\][ \t]*\n\s*\[')
_INNER_RECORDS = re.compile(r"\[\s*\{")
_PARTS = ("paragraphs", "sentences", "body_text", "body")  # Such a list is the parts of one text.
_MOST_PARTS = 200  # of a list or an object, which show where its text is
_decode = json.JSONDecoder(strict=False).raw_decode


class Json(TableReader):
    name = "json"
    suffixes = ("json", "jsonl", "ndjson")

    def recognises(self, file: File) -> bool:
        return bool(_START.match(file.head))

    @cached_property
    def _fields(self) -> Fields:
        return Fields(self.note)

    def tables(self, file: File) -> Tables:
        try:
            yield file.label, self._fields.frames_of_blocks(_blocks(file), file.label)
        except RecursionError:
            raise too_deep(file.label) from None


def _blocks(file: File) -> Iterator[list]:
    """The records of a file, some at a time. Those of an outer array count as the file's."""
    stream, token_lists = file.text(), _ARRAY_A_LINE.match(file.head)
    text, at, lines, in_array, first, fresh = "", 0, 1, False, True, False
    block: list = []
    while True:
        at = _BETWEEN.match(text, at).end()  # type: ignore[union-attr]
        if not token_lists and text.startswith("]" if in_array else "[", at):
            at, in_array = at + 1, not in_array
            continue
        if fresh:
            (many, at), fresh = _many(text, at, in_array), False
            block, first = block + many, first and not many
            continue
        try:
            value, at = _decode(text, at)
        except RecursionError:
            raise too_deep(file.label) from None
        except json.JSONDecodeError as error:
            if len(text) - at > LARGEST_RECORD:
                raise too_large(file.label) from None
            unfinished = error.pos > len(text) - 10 or error.msg.startswith("Unterminated")
            if unfinished and (more := stream.read(max(_CHUNK, len(text) - at))):
                text, at, lines = text[at:] + more, 0, lines + text.count("\n", 0, at)
                yield block
                block, fresh = [], True
                continue
            if at == len(text) and not in_array:
                yield block
                return
            raise LexshiftError(
                f"{file.label} is cut short or not JSON at line {lines + error.lineno - 1} "
                f"({error.msg}). Correct it, or copy it again."
            ) from None
        alone = first and not in_array and not text[at:].strip()
        block += [value] if in_array else _records(value, alone)
        first = False


def _many(text: str, at: int, in_array: bool) -> tuple[list, int]:
    """All the whole records from `at` on, in one call of the decoder if they allow it."""
    if last := _NEXT_RECORD.match(text, at):
        part = last[0] if in_array else last[0].replace("}\n{", "},{")
        with suppress(ValueError, RecursionError):
            records, end = _decode(f"[{part}]")
            if end == len(part) + 2:
                if not in_array and _INNER_RECORDS.search(part):
                    records = [record for value in records for record in _unwrapped(value)]
                return records, last.end()
    return [], at


def _records(value: Any, alone: bool) -> list:
    """`alone` says that the value is the whole file."""
    records = _unwrapped(value)
    return (alone and records[0] is value and _rows(value)) or records


def _unwrapped(value: Any) -> list:
    """The records of a wrapper such as {"response": {"docs": [...]}}, else the value itself."""
    if not isinstance(value, dict) or any(
        column_name(name) in TEXT_NAMES and (name in _PARTS or not _is_records(field))
        for name, field in value.items()
    ):
        return [value]
    name = max(value, key=lambda name: _wordiness(value[name]), default=None)
    shared = {k: v for k, v in value.items() if k not in (name, "schema")}
    inner: Any = value.get(name)
    if _is_records(inner):
        return [shared | record for record in inner if isinstance(record, dict)]
    if (records := _unwrapped(inner))[0] is inner:
        return [value]
    return [shared | record for record in records]


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _wordiness(value: Any) -> int:
    """The spaces in a value's wordiest string. Scripts without spaces count by their bytes."""
    if isinstance(value, str):
        return value.count(" ") + (len(value.encode(errors="replace")) - len(value)) // 4
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return max(map(_wordiness, itertools.islice(parts, _MOST_PARTS)), default=0)


def _rows(table: Any) -> list[dict] | None:
    """The rows of an object that is a whole table: by columns, by ids, or split from its header."""
    if not isinstance(table, dict) or not table:
        return None
    cells, named = list(table.values()), not TEXT_NAMES.isdisjoint(map(column_name, table))
    if isinstance(table.get("columns"), list) and isinstance(table.get("data"), list):
        rows = [row for row in table["data"] if isinstance(row, list)]
        return [dict(zip(map(str, table["columns"]), row, strict=False)) for row in rows]
    if all(isinstance(cell, dict) for cell in cells):
        inner = dict.fromkeys(name for cell in cells for name in cell)
        if 4 * sum(map(len, cells)) < len(inner) * len(cells) or (
            len(cells) > 1
            and 2 * sum(map(len, cells)) <= len(inner) * len(cells)
            and len(cells) < 3
        ):
            return None  # a record whose parts have nothing in common
        numbered = all(name.lstrip("-").isdecimal() for name in inner)
        fields = not TEXT_NAMES.isdisjoint(map(column_name, inner))
        if named or numbered or not (fields or len(inner) < len(table)):
            return [
                {"index": i} | {name: cell.get(i) for name, cell in table.items()} for i in inner
            ]
        return [{"id": name} | cell for name, cell in table.items()]
    if all(isinstance(cell, list) and len(cell) == len(cells[0]) for cell in cells):
        texts = (text for cell in cells for text in cell[:20] if isinstance(text, str))
        if any(text.count(" ") > 2 for text in texts):
            return [dict(zip(table, row, strict=True)) for row in zip(*cells, strict=True)]
    elif not named and all(isinstance(cell, str) and cell.count(" ") > 2 for cell in cells):
        return [{"id": name, "text": text} for name, text in table.items()] * (len(table) > 2)
    return None
