"""The test for any group of uses that one side has and the other all but lacks.

A small sense hardly moves a word's mean, so it is sought among the uses that are least like the
word's own. The witnesses are dealt into folds. Each fold's uses are scored by what the folds before
it showed, and only then is it asked which side the high scores are on. No witness has a say in its
own score, so under chance the sum over folds is a fair bet, however the sense was fitted.

The weights here found most senses that were planted in speeches and in novels, and are not
critical: to halve or double any of them costs a few in a hundred.
"""

import numpy as np
from numpy import float32

from lexshift.jit import kernel
from lexshift.senses import scoring
from lexshift.senses.scoring import (
    BINS,
    BY_NEIGHBOURS,
    Neighbours,
    binned,
    likeness_of_neighbours,
    products_apart,
    rank_weights,
    standardise,
)
from lexshift.stats import saddlepoint

FOLDS = 6  # with fewer, too little is known in time; twice as many find hardly more
_ATYPICALITY = 0.6  # its weight in a use's score, beside 1 for likeness to the sense
_WANDERING = 0.3  # the weight that atypical uses keep, so that a false start can be left
_TEACHING = 7  # times as many uses define the sense as are bet on, because a mean forgives strays
_LEARNING = 0.4  # stakes grow as this power of what the earlier folds have shown


@kernel(scoring, fastmath=True)
def _refined(
    scores: np.ndarray,
    centred: np.ndarray,
    near: Neighbours,
    atypical: np.ndarray,
    start: np.ndarray,
    surprise: np.ndarray,
    firsts: np.ndarray,
) -> np.ndarray:
    """Each use's likeness to those that score high on the sense's side, and not on the other.

    `start` weighs the uses where the search began. `surprise` has the sign of each use's side, and
    is 0 where that is not yet known.
    """
    count = len(scores)
    bins, taught = binned(scores), np.empty(count, float32)
    leading = rank_weights(bins, min(_TEACHING * np.sqrt(count), count / 3))
    for use in range(count):
        taught[use] = (leading[bins[use]] + float32(_WANDERING) * start[use]) * surprise[use]
    scores, beside = products_apart(centred, taught, firsts), likeness_of_neighbours(near, taught)
    standardise(scores)
    for use in range(count):
        scores[use] += float32(BY_NEIGHBOURS) * beside[use]
    standardise(scores)
    for use in range(count):
        scores[use] += float32(_ATYPICALITY) * atypical[use]
    return scores


@kernel(scoring, saddlepoint, fastmath=True)
def bet(
    centred: np.ndarray,
    near: Neighbours,
    atypical: np.ndarray,
    start: np.ndarray,
    own: np.ndarray,
    weights: np.ndarray,
    expected: np.ndarray,
    firsts: np.ndarray,
    wide: tuple[float, float],
) -> tuple[float, float, np.ndarray]:
    """Normal scores against chance and against `expected`, and each use's last score.

    `own` is 1 on the sense's side, and `expected` each use's chance of that in any word's place.
    Beside the bet on a few uses there is a `wide` one: its share of the uses, and its stake.
    """
    count, witnesses = len(own), len(firsts) - 1
    stakes, own_stakes = np.zeros(witnesses), np.zeros(witnesses)
    sides, masses = np.zeros(witnesses), np.zeros(witnesses)
    scores, known, tilt = atypical, np.zeros(count, float32), np.empty(count, float32)
    usual, tilts = expected.sum() / count, float32(1e-9)
    for use in range(count):
        tilt[use] = expected[use] - usual
        tilts += tilt[use] * tilt[use]
    for turn in range(FOLDS):
        if turn:
            scores = _refined(scores, centred, near, atypical, start, known, firsts)
        # The root is a twentieth of 400 uses, and a sixtieth of 4,000: more text looks for a
        # smaller sense.
        bins = binned(scores)
        bets, large = rank_weights(bins, np.sqrt(count)), rank_weights(bins, wide[0] * count)
        for number in range(BINS):
            bets[number] += wide[1] * large[number]
        even = slope = float32(0)
        for use in range(count):
            even, slope = even + bets[bins[use]], slope + bets[bins[use]] * tilt[use]
        even, slope = even / count, slope / tilts
        worth = ((turn + 1) / FOLDS) ** _LEARNING
        for witness in range(turn, witnesses, FOLDS):
            for use in range(firsts[witness], firsts[witness + 1]):
                stake = worth * weights[use] * (bets[bins[use]] - even)
                stakes[witness] += stake
                own_stakes[witness] += stake - worth * weights[use] * slope * tilt[use]
                sides[witness], masses[witness] = own[use], masses[witness] + weights[use]
                known[use] = (own[use] - expected[use]) * weights[use]
    evidence = saddlepoint.evidence(stakes, sides, masses)
    if evidence > 1:  # Otherwise there is no sense to describe well.
        scores = _refined(scores, centred, near, atypical, start, known, firsts)
    return evidence, saddlepoint.evidence(own_stakes, sides, masses), scores
