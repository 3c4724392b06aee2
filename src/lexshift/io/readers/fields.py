"""Nested records -> frames of strings, in which a field is named as in `meta.year`."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import polars as pl

from lexshift.errors import LexshiftError
from lexshift.io.passages import MOST_COLUMNS
from lexshift.io.readers.table import column_name, regrouped

DEEPEST = 50  # levels; real records have under ten
_BLOCK = 1000  # records that are taken from an iterable at a time
# A Reddit post has some 120 fields. An object with more names than this is keyed by ids.
_MOST_NAMES = 200
_COMMON = 0.1  # the share of the records that a field must then be in
_AN_ID = re.compile(r"[\w-]*\d[\w-]*")
_SURROGATE = re.compile("[\ud800-\udfff]")  # half an emoji, as where a post was cut short


def too_deep(label: str) -> LexshiftError:
    return LexshiftError(f"{label} nests more than {DEEPEST} levels deep. Flatten its records.")


class Fields:
    """The fields of one corpus. Those that are keyed by ids would each be a nearly empty column."""

    def __init__(self, note: Callable[[str], None] = lambda note: None) -> None:
        self._note = note
        self._names: dict[str, set[Any]] = defaultdict(set)  # seen in each object
        self._keyed: set[str] = set()
        self._columns: set[str] = set()

    def frames(self, records: Iterable[Any], label: str) -> Iterator[pl.DataFrame]:
        records = iter(records)
        return self.frames_of_blocks(
            iter(lambda: list(itertools.islice(records, _BLOCK)), []), label
        )

    def frames_of_blocks(self, blocks: Iterable[list], label: str) -> Iterator[pl.DataFrame]:
        for frame in regrouped(self._frame(block, label) for block in blocks if block):
            yield frame.select([c for c in frame if c.null_count() < len(c)] or frame.columns)

    def _frame(self, records: list, label: str) -> pl.DataFrame:
        if set(map(type, records)) != {dict}:
            records = [r if isinstance(r, Mapping) else {"text": r} for r in records]
        columns: dict[str, pl.Series] = {}
        for name, cells in self._flattened(records, "", label):
            if cells.null_count() < len(cells):
                earlier = columns.get(name := column_name(name))
                columns[name] = cells if earlier is None else cells.fill_null(earlier)
        if any(cells.has_nulls() for cells in columns.values()):  # in order of first appearance
            columns = dict(sorted(columns.items(), key=lambda c: c[1].is_not_null().arg_max() or 0))
        return pl.DataFrame(columns or {"text": pl.Series([None] * len(records), dtype=pl.String)})

    def _flattened(self, records: list, prefix: str, label: str) -> Iterator[tuple[str, pl.Series]]:
        if prefix.count(".") > DEEPEST:
            raise too_deep(label)
        for name in self._kept(records, prefix):
            cells = [record.get(name) for record in records]
            kinds = set(map(type, cells)) - {type(None)}
            if any(issubclass(kind, dict) for kind in kinds):
                inner = [cell if isinstance(cell, dict) else {} for cell in cells]
                yield from self._flattened(inner, f"{prefix}{name}.", label)
            if kinds - {dict}:
                yield f"{prefix}{name}", _strings(cells, kinds)

    def _kept(self, records: list, prefix: str) -> list[Any]:
        counts = Counter(itertools.chain.from_iterable(records))
        if prefix not in self._keyed:
            (names := self._names[prefix]).update(counts)
            ids = sum(bool(_AN_ID.fullmatch(str(name))) for name in names)
            if len(names) > _MOST_NAMES * (1 if prefix else 3) or ids > _MOST_NAMES // 10:
                self._keyed.add(prefix)
                names.clear()
        kept = list(counts)
        if prefix in self._keyed or len(self._columns) > MOST_COLUMNS:
            # A file of one record cannot show what is common, and its own fields must stay.
            least = max(_COMMON * len(records), 2 if prefix else 0)
            kept = [name for name in kept if counts[name] >= least][:MOST_COLUMNS]
            if len(kept) < len(counts):
                where = (
                    f"under {prefix[:-1]}" if prefix in self._keyed and prefix else "in the records"
                )
                self._note(f"Left out: fields {where} that few records have, as if keyed by ids.")
        self._columns.update(f"{prefix}{name}" for name in kept)
        return kept


def _strings(cells: list, kinds: set[type]) -> pl.Series:
    if kinds == {int} and (numbers := pl.Series(cells, strict=False)).dtype == pl.Int64:
        return numbers.cast(pl.String)
    if kinds != {str}:
        cells = [cell if cell is None or type(cell) is str else _string(cell) for cell in cells]
    try:
        return pl.Series(cells, dtype=pl.String)
    except UnicodeEncodeError:
        return pl.Series([cell and _SURROGATE.sub(" ", cell) for cell in cells], dtype=pl.String)


def _string(cell: Any) -> str | None:
    """A list is tokens, a list of lists is sentences, and a list of objects is paragraphs."""
    if isinstance(cell, list | tuple):
        if cell and isinstance(cell[0], dict):
            texts = (part.get("text") for part in cell if isinstance(part, dict))
            return "\n\n".join(text for text in texts if isinstance(text, str))
        lists = [part for part in cell if isinstance(part, list | tuple)] or [cell]
        return "\n".join(" ".join(t for t in tokens if isinstance(t, str)) for tokens in lists)
    return None if isinstance(cell, dict) or cell != cell else str(cell)  # pandas' gap is NaN
