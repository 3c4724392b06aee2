"""JSON Lines and JSON arrays."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import polars as pl

from lexshift.errors import LexshiftError
from lexshift.io.files import File
from lexshift.io.readers.table import (
    LARGEST_RECORD,
    TEXT_NAMES,
    column_name,
    frame_of_columns,
    too_large,
)

_CHUNK = 2**22
_DEEPEST = 50
_BETWEEN = re.compile(r"[\s,\ufeff]*")
_SURROGATE = re.compile("[\ud800-\udfff]")  # half an emoji, as where a post was cut short


def values(file: File, encoding: str) -> Iterator[Any]:
    """The values of a file one after another. Those of an outer array count as the file's."""
    stream, decode = file.text(encoding), json.JSONDecoder(strict=False).raw_decode
    text, at, lines, in_array = "", 0, 1, False
    while True:
        at = _BETWEEN.match(text, at).end()  # type: ignore[union-attr]
        if text.startswith("]" if in_array else "[", at):
            at, in_array = at + 1, not in_array
            continue
        try:
            value, at = decode(text, at)
        except RecursionError:
            raise _too_deep(file.label) from None
        except json.JSONDecodeError as error:
            if len(text) - at > LARGEST_RECORD:
                raise too_large(file.label) from None
            unfinished = error.pos > len(text) - 10 or error.msg.startswith("Unterminated")
            if unfinished and (more := stream.read(max(_CHUNK, len(text) - at))):
                text, at, lines = text[at:] + more, 0, lines + text.count("\n", 0, at)
                continue
            if at == len(text) and not in_array:
                return
            raise LexshiftError(
                f"{file.label} is cut short or not JSON at line {lines + error.lineno - 1} "
                f"({error.msg}). Correct it, or copy it again."
            ) from None
        yield from [value] if in_array else _unwrapped(value)


def _unwrapped(value: Any) -> list:
    """The records of a wrapper such as {"data": [...]}, else the value itself."""
    if isinstance(value, dict):
        lists = [v for v in value.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
        if len(lists) == 1 and not any(
            column_name(name) in TEXT_NAMES and field is not lists[0]
            for name, field in value.items()
        ):
            return [
                {k: v for k, v in value.items() if v is not lists[0]} | r
                for r in lists[0]
                if isinstance(r, dict)
            ]
    return [value]


def frames(records: Iterable[Any], label: str) -> Iterator[pl.DataFrame]:
    """Records -> frames of strings. A nested field is named as in `meta.year`."""
    chunk: list[dict[str, str]] = []
    size = 0
    for record in records:
        row: dict[str, str] = {}
        _flatten(record if isinstance(record, Mapping) else {"text": record}, "", row, label)
        chunk.append(row)
        size += sum(map(len, row.values())) + 50
        if size > _CHUNK:
            yield _frame(chunk)
            chunk, size = [], 0
    if chunk:
        yield _frame(chunk)


def _flatten(record: Mapping, prefix: str, row: dict[str, str], label: str) -> None:
    if prefix.count(".") > _DEEPEST:
        raise _too_deep(label)
    for name, value in record.items():
        if isinstance(value, dict):
            _flatten(value, f"{prefix}{name}.", row, label)
        elif isinstance(value, list | tuple):
            row[f"{prefix}{name}"] = " ".join(part for part in value if isinstance(part, str))
        elif value is not None and value == value:  # pandas marks a gap with NaN
            row[f"{prefix}{name}"] = str(value)


def _frame(rows: list[dict[str, str]]) -> pl.DataFrame:
    columns: dict[str, Any] = {}
    for name in dict.fromkeys(name for row in rows for name in row) or ["text"]:
        cells = columns.get(column_name(name), [None] * len(rows))
        columns[column_name(name)] = [
            row.get(name, cell) for row, cell in zip(rows, cells, strict=True)
        ]
    try:
        return frame_of_columns(columns)
    except UnicodeEncodeError:
        return frame_of_columns(
            {n: [c and _SURROGATE.sub(" ", c) for c in v] for n, v in columns.items()}
        )


def _too_deep(label: str) -> LexshiftError:
    return LexshiftError(f"{label} nests more than {_DEEPEST} levels deep. Flatten its records.")
