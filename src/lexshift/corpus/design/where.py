"""`--where`: choosing documents by their metadata."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from lexshift.corpus.design.dates import EARLIEST, LATEST, typed_date
from lexshift.corpus.design.dating import assign_periods, names_a_date
from lexshift.corpus.design.metadata import column, comparable
from lexshift.errors import LexshiftError
from lexshift.io.readers.table import column_name
from lexshift.notes import some
from lexshift.settings import Design

_CONDITION = re.compile(r"\s*(.+?)\s*(!=|<=|>=|==?|<|>)\s*(.+?)\s*")
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_ORDERS = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}


def matching(documents: pl.DataFrame, design: Design) -> pl.DataFrame:
    conditions: Sequence[str] = (
        [design.where] if isinstance(design.where, str) else design.where or []
    )
    chosen = np.ones(len(documents), bool)
    for condition in conditions:
        chosen &= _meets(documents, condition, design)
        if not chosen.any():
            raise LexshiftError(
                f"No document meets --where {condition!r}. `lexshift inspect` lists the values."
            )
    return documents.filter(chosen)


def _meets(documents: pl.DataFrame, condition: str, design: Design) -> np.ndarray:
    if not (parts := _CONDITION.fullmatch(condition)):
        raise LexshiftError(
            f"--where is {condition!r}. Write it as in genre=news,fiction or 'year>=1950'."
        )
    name, sign, value = column_name(parts[1]), parts[2], parts[3].strip("'\"")
    if sign not in _ORDERS and (name in documents or name not in ("year", "date")):
        cells = comparable(column(documents, name, "--where"))
        return (
            cells.is_in(listed_values(cells, value, "--where")).fill_null(False) == (sign != "!=")
        ).to_numpy()
    if name in documents or name not in ("year", "date"):
        cells = column(documents, name, "--where")
        numbers = cells.cast(pl.Float64, strict=False)
        numeric = numbers.null_count() == cells.null_count() and _NUMBER.fullmatch(value)
        # Against a year, 18500312 and 1290000000 in a column of dates are dates.
        days = names_a_date(name) and len(value) == 4 and (numbers.abs() > 9999).any()
        if numeric and not days:
            return _ORDERS[sign](numbers.to_numpy(), float(value))
        design = Design(date_column=name, date_order=design.date_order)
    if not (bound := typed_date(value, design.date_order, "--where")):
        raise LexshiftError(f"--where {condition!r} needs a number or a date after {sign}.")
    first, last = bound
    spans = {
        "<": (EARLIEST, first - 1),
        "<=": (EARLIEST, last),
        ">": (last + 1, LATEST),
        ">=": (first, LATEST),
    }
    return (assign_periods(documents, [spans.get(sign, bound)], design)[0] == 0) == (sign != "!=")


def listed_values(cells: pl.Series, given: str | Sequence[str], option: str) -> list[str]:
    """Values given with commas between them. Each must occur, so that a typing error is caught."""
    known = cells.drop_nulls().unique().sort().to_list()
    if isinstance(given, str):
        given = [given] if comparable(pl.Series([given]))[0] in known else given.split(",")
    values = comparable(pl.Series([str(value) for value in given])).to_list()
    for value in values:
        if value not in known:
            raise LexshiftError(
                f"{option}: no document has {cells.name} {value!r}. There are: {some(known)}."
            )
    return values
