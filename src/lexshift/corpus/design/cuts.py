"""The ways to cut documents: at dates, into equal spans of time, or by a column."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from lexshift.corpus.design.dates import EARLIEST, LATEST, Span, typed_date, year_of
from lexshift.corpus.design.dating import OUTSIDE, assign_periods
from lexshift.corpus.design.metadata import comparable
from lexshift.corpus.design.where import listed_values
from lexshift.corpus.documents import WORDS
from lexshift.errors import LexshiftError
from lexshift.notes import some
from lexshift.settings import Design

SPANS = {"year": 1, "decade": 10, "century": 100}  # columns that follow from the dates, in years


def date_spans(design: Design) -> dict[str, Span]:
    """The periods that `--split` or `--periods` ask for, by name."""
    if design.split is not None:
        if not (start := typed_date(str(design.split), design.date_order, "--split")):
            raise LexshiftError(
                f"--split is {design.split!r}. Give a year, or a date as in 1989-11-09."
            )
        return {
            f"before {design.split}": (EARLIEST, start[0] - 1),
            f"from {design.split}": (start[0], LATEST),
        }
    given: Sequence = (
        design.periods.split(",") if isinstance(design.periods, str) else design.periods or []
    )
    spans: dict[str, Span] = {}
    for period in given:
        name = (
            "..".join(map(str, period)) if isinstance(period, tuple | list) else str(period).strip()
        )
        written = name.removesuffix("-") + ".." * name.endswith("-")
        found = typed_date(written, design.date_order, "--periods")
        if not found or any(found[0] <= end for _, end in spans.values()):
            raise LexshiftError(
                f"--periods has {name!r}. Give ranges in order and without overlap, as in "
                "1810-1860,1960-2010 or 1914-07-28..1918-11-11,1939..1945."
            )
        spans[name] = found
    return spans


def even_spans(documents: pl.DataFrame, design: Design, notes: list[str]) -> dict[str, Span]:
    """Periods of equal length that start on round years. Those without a document are left out."""
    step = design.every or 1
    dates = assign_periods(documents, [(EARLIEST, LATEST)], design)[1]
    first, last = (year_of(days) // step * step for days in (dates.first, dates.last))
    placed = (first == last) & (documents[WORDS].to_numpy() > 0)
    starts = np.unique(first[placed]).tolist()
    if not starts:
        raise LexshiftError(f"No date is exact enough for --every {step}. Give a larger number.")
    if len(empty := np.setdiff1d(np.arange(starts[0], starts[-1], step), starts)):
        notes.append(f"No text falls in the periods that start in {some(list(map(str, empty)))}.")
    # A name claims no year that the corpus does not reach.
    earliest, latest = year_of(dates.first[placed].min()), year_of(dates.last[placed].max())

    def name(start: int, end: int) -> str:
        return f"{start}{' to ' if start < 0 else '-'}{end}" if start < end else str(start)

    return {
        name(max(year, earliest), min(year + step - 1, latest)): (
            year * 10000,
            (year + step) * 10000 - 1,
        )
        for year in starts
    }


def groups_in(
    written: pl.Series, wanted: str | Sequence[str] | None = None
) -> tuple[list[str], np.ndarray]:
    """The names of a column's groups, or of the `wanted` ones, and each document's number there."""
    cells = comparable(written)
    groups = (
        list(dict.fromkeys(listed_values(cells, wanted, "--groups")))
        if wanted
        else cells.drop_nulls().unique().sort().to_list()
    )
    numbers = cells.replace_strict(
        groups, range(len(groups)), default=OUTSIDE, return_dtype=pl.Int64
    ).fill_null(OUTSIDE)
    named = pl.DataFrame({"number": numbers, "name": written}).filter(numbers >= 0)
    return named.group_by("number").min().sort("number")["name"].to_list(), numbers.to_numpy()
