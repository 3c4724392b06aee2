"""A word's best case for a lost sense and for a gained one: its evidence, date, share and label."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import polars as pl
from scipy.special import expit, log_ndtr, logit, ndtri_exp, xlogy

from lexshift.senses.detection import Detected, detect
from lexshift.senses.shares import sense_shares
from lexshift.stats.sides import later_side

FEWEST_USES = 20  # on each side, and
_FEWEST_WITNESSES = 5  # with fewer, no deal of them is rare enough to be a discovery
_FEWEST_MEMBERS, _SMALLEST = 5, 0.01  # uses and share, beyond the other side's, to be a sense
_WORTH_DESCRIBING = 2.3  # a normal score; above p = 0.01, a sense is no discovery in any company
_MISASSIGNED = 0.3  # log odds by which the true share is uncertain, however many the uses

# A row for each sense. Those from `cut` on are empty for one that is not worth describing.
SCHEMA: dict[str, Any] = {
    "trend": pl.String,  # lost or gained
    **dict.fromkeys(Detected._fields[:-1], pl.Float64),
    "cut": pl.Int64,  # the first period after it came or went, or the group that stands apart
    **dict.fromkeys(("share_old", "share_new", "low", "high"), pl.Float64),
    "phrase": pl.String,
    "direction": pl.List(pl.Float32),  # a use belongs if its product with this
    "threshold": pl.Float64,  # reaches this
}


def lost_and_gained(
    vectors: np.ndarray,
    rows: np.ndarray,
    counted: np.ndarray,
    totals: np.ndarray,
    leans: Mapping[int, np.ndarray],
    label: Callable[[np.ndarray], str],
) -> list[dict[str, Any]]:
    """Two rows of `SCHEMA`, or none for a word with too few uses.

    `rows` are the `USE` records of `vectors`, and `counted` marks those that the test counts.
    They are a sample of `totals`, the word's uses in each period. `leans` has each cut to try, with
    every use's lean. `label` names the marked uses.
    """
    tried = []
    for cut, lean in leans.items():
        later = later_side(rows["period"], cut)
        order = np.flatnonzero(counted)
        order = order[np.argsort((later[order] << 40) + rows["group"][order], kind="stable")]
        side, witnesses = later[order], rows["group"][order]
        if all(_enough(witnesses[own]) for own in (side, ~side)):
            tried.append((cut, detect(vectors[order], side, witnesses, lean[order])))
    found = []
    for gained, trend in enumerate(("lost", "gained") if tried else ()):
        cut, best = max(((each[0], each[1][gained]) for each in tried), key=lambda x: x[1].evidence)
        row: dict[str, Any] = best._asdict() | {"trend": trend, "direction": None}
        if len(tried) > 1:  # Bonferroni's correction
            row["evidence"] = -ndtri_exp(min(log_ndtr(-best.evidence) + np.log(len(tried)), -0.7))
        own = counted & (later_side(rows["period"], cut) == gained)
        large = best.excess >= max(_SMALLEST, _FEWEST_MEMBERS / np.count_nonzero(own))
        if large and row["evidence"] > _WORTH_DESCRIBING:
            scores = vectors @ best.direction
            # Midway between two uses, so that rounding moves neither.
            ranked = np.sort(scores[own])[::-1]
            last = min(round(best.share * len(ranked)), len(ranked) - 1)
            threshold = ranked[last - 1 : last + 1].mean()
            members = scores >= threshold
            row |= _shares(members, rows, totals, bool(gained), cut)
            row |= {"direction": best.direction.tolist(), "threshold": threshold}
            row["phrase"] = label(members)
        found.append(row)
    return found


def sense_frame(rows: list[dict[str, Any]]) -> pl.DataFrame:
    """Such rows, each with its word's `id`."""
    return pl.DataFrame(rows, {"id": pl.Int32, **SCHEMA})


def _enough(witnesses: np.ndarray) -> bool:
    """The witnesses of one side's uses, in order."""
    count = int(np.count_nonzero(witnesses[1:] != witnesses[:-1])) + 1
    return len(witnesses) >= FEWEST_USES and count >= _FEWEST_WITNESSES


def _shares(
    members: np.ndarray, rows: np.ndarray, totals: np.ndarray, gained: bool, cut: int
) -> dict[str, Any]:
    """Across the sense's cut, sought anew in time. The interval is of the side that has it."""
    some, uses = (np.bincount(rows["period"], each, len(totals)) for each in (members, None))
    cut = step(some, uses, gained) if len(totals) > 2 and cut > 0 else cut
    later = later_side(np.arange(len(totals)), cut)
    old, new = (
        np.average((some / np.maximum(uses, 1))[side], weights=totals[side])
        for side in (~later, later)
    )
    own = later[rows["period"]] == gained
    _, *sampled = sense_shares(members[own], np.zeros(own.sum(), int), rows["group"][own], (1, 2))
    share, *bounds = logit(np.clip(np.array(sampled)[:, 0, 1], 1e-6, 1 - 1e-6))
    margins = np.array([-1, 1]) * np.hypot(np.array(bounds) - share, _MISASSIGNED)
    low, high = expit(logit(np.clip(new if gained else old, 1e-6, 1 - 1e-6)) + margins)
    high = max(high, new if gained else old)
    return {"cut": cut, "share_old": old, "share_new": new, "low": low, "high": high}


def step(members: np.ndarray, uses: np.ndarray, rising: bool | None = None) -> int:
    """The first period after the likeliest step in a share: `members` of `uses`, by period."""
    (some, of), (later, of_later) = (
        [np.cumsum(each[::way])[:-1][::way] for each in (members, uses)] for way in (1, -1)
    )
    with np.errstate(divide="ignore", invalid="ignore"):
        before, after = some / of, later / of_later
        fit = xlogy(some, before) + xlogy(of - some, 1 - before)
        fit += xlogy(later, after) + xlogy(of_later - later, 1 - after)
    allowed = (of > 0) & (of_later > 0)
    if rising is not None:
        fit[(after > before) != rising] -= uses.sum()  # A step the wrong way is the last resort.
    return int(np.where(allowed, fit, -np.inf).argmax()) + 1
