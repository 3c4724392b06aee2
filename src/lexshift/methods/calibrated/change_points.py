"""A word over many periods: where its use turned, how surely, and its path from the start."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import log_ndtr, ndtri_exp

from lexshift.stats.two_sample import STATISTICS, two_sample
from lexshift.usages.static_vectors import bundle_up

_IN_A_PERIOD, _ON_A_SIDE = 16, 48  # bundles
_FEWEST_BUNDLES = 3
_PAIRS = 128  # of periods that are compared at once


class ChangePoints(NamedTuple):
    """Each array has a row for each word."""

    cut: np.ndarray  # the first period after the turn, or 0 where no cut leaves enough uses
    statistics: np.ndarray  # across the cut; the evidence allows for the choice among cuts
    start: np.ndarray  # the first period with enough uses
    path: np.ndarray  # [word, period, statistic] against that period, for the later ones


def follow(
    words: Sequence[tuple[np.ndarray, np.ndarray]], counts: np.ndarray, fewest: int
) -> ChangePoints:
    """Each of `words` is its use vectors and their `Uses.rows`. `counts` is [word, period]."""
    sums, weights = _bundled(words, counts.shape[1], _IN_A_PERIOD)
    filled = (weights > 0).sum(axis=2)
    allowed = (np.minimum(*_sides(counts)) >= fewest) & (counts[:, 1:] > 0)
    allowed &= np.minimum(*_sides(filled)) >= _FEWEST_BUNDLES
    best = np.where(allowed, _contrast(sums, weights), -np.inf).argmax(axis=1)
    cut = np.where(allowed.any(axis=1), best + 1, 0)

    statistics = two_sample(*_bundled(list(map(_across, words, cut)), 2, _ON_A_SIDE))
    log_p = log_ndtr(-statistics[:, 0]) + np.log(np.maximum(allowed.sum(axis=1), 1))
    statistics[:, 0] = -ndtri_exp(np.minimum(log_p, log_ndtr(4)))  # Bonferroni's correction

    start = ((counts >= fewest) & (filled >= _FEWEST_BUNDLES)).argmax(axis=1)
    # Most words are too rare in most periods to have a distance there.
    path = np.full((*counts.shape, len(STATISTICS)), np.nan)
    wanted = np.argwhere((filled >= 2) & (np.arange(counts.shape[1]) > start[:, None]))
    for first in range(0, len(wanted), _PAIRS):
        word, period = wanted[first : first + _PAIRS].T
        pairs = word[:, None], np.stack([start[word], period], axis=1)
        path[word, period] = two_sample(sums[pairs], weights[pairs], test=False)
    return ChangePoints(cut, statistics, start, path)


def _bundled(
    words: Sequence[tuple[np.ndarray, np.ndarray]], periods: int, most: int
) -> tuple[np.ndarray, np.ndarray]:
    sums = np.zeros((len(words), periods, most, words[0][0].shape[1]), np.float32)
    weights = np.zeros(sums.shape[:3], np.float32)
    for word, its_sums, its_weights in zip(words, sums, weights, strict=True):
        bundle_up(*word, its_sums, its_weights)
    return sums, weights


def _across(word: tuple[np.ndarray, np.ndarray], cut: int) -> tuple[np.ndarray, np.ndarray]:
    """The same uses in two periods, with each group's uses together on either side."""
    vectors, rows = word[0], word[1].copy()
    rows["period"] = rows["period"] >= cut
    order = np.lexsort((rows["group"], rows["period"]))
    return vectors[order], rows[order]


def _sides(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sums over the periods before each cut, and over those after it."""
    before = np.cumsum(values, axis=1, dtype=np.float64)
    return before[:, :-1], before[:, -1:] - before[:, :-1]


def _contrast(sums: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each cut, the sum of squares between its sides, less what noise would give."""
    totals = weights.sum(axis=2)
    mean = sums.sum(axis=(1, 2)) / np.maximum(totals.sum(axis=1), 1e-9)[:, None]
    residuals = sums - weights[..., None] * mean[:, None, None]
    before, after = (np.maximum(side, 1e-9) for side in _sides(totals))
    early, late = _sides(np.einsum("wpbk,wpbk->wp", residuals, residuals))
    gap = (_sides(residuals.sum(axis=2))[0] ** 2).sum(axis=2) * (1 / before + 1 / after) ** 2
    return (gap - early / before**2 - late / after**2) / (1 / before + 1 / after)
