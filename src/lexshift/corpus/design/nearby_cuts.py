"""A study's periods, with each boundary moved a little."""

import numpy as np

from lexshift.corpus.design.cuts import date_spans
from lexshift.corpus.design.dates import EARLIEST, LATEST, year_of
from lexshift.corpus.design.dating import OUTSIDE, assign_periods
from lexshift.corpus.design.periods import Periods, recut
from lexshift.corpus.documents import PERIOD, WORDS
from lexshift.settings import Design

_MOVED = 0.1  # of the words of the smaller period beside a boundary, at least
_MOST = 1 / 3  # of a period; a cut that moves more is another study
_UNITS = (10_000, 100, 1)  # a year, a month and a day, in a date written as 19891109
_SLACK = 4  # days from 28 February to 1 March, by `_days`


def nearby_cut(periods: Periods, design: Design, later: bool) -> tuple[str, Periods] | None:
    """Its name and its periods, or None if no boundary can move by so little.

    Documents change sides where two periods adjoin. Across a gap they are left out.
    """
    documents, spans = periods.documents, list(date_spans(design).values())
    dates = assign_periods(documents, [(EARLIEST, LATEST)], design)[1]
    numbers, words = documents[PERIOD].to_numpy(), documents[WORDS].to_numpy()
    sizes, moved = np.bincount(numbers, words), numbers.copy()
    name = f"{'later' if later else 'earlier'} boundaries"
    way, ends = (1, dates.last) if later else (-1, dates.first)
    for second in range(1, len(sizes)):
        giver, taker = (second, second - 1)[::way]
        adjoin = not spans or _days(spans[second][0]) - _days(spans[second - 1][1]) <= _SLACK
        rows, enough = np.flatnonzero(numbers == giver), _MOVED * min(sizes[[giver, taker]])
        for unit in _UNITS:
            times, places = np.unique(way * (ends[rows] // unit), return_inverse=True)
            passed = np.cumsum(np.bincount(places, words[rows]))
            if passed[last := np.searchsorted(passed, enough)] <= _MOST * sizes[giver]:
                moved[rows[places <= last]] = taker if adjoin else OUTSIDE
                if adjoin and len(sizes) == 2:
                    name = f"cut at {_written(way * times[last + later], unit)}"
                break
    return None if (moved == numbers).all() else (name, recut(periods, moved, design))


def _days(date: int) -> int:
    """Days since the year 0, if every month had 31."""
    return (year_of(date) * 12 + date // 100 % 100) * 31 + date % 100


def _written(time: int, unit: int) -> str:
    year, rest = divmod(time * unit, 10_000)
    return "-".join([str(year), *(f"{part:02}" for part in divmod(rest, 100) if part)])
