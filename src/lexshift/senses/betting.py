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
    Neighbours,
    binned,
    likeness,
    likeness_of_neighbours,
    rank_weights,
    standardise,
)
from lexshift.stats import saddlepoint

FOLDS = (
    6  # with fewer, too little is known in time; twice as many find a few more, in twice the time
)
_ATYPICALITY = 0.6  # its weight in a use's score, beside 1 for likeness to the sense
_BY_NEIGHBOURS = (
    0.7  # the weight of the very same neighbours in that likeness, beside 1 for vectors
)
_WANDERING = 0.3  # the weight that atypical uses keep, so that a false start can be left
_TEACHING = 4  # times as many uses define the sense as are bet on, because a mean forgives strays


@kernel(scoring, fastmath=True)
def teachers(scores: np.ndarray, start: np.ndarray, surprise: np.ndarray) -> np.ndarray:
    """The weights of the uses that define the sense: above 0 on its side, and below on the other.

    `start` weighs the uses where the search began. `surprise` has the sign of each use's side, and
    is 0 where that is not yet known.
    """
    bins, weights = binned(scores), np.empty(len(scores), float32)
    leading = rank_weights(bins, min(_TEACHING * np.sqrt(len(scores)), len(scores) / 3))
    for use in range(len(weights)):
        weights[use] = (leading[bins[use]] + float32(_WANDERING) * start[use]) * surprise[use]
    return weights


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
) -> tuple[float, float, np.ndarray]:
    """Normal scores against chance and against `expected`, and each use's last score.

    `own` is 1 on the sense's side, and `expected` each use's chance of that in any word's place.
    """
    count, witnesses = len(own), len(firsts) - 1
    stakes, own_stakes, sides, masses = np.zeros((4, witnesses))
    scores, known = atypical.copy(), np.zeros(count, float32)
    tilt = expected - expected.sum() / count
    for turn in range(FOLDS):
        if turn:
            taught = teachers(scores, start, known)
            scores, beside = (
                likeness(centred, taught, firsts)[0],
                likeness_of_neighbours(near, taught),
            )
            for use in range(count):
                scores[use] += float32(_BY_NEIGHBOURS) * beside[use]
            standardise(scores)
            for use in range(count):
                scores[use] += float32(_ATYPICALITY) * atypical[use]
        # The root is a twentieth of 400 uses, and a sixtieth of 4,000: more text looks for a
        # smaller sense.
        bins = binned(scores)
        bets = rank_weights(bins, np.sqrt(count))
        even = slope = float32(0)
        for use in range(count):
            even, slope = even + bets[bins[use]], slope + bets[bins[use]] * tilt[use]
        even, slope = even / count, slope / (tilt @ tilt + 1e-9)
        worth = ((turn + 1) / FOLDS) ** 0.4  # Later folds know more.
        for witness in range(turn, witnesses, FOLDS):
            for use in range(firsts[witness], firsts[witness + 1]):
                stake = worth * weights[use] * (bets[bins[use]] - even)
                stakes[witness] += stake
                own_stakes[witness] += stake - worth * weights[use] * slope * tilt[use]
                sides[witness], masses[witness] = own[use], masses[witness] + weights[use]
                known[use] = (own[use] - expected[use]) * weights[use]
    return (
        saddlepoint.evidence(stakes, sides, masses),
        saddlepoint.evidence(own_stakes, sides, masses),
        scores,
    )
