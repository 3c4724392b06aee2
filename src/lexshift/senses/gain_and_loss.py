"""A word's best case for a lost sense and for a gained one: its evidence, date, share and label."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from scipy.special import expit, logit, xlogy

from lexshift.senses.background import Background
from lexshift.senses.detection import Contrast, Detected, corrected
from lexshift.senses.rules import RULE_SCHEMA
from lexshift.senses.shares import sense_shares
from lexshift.senses.thresholds import OWN_EVIDENCE, WORTH_DESCRIBING
from lexshift.stats.sides import later_side

FEWEST_USES = 20  # on each side, and
_FEWEST_WITNESSES = 5  # with fewer, no deal of them is rare enough to be a discovery
_FEWEST_MEMBERS, _SMALLEST = 5, 0.01  # uses and share, beyond the other side's, to be a sense
_CERTAIN = 4  # a normal score; more only reflects the number of witnesses
_LARGE = 0.25  # share; a smaller group may be vague and still be a sense
_FARTHEST = 1.5  # distance; more is the noise of a small group
# A sense's edge is blurred, so its share is uncertain however many the uses: by the first log odds,
# and by the second times the other side's share over its own. 95% intervals then cover about nine
# planted senses in ten.
_MISASSIGNED, _OVERLAP = 0.45, 2.5

# A row for each sense. Those from `cut` on are empty for one that is not worth describing.
SCHEMA: dict[str, Any] = {
    "trend": pl.String,  # lost or gained
    "main": pl.Boolean,  # It is a second row for its trend, for a word that moved as a whole.
    **dict.fromkeys(("evidence", "own_evidence", "distance"), pl.Float64),  # as in `Detected`
    **dict.fromkeys(("uses", "novelty", "separation"), pl.Float64),  # as in `Side`
    **dict.fromkeys(("strength", "prominence"), pl.Float64),
    "cut": pl.Int64,  # the first period after it came or went, or the group that stands apart
    **dict.fromkeys(("share_old", "share_new", "low", "high"), pl.Float64),
    "phrase": pl.String,
    **RULE_SCHEMA,
    # For each of the rule's neighbours: `Background.growth` on the sense's side, and the sense's
    # uses there over the neighbour's.
    **dict.fromkeys(("neighbour_growth", "neighbour_part"), pl.List(pl.Float32)),
}


class _Choice(NamedTuple):
    sense: Detected
    cut: int
    worthy: bool  # of describing


def lost_and_gained(
    vectors: np.ndarray,
    around: np.ndarray,
    rows: np.ndarray,
    counted: np.ndarray,
    totals: np.ndarray,
    cuts: Mapping[int, tuple[Background, np.ndarray]],
    label: Callable[[np.ndarray], str],
) -> list[dict[str, Any]]:
    """A row of `SCHEMA` for each trend and any `main` sense, or none with too few uses.

    `rows` are the `USE` records of `vectors` and of the `windows` in `around`, and `counted` marks
    those that the test counts. They are a sample of `totals`, the word's uses in each period.
    `cuts` has each one to try, with its background and every use's lean in that. `label` names
    the marked uses.
    """
    tried = {}
    for cut, (background, lean) in cuts.items():
        later, order = later_side(rows["period"], cut), np.flatnonzero(counted)
        order = order[np.argsort((later[order] << 40) + rows["group"][order], kind="stable")]
        side, witnesses = later[order], rows["group"][order]
        if all(_enough(witnesses[own]) for own in (side, ~side)):
            sample = vectors[order], around[order], side, witnesses, lean[order]
            tried[cut] = later, Contrast(*sample, background)
    found = []
    for gained, trend in ((False, "lost"), (True, "gained")) if tried else ():
        sides = {cut: each.side(gained) for cut, (_, each) in tried.items()}
        owns = {cut: counted & (later == gained) for cut, (later, _) in tried.items()}
        small = _best([(s, cut) for cut, its in sides.items() for s in its.candidates], owns)
        main = _best([(its.main, cut) for cut, its in sides.items() if its.main], owns)
        assert small
        chosen, bar = [small], small.worthy * prominence(small.sense)
        if main and main.worthy and prominence(main.sense) > bar:
            chosen.append(main)
        for sense, cut, worthy in chosen:
            row = {name: getattr(sense, name) for name in ("evidence", "own_evidence", "distance")}
            row |= {"trend": trend, "main": sense is not small.sense, "uses": sides[cut].uses}
            row |= {"strength": strength(sense), "prominence": prominence(sense)}
            row["novelty"] = max(its.novelty for its in sides.values())
            row["separation"] = sides[cut].separation
            if worthy:
                rule = tried[cut][1].rule(sense, gained)
                scores = rule.scores(vectors, around)
                if sense.neighbour is None:
                    rule = rule._replace(threshold=_threshold(scores[owns[cut]], sense.share))
                members = scores >= rule.threshold
                row |= rule.row() | _shares(members, rows, totals, gained, cut)
                row["phrase"] = label(members)
                uses = sense.share * totals[later_side(np.arange(len(totals)), cut) == gained].sum()
                background, near = cuts[cut][0], (int(gained), rule.neighbours // 2)
                row["neighbour_growth"] = background.growth[near].tolist()
                row["neighbour_part"] = (uses / background.counts[near].clip(1)).tolist()
            found.append(row)
    return found


def _best(candidates: list[tuple[Detected, int]], owns: Mapping[int, np.ndarray]) -> _Choice | None:
    """Of senses with their cuts. `owns` marks the uses of their side at each cut that was tried."""
    choices = []
    for sense, cut in candidates:
        sense = sense._replace(evidence=corrected(sense.evidence, len(owns)))
        large = sense.excess >= max(_SMALLEST, _FEWEST_MEMBERS / np.count_nonzero(owns[cut]))
        choices.append(_Choice(sense, cut, large and sense.evidence > WORTH_DESCRIBING))

    def merit(choice: _Choice) -> tuple[bool, bool, float]:
        own = choice.worthy and choice.sense.own_evidence > OWN_EVIDENCE
        return choice.worthy, own, strength(choice.sense)

    return max(choices, key=merit, default=None)


def _threshold(scores: np.ndarray, share: float) -> float:
    """What this share of the scores reach. It is midway between two, so rounding moves neither."""
    ranked = np.sort(scores)[::-1]
    last = min(max(round(share * len(ranked)), 1), len(ranked) - 1)
    return float(ranked[last - 1 : last + 1].mean())


def strength(sense: Detected) -> float:
    """Large, far from the other uses, and sure.

    Size counts least, because a change of topic gives large groups that are near.
    """
    far, sure = min(max(sense.distance, 0), _FARTHEST), min(sense.evidence / _CERTAIN, 1)
    return sense.excess**0.5 * far**2 * sure


def prominence(sense: Detected) -> float:
    """Which of a word's senses to show.

    A large group that is vaguer than the other side's uses is only the rest, without their sense.
    """
    return strength(sense) * (min(max(sense.focus, 0), 1) if sense.share > _LARGE else 1)


def _widened(share: float, low: float, high: float, other: float) -> tuple[float, float]:
    """A tested sense's interval: that of sampling, widened for the uses that its rule mistakes."""
    odds, *bounds = logit(np.clip([share, low, high], 1e-6, 1 - 1e-6))
    blur = _MISASSIGNED + _OVERLAP * min(other / max(share, 1e-6), 1)
    low, high = expit(odds + np.array([-1, 1]) * np.hypot(np.array(bounds) - odds, blur))
    return min(low, share), max(high, share)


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
    share, low, high = np.array(sampled)[:, 0, 1]
    shift = (new if gained else old) - share  # Periods are sampled alike, whatever their sizes.
    low, high = _widened(share + shift, low + shift, high + shift, old if gained else new)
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
