"""The documents' columns as the terms of a model: categories, numbers or dates."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from lexshift.corpus.design.cuts import groups_in
from lexshift.corpus.design.dating import names_a_date, read_dates
from lexshift.corpus.design.metadata import column
from lexshift.corpus.design.selection import Cut, Selection
from lexshift.errors import LexshiftError
from lexshift.io.readers.table import column_name
from lexshift.settings.design import NO_COLUMN

_AS_CATEGORY = ":category"  # after a column's name, for numbers that are only labels
_MISSING = ["na", "n/a", "nan", "null", "none", "unknown", "?", "-", "."]  # among numbers


@dataclass(frozen=True)
class Term:
    """`values` are by document: a number, or a place in `names`. NaN where there is none."""

    column: str
    values: np.ndarray
    names: list[str] | None = None  # of a category's groups
    step: str = ""  # for a number, what a rise of 1 is
    ends: tuple[str, str] = ("lower", "higher")  # for a number, what its two directions are called
    timed: bool = False

    @classmethod
    def of(cls, cut: Cut) -> "Term":
        placed = np.where(cut.numbers >= 0, cut.numbers, np.nan)
        if cut.times is None or len(cut.names) <= 2:
            return cls(cut.column, placed, cut.names, timed=cut.times is not None)
        step = {None: "period", 1: "year"}.get(cut.every, f"{cut.every} years")
        times = np.where(cut.numbers >= 0, cut.times[np.maximum(cut.numbers, 0)], np.nan)
        return cls(cut.column, times, None, f"per {step}", (cut.names[0], cut.names[-1]), True)

    def as_cut(self) -> Cut:
        return Cut(self.column, self.names or [], np.nan_to_num(self.values, nan=-1).astype(int))

    def contrasts(self) -> list[str]:
        """What is estimated: a slope, the second of two groups, or each of many."""
        if self.names is None:
            return [self.step]
        if len(self.names) == 2:
            return [f"{self.names[1]} against {self.names[0]}"]
        return [f"{name} against the rest" for name in self.names]


def listed(given: str | Sequence[str] | None) -> list[str]:
    """Names with commas between them, or in a list. Each is given once."""
    names = given.split(",") if isinstance(given, str) else map(str, given or ())
    return list(dict.fromkeys(filter(None, map(str.strip, names))))


def read_terms(
    selection: Selection, given: str | Sequence[str] | None, option: str, order: str | None
) -> list[Term]:
    """`order` is that of `--date-order`."""
    names = listed(given)
    if [name.lower() for name in names] == [NO_COLUMN] and NO_COLUMN not in selection.documents:
        return []
    terms = {column_name(name): _term(selection, name, option, order) for name in names}
    return list(terms.values())


def _term(selection: Selection, name: str, option: str, order: str | None) -> Term:
    cells = column(selection.documents, name.removesuffix(_AS_CATEGORY), option)
    cells = cells.set(pl.Series(~selection.chosen), None)
    if not cells.count():
        raise LexshiftError(f"{option} names {cells.name}, which no chosen document has.")
    labels = name.endswith(_AS_CATEGORY) or cells.name == "period"
    if labels or (values := _numbers(cells, order)) is None:
        names, numbers = groups_in(cells)
        if cells.name == "period" and not name.endswith(_AS_CATEGORY):
            names, numbers = groups_in(
                cells, cells.drop_nulls().unique(maintain_order=True).to_list()
            )
        return Term(cells.name, np.where(numbers >= 0, numbers, np.nan), names)
    known = values[np.isfinite(values)]
    if len(distinct := np.unique(known)) <= 2:
        names = [cells[int(np.argmax(values == value))] for value in distinct]
        return Term(cells.name, np.where(np.isnan(values), np.nan, values > distinct[0]), names)
    # A step of two standard deviations compares with the step between two groups (Gelman 2008).
    mean, spread = known.mean(), known.std()
    low, high = (f"{v:.0f}" if spread >= 5 else f"{v:.5g}" for v in (mean - spread, mean + spread))
    timed = names_a_date(cells.name)
    ends = ("earlier", "later") if timed else (f"lower {cells.name}", f"higher {cells.name}")
    return Term(cells.name, (values - mean) / (2 * spread), None, f"{low} to {high}", ends, timed)


def _numbers(cells: pl.Series, order: str | None) -> np.ndarray | None:
    """The column's numbers, or its dates in years. None for a column of labels."""
    filled = cells.set(cells.str.to_lowercase().is_in(_MISSING).fill_null(False), None)
    numbers = filled.str.replace(r"^(-?\d+),(\d\d?)$", "$1.$2").cast(pl.Float64, strict=False)
    values = np.where(numbers.is_finite().fill_null(False), numbers.to_numpy(), np.nan)
    dated = names_a_date(cells.name) or filled.str.contains(r"^\d{4}-\d\d").all()
    plain = 0 < np.isfinite(values).sum() == filled.count()
    if dated and not (plain and np.nanmax(np.abs(values)) <= 9999):
        dates = read_dates(f"column {cells.name}", filled, order)[0]
        if dates.known.sum() > 0.9 * filled.count():
            # An open range, such as "before 1850", has only one end.
            days = np.array([dates.first, dates.last], float)
            days = np.where(np.abs(days) < 10**8, days, days[::-1])
            years = days // 10_000 + (days % 10_000 // 100 - 1 + (days % 100 - 0.5) / 31) / 12
            return np.where(dates.known, years.mean(axis=0), np.nan)
    return values if plain else None
