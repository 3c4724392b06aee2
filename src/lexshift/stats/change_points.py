"""A word over many periods or groups: the cut that divides its uses most, and each one's distance.

As in `two_sample`, the arrays are `sums[word, period, bundle, axis]` and their `weights`.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, chdtri, log_ndtr, ndtri_exp

from lexshift.stats.sides import group_cuts, later_side
from lexshift.stats.two_sample import STATISTICS, two_sample

_FEWEST_BUNDLES = 3  # on a side; a jackknife needs so many
_DEGREES = 40  # about as many independent axes as the noise of use vectors has
_PAIRS = 128  # of periods that are compared at once, in about 10 MB
_PAIRED = 0.8  # Two groups stand apart together only if that fits clearly better than one alone.
_Sides = Callable[
    [np.ndarray], tuple[np.ndarray, np.ndarray]
]  # [word, period] -> [word, cut] twice


class ChangePoints(NamedTuple):
    """Each array has a row for each word."""

    cut: np.ndarray  # as `sides` describes it, or 0 where no cut leaves enough uses
    tried: np.ndarray  # the cuts that it was chosen among
    independent: np.ndarray  # what those amount to, since neighbouring cuts share most uses
    start: np.ndarray  # the first period with enough uses; -1 among groups
    path: np.ndarray  # [word, period, statistic] against that period; a group against the rest


def change_points(
    sums: np.ndarray, weights: np.ndarray, counts: np.ndarray, fewest: int
) -> ChangePoints:
    """`counts` is [word, period]. A cut must leave `fewest` uses on each side."""
    filled = (weights > 0).sum(axis=2)
    allowed = _allowed(counts, filled, fewest, _sides) & (counts[:, 1:] > 0)
    best = np.where(allowed, _contrast(sums, weights, _sides), -np.inf).argmax(axis=1)
    cut = np.where(allowed.any(axis=1), best + 1, 0)

    start = ((counts >= fewest) & (filled >= _FEWEST_BUNDLES)).argmax(axis=1)
    # Most words are too rare in most periods to have a distance there.
    path = np.full((*counts.shape, len(STATISTICS)), np.nan)
    wanted = np.argwhere((filled >= 2) & (np.arange(counts.shape[1]) > start[:, None]))
    for first in range(0, len(wanted), _PAIRS):
        word, period = wanted[first : first + _PAIRS].T
        pairs = word[:, None], np.stack([start[word], period], axis=1)
        path[word, period] = two_sample(sums[pairs], weights[pairs], test=False)
    tried = np.maximum(allowed.sum(axis=1), 1)
    return ChangePoints(cut, tried, _independent(weights, allowed), start, path)


def divisions(
    sums: np.ndarray, weights: np.ndarray, counts: np.ndarray, fewest: int
) -> ChangePoints:
    """The same for groups, which have no order: one or two of them are set against the rest."""
    groups, cuts = np.arange(counts.shape[1]), np.array(group_cuts(counts.shape[1]))
    members, filled = later_side(groups, cuts[:, None]), (weights > 0).sum(axis=2)

    def sides(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        first, second = (np.einsum("cg,wg...->wc...", m * 1.0, values) for m in (~members, members))
        return first, second

    # A group with hardly any uses would ride along with any other.
    allowed = _allowed(counts, filled, fewest, sides) & ~((filled < _FEWEST_BUNDLES) @ members.T)
    contrast = _contrast(sums, weights, sides)
    contrast -= (1 - _PAIRED) * np.abs(contrast) * (members.sum(axis=1) > 1)
    cut = np.where(
        allowed.any(axis=1), cuts[np.where(allowed, contrast, -np.inf).argmax(axis=1)], 0
    )

    path = np.full((*counts.shape, len(STATISTICS)), np.nan)
    wanted, totals = np.argwhere(filled >= 2), (sums.sum(axis=1), weights.sum(axis=1, dtype=float))
    for first in range(0, len(wanted), _PAIRS):
        word, group = wanted[first : first + _PAIRS].T
        paired_sums, paired_weights = (
            np.stack([(total[word] - own[word, group]).astype(own.dtype), own[word, group]], axis=1)
            for total, own in zip(totals, (sums, weights), strict=True)
        )
        path[word, group] = two_sample(paired_sums, paired_weights, test=False)
    tried = np.maximum(allowed.sum(axis=1), 1)
    return ChangePoints(cut, tried, tried * 1.0, np.full(len(cut), -1), path)


def _allowed(counts: np.ndarray, filled: np.ndarray, fewest: int, sides: _Sides) -> np.ndarray:
    return (np.minimum(*sides(counts)) >= fewest) & (np.minimum(*sides(filled)) >= _FEWEST_BUNDLES)


def after_selection(statistics: np.ndarray, points: ChangePoints) -> np.ndarray:
    """`STATISTICS` across each word's cut, allowing for its being the best of several.

    The evidence gets Bonferroni's correction. The distance, in units of its noise, is read as the
    largest of so many independent scores, and becomes the one score of the same chance. A
    clear change loses next to nothing by that. The interval reaches down from the corrected
    distance and up from the plain one.
    """
    evidence, distance, low, high, noise = statistics.T
    log_p = log_ndtr(-evidence) + np.log(points.tried)
    evidence = -ndtri_exp(np.minimum(log_p, log_ndtr(4)))
    score = np.clip(distance / noise, -4, 100)  # Beyond these, the chances round to 0 and 1.
    # With no change, the score is a standardised chi-square.
    above = chdtrc(_DEGREES, _DEGREES + score * np.sqrt(2 * _DEGREES)).clip(max=1 - 1e-12)
    single = chdtri(_DEGREES, -np.expm1(points.independent * np.log1p(-above)))
    excess = (score - (single - _DEGREES) / np.sqrt(2 * _DEGREES)).clip(0) * noise
    return np.column_stack([evidence, distance - excess, low - excess, high, noise])


def _independent(weights: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    """One for the first cut, and for each next one the share of a right angle between the two.

    With no change, two cuts' statistics correlate as the ratio of their odds, before over after.
    """
    before, after = _sides(weights.sum(axis=2))
    odds = np.where(allowed, before / np.maximum(after, 1e-9), 0)
    last = np.maximum.accumulate(odds, axis=1)[:, :-1]
    following = allowed[:, 1:] & (last > 0)
    correlation = np.divide(last, odds[:, 1:], out=np.ones(last.shape), where=following)
    return 1 + np.arccos(np.minimum(correlation, 1)).sum(axis=1) / (np.pi / 2)


def _sides(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sums over the periods before each cut, and over those after it."""
    before = np.cumsum(values, axis=1, dtype=np.float64)
    return before[:, :-1], before[:, -1:] - before[:, :-1]


def _contrast(sums: np.ndarray, weights: np.ndarray, sides: _Sides) -> np.ndarray:
    """For each cut, the sum of squares between its sides, less what noise would give."""
    totals = weights.sum(axis=2)
    mean = sums.sum(axis=(1, 2)) / np.maximum(totals.sum(axis=1), 1e-9)[:, None]
    residuals = sums - weights[..., None] * mean[:, None, None]
    before, after = (np.maximum(side, 1e-9) for side in sides(totals))
    early, late = sides(np.einsum("wpbk,wpbk->wp", residuals, residuals))
    gap = (sides(residuals.sum(axis=2))[0] ** 2).sum(axis=2) * (1 / before + 1 / after) ** 2
    return (gap - early / before**2 - late / after**2) / (1 / before + 1 / after)
