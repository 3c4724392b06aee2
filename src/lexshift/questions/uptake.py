"""Which group took up a sense first.

A sense's mark is halfway between its shares before and after its rise in the whole corpus. A group
took it up in the year from which a rising curve, fitted to the group's shares, stays above that.
"""

from typing import Any

import numpy as np
import polars as pl

from lexshift.corpus.design.selection import Selection
from lexshift.corpus.documents import YEAR
from lexshift.notes import some
from lexshift.questions.findings import SIGNIFICANT, quoted, table
from lexshift.senses.gain_and_loss import step
from lexshift.senses.shares import sense_shares

_FOLD = 2  # times its earlier share; a sense that rose by less was there all along
_FEWEST = 5  # clusters in a group; resampling fewer shows too little of their variety
_DRAWS, _BUNDLES = 400, 200  # of the bootstrap; more clusters than that are drawn in bundles
_COLUMNS: dict[str, Any] = dict.fromkeys(("sense", "group"), pl.String) | {"mark": pl.Float64}
_COLUMNS |= dict.fromkeys(("year", "low", "high", "since", "uses"), pl.Int64)
_COLUMNS |= {"chance_first": pl.Float64}


def uptake(
    selection: Selection, documents: np.ndarray, senses: np.ndarray, names: list[str]
) -> pl.DataFrame:
    """From each use's document and sense: a row for each group, and each sense that rose.

    `year` is null for a group that never reached the mark, as is `high` if it may never have.
    `since` is the year of the group's first use of the word.
    """
    years = selection.documents[YEAR].to_numpy()[documents].astype(float)
    kept, rows = selection.chosen[documents] & np.isfinite(years), []
    calendar, times = np.unique(years[kept], return_inverse=True)
    if not selection.groups or len(calendar) < 2:
        return table([], **_COLUMNS)
    groups, clusters = (a[documents[kept]] for a in (selection.groups.numbers, selection.clusters))
    dates = [*map(int, calendar), None]
    for number, name in enumerate(names):
        members = senses[kept] == number
        if (mark := _mark(members, times, clusters)) is None:
            continue
        random, found = np.random.default_rng(0), {}
        for group in np.unique(groups).tolist():
            own = groups == group
            labels, bundles = np.unique(clusters[own], return_inverse=True)
            if len(labels) >= _FEWEST:
                found[group] = _onsets(
                    members[own] - mark, times[own], bundles, len(calendar), random
                )
        for group, (onset, *draws) in found.items():
            others = [each[1:] for other, each in found.items() if other != group]
            low, high = np.quantile(draws, [0.025, 0.975], method="nearest")
            rows.append(
                {"sense": name, "group": selection.groups.names[group], "mark": mark}
                | {"year": dates[onset], "low": dates[low], "high": dates[high]}
                | {"since": dates[times[groups == group].min()]}
                | {"uses": int(np.sum(members & (groups == group)))}
                | {"chance_first": np.mean(draws < np.min(others, axis=0)) if others else None}
            )
    ordered = pl.col("sense").cast(pl.Enum(list(dict.fromkeys(names))))
    return table(rows, **_COLUMNS).sort(ordered, "year", nulls_last=True, maintain_order=True)


def _mark(members: np.ndarray, times: np.ndarray, clusters: np.ndarray) -> float | None:
    """None unless the sense clearly rose."""
    later = times >= step(np.bincount(times, members), np.bincount(times), rising=True)
    _, share, low, high = (each[:, 1] for each in sense_shares(members, later, clusters, (2, 2)))
    return float(share.mean()) if share[1] >= _FOLD * share[0] and low[1] > high[0] else None


def _onsets(
    excess: np.ndarray,
    times: np.ndarray,
    clusters: np.ndarray,
    count: int,
    random: np.random.Generator,
) -> np.ndarray:
    """The time of uptake, or `count` for never: first as it is, and then in each draw.

    An isotonic regression passes the mark where the running sum of the excess over it is least.
    """
    sums = np.bincount(clusters % _BUNDLES * count + times, excess, _BUNDLES * count)
    weights = np.vstack([np.ones(_BUNDLES), random.exponential(size=(_DRAWS, _BUNDLES))])
    running = np.pad(np.cumsum(weights @ sums.reshape(-1, count), axis=1), ((0, 0), (1, 0)))
    return count - running[:, ::-1].argmin(axis=1)  # Of equals, the last: no use is no uptake.


def who_was_first(found: pl.DataFrame) -> list[str]:
    """A sentence for each sense of `uptake`'s table that some group took up."""
    said = []
    for rows in found.drop_nulls("year").partition_by("sense"):
        first, *rest = rows.to_dicts()
        sense = f"{quoted(first['sense'])} reached {first['mark']:.0%} of the uses"
        then = some([f"{row['group']} ({row['year']})" for row in rest], 5)
        when = f"{'by' if first['year'] == first['since'] else 'in'} {first['year']}"
        if not rest:
            said.append(f"{sense} only in {first['group']}, {when}.")
        elif first["chance_first"] >= 1 - SIGNIFICANT:
            said.append(f"{sense} first in {first['group']}, {when}; then in {then}.")
        else:
            said.append(
                f"{sense} in {first['group']} ({first['year']}), {then}. None was clearly first."
            )
    return said
