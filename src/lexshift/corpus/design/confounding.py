"""Groups that differ in date. What sets them apart may be only the passing of time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from lexshift.corpus.design.dates import EARLIEST, LATEST, year_of
from lexshift.corpus.design.dating import Dates
from lexshift.corpus.documents import BLOCK, PERIOD
from lexshift.notes import DATES_DIFFER

# The spans that time may be cut into, in months.
_SPANS = {"month": 1, "quarter": 3, "year": 12, "two years": 24, "five years": 60}
_SPANS |= {"decade": 120, "twenty years": 240, "half century": 600, "century": 1200}
_SPANS |= {"five centuries": 6000}
_MOST_SPANS = 25  # finer matching would drop text, and remove little more of the drift
_PER_SPAN = 8  # documents on average; with fewer, a span would often lack a group by chance
_CHANCE = 0.005  # for each of two tests
_MATERIAL = 0.15  # the share of a group that would have to move in time to match the others


@dataclass
class Timing:
    """When each group was written."""

    strata: np.ndarray  # each document's span of time, or -1 if it has no date or spans several
    span: str  # the length of those, in words
    medians: list[str]  # each group's median year, or its month if the years are the same
    differ: bool  # by more than dealing the witnesses at random would give, and by enough to matter


def timing(documents: pl.DataFrame, dates: Dates) -> Timing | None:
    """None if most of some group has no date."""
    groups = documents[PERIOD].to_numpy()
    dated = (dates.first > EARLIEST) & (dates.last < LATEST)
    if (np.bincount(groups, dated) <= np.bincount(groups) / 2).any():
        return None
    first, last = (year_of(days) * 12 + days // 100 % 100 - 1 for days in (dates.first, dates.last))
    most = min(max(dated.sum() // _PER_SPAN, 4), _MOST_SPANS)
    shortest = np.median((last - first)[dated])
    span, months = next(
        (span, months)
        for span, months in _SPANS.items()
        if months == max(_SPANS.values())
        or (months > shortest and np.ptp(first[dated] // months) < most)
    )
    middles = (first + last) // 2
    placed = dated & (last - first < months)
    strata = np.where(placed, middles // months - middles[dated].min() // months, -1)
    medians = [int(np.median(middles[dated & (groups == g)])) for g in range(groups.max() + 1)]
    names = [str(month // 12) for month in medians]
    if len(set(names)) == 1 and months < 12:
        names = [f"{month // 12}-{month % 12 + 1:02}" for month in medians]
    witnesses = documents[BLOCK].fill_null(-pl.int_range(len(documents), eager=True)).to_numpy()
    differ = _differ(groups[placed], witnesses[placed], strata[placed])
    return Timing(strata, span, names, differ)


def _differ(groups: np.ndarray, witnesses: np.ndarray, strata: np.ndarray) -> bool:
    from scipy.special import chdtrc

    if len(np.unique(strata)) < 2 or len(np.unique(groups)) < 2:
        return False
    table = _crossed(groups, strata)
    shares = table / table.sum(axis=1, keepdims=True)
    if 1 - shares.min(axis=0).sum() < _MATERIAL:
        return False
    # Each witness counts once in each of its groups, at its middle span.
    rows = pl.DataFrame({"group": groups, "witness": witnesses, "stratum": strata})
    once = rows.group_by("group", "witness").agg(pl.col("stratum").quantile(0.5, "lower"))
    table = _crossed(once["group"].to_numpy(), once["stratum"].to_numpy())
    if table.shape[1] < 2:
        return False
    sizes, totals, count = table.sum(axis=1), table.sum(axis=0), table.sum()
    # Pearson's test sees any difference, and Kruskal and Wallis's is keener on a shift.
    expected = np.outer(sizes, totals) / count
    pearson = np.sum((table - expected) ** 2 / expected)
    ranks = np.cumsum(totals) - totals / 2 - count / 2
    shift = (count - 1) * np.sum((table @ ranks) ** 2 / sizes) / (totals @ ranks**2)
    freedom = len(sizes) - 1
    return bool(min(chdtrc(freedom * (len(totals) - 1), pearson), chdtrc(freedom, shift)) < _CHANCE)


def _crossed(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """A contingency table, without empty rows or columns."""
    rows, columns = (np.unique(each, return_inverse=True)[1] for each in (rows, columns))
    table = np.zeros((rows.max() + 1, columns.max() + 1))
    np.add.at(table, (rows, columns), 1)
    return table


def described(found: Timing, names: Sequence[str]) -> str:
    medians = [f"{median} for {name}" for median, name in zip(found.medians, names, strict=True)]
    return f"{DATES_DIFFER}: the median is {', '.join(medians[:-1])} and {medians[-1]}."
