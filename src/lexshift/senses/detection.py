"""The test for a sense that one side of a comparison has, and the other all but lacks.

A small sense hardly moves a word's mean, so it is sought among the uses that are least like the
word's own. The witnesses are dealt into folds. Each fold's uses are scored by what the folds before
it showed, and only then is it asked which side the high scores are on. No witness has a say in its
own score, so under chance the sum over folds is a fair bet however the sense was learnt.
"""

from typing import NamedTuple

import numpy as np
from numpy import float32

from lexshift.jit import kernel

_FOLDS = 6  # with fewer, too little is learnt in time; more found no more planted senses
_STEPS = 2  # of refining the sense on all the uses; more change little
_ATYPICAL = 0.3  # the share of the uses, least like the word's mean, where the search starts
_ATYPICALITY = 0.8  # its weight in a use's score, beside 1 for likeness to the sense
_WANDERING = 0.3  # the weight that those uses keep, so that a false start can be left
_LEARNT = 3  # times as many uses teach the sense as are bet on, because a mean forgives strays
_CORRELATION = 0.1  # between two uses of one witness, so none weighs more than ten uses
_FOLD = 2.5  # times likelier on its side, for a use to belong; this recovers planted shares best
_BINS = 512  # of scores, in place of sorting them


class Detected(NamedTuple):
    """The group of uses that most sets one side apart, whether or not that is beyond chance."""

    evidence: float  # a normal score against chance
    own_evidence: float  # the same, beyond the way in which all words' contexts differ
    share: float  # of its side's uses
    other_share: float  # of the other side's
    excess: float  # its share, less `_FOLD` times the other
    distance: float  # from the other side's uses, on the scale of a word's `distance`
    uses: float  # on its side, counting those of one witness as fewer
    separation: float  # how far an unrelated word's uses would lie, in deviations of these
    direction: np.ndarray  # [axis]; its uses have the highest products with this


def detect(
    vectors: np.ndarray, side: np.ndarray, witnesses: np.ndarray, lean: np.ndarray
) -> tuple[Detected, Detected]:
    """The sense that the later side lost, and the one that it gained.

    `vectors` is [use, axis], each of length 1. `side` is true for the later uses. The uses are in
    order of side and then of `witnesses`. `lean` is each use's log odds of being later, by what
    its context says for any word.
    """
    fresh = np.ones(len(side), bool)
    fresh[1:] = (witnesses[1:] != witnesses[:-1]) | (side[1:] != side[:-1])
    firsts, mean = np.append(np.flatnonzero(fresh), len(side)), vectors.mean(axis=0)
    centred = vectors - mean
    lost, gained = (
        Detected(*_detect(centred, mean, own.astype(float32), firsts, its_lean))
        for own, its_lean in ((~side, -lean), (side, lean))
    )
    return lost, gained


@kernel(fastmath=True)
def _detect(
    centred: np.ndarray, mean: np.ndarray, own: np.ndarray, firsts: np.ndarray, lean: np.ndarray
) -> tuple:
    """`own` is 1 on the sense's side. Witness w has the uses from `firsts[w]` to the next."""
    count, sizes = len(own), np.diff(firsts)
    witness = np.repeat(np.arange(len(sizes)), sizes)
    weights = (1 / (1 + _CORRELATION * (sizes[witness] - 1))).astype(float32)
    expected = _expected(own, weights, lean)
    surprise, tilt = (own - expected) * weights, expected - expected.mean()
    atypical = _atypicality(centred, mean)[0]
    scores, start = atypical, _leading(atypical, _ATYPICAL * count)
    stakes, known = np.zeros((2, len(sizes))), np.zeros(count, float32)
    for turn in range(_FOLDS):
        if turn:
            scores = _refined(centred, firsts, scores, start, known)[0] + atypical
        # The root is a twentieth of 400 uses, and a sixtieth of 4,000: more text looks for a
        # smaller sense.
        bets = _leading(scores, np.sqrt(count))
        even, slope = bets.mean(), (bets @ tilt) / (tilt @ tilt + 1e-9)
        for use in range(count):
            if witness[use] % _FOLDS == turn:
                stake = weights[use] * np.sqrt((turn + 1) / _FOLDS)  # Later folds know more.
                stakes[0, witness[use]] += stake * (bets[use] - even)
                stakes[1, witness[use]] += stake * (bets[use] - even - slope * tilt[use])
                known[use] = surprise[use]
    sides, masses = own[firsts[:-1]], sizes * weights[firsts[:-1]]

    # The test is over, so the sense is described from all the uses.
    ours = own * weights
    others = weights - ours
    usual, usual_square = _mean_and_square(centred, mean, others, firsts)
    atypical, away = _atypicality(centred, usual)
    for _ in range(_STEPS):
        alike, towards = _refined(centred, firsts, scores, start, surprise)
        scores = alike + atypical
    members, share, other_share, excess = _extent(scores, ours, others)
    sense, sense_square = _mean_and_square(centred, mean, members * weights, firsts)
    return (
        _evidence(stakes[0], sides, masses),
        _evidence(stakes[1], sides, masses),
        share,
        other_share,
        excess,
        1 - 2 * (sense @ usual) / (abs(sense_square) + abs(usual_square) + 1e-9),
        ours.sum(),
        usual_square * np.sqrt((away @ away) / (usual @ usual + 1e-12)) / _ATYPICALITY,
        towards + away,
    )


@kernel(fastmath=True)
def _expected(own: np.ndarray, weights: np.ndarray, lean: np.ndarray) -> np.ndarray:
    """Each use's chance of being on the sense's side, from its lean and the sides' sizes."""
    share = (weights * own).sum() / weights.sum()
    odds = np.exp(lean - lean.mean()) * float32(share / (1 - share))
    for _ in range(4):  # Newton's method, until the chances add up to the side's size
        chances = odds / (float32(1) + odds)
        step = (weights * (own - chances)).sum() / (weights * chances * (1 - chances)).sum()
        odds *= float32(np.exp(max(min(step, 1), -1)))
    return odds / (float32(1) + odds)


@kernel(fastmath=True)
def _standardised(scores: np.ndarray, direction: np.ndarray, deviation: float) -> None:
    """Scale scores, and the direction that gives them, to this standard deviation."""
    scale = float32(deviation / (scores.std() + 1e-9))
    scores *= scale
    direction *= scale


@kernel(fastmath=True)
def _atypicality(centred: np.ndarray, usual: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How unlike the usual use each use is, and the direction that gives that."""
    away = -usual
    scores = centred @ away
    _standardised(scores, away, _ATYPICALITY)
    return scores, away


@kernel(fastmath=True)
def _refined(
    centred: np.ndarray,
    firsts: np.ndarray,
    scores: np.ndarray,
    start: np.ndarray,
    surprise: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Each use's likeness to those of the leading uses that are on the sense's side.

    `start` weighs the uses where the search began. `surprise` is 0 for uses whose side is not yet
    known, and otherwise above 0 on the sense's side and below it on the other.
    """
    weights = _leading(scores, min(_LEARNT * np.sqrt(len(scores)), len(scores) / 3))
    for use in range(len(weights)):
        weights[use] = (weights[use] + _WANDERING * start[use]) * surprise[use]
    alike, towards = _likeness(centred, weights, firsts)
    _standardised(alike, towards, 1.0)
    return alike, towards


@kernel(fastmath=True)
def _binned(scores: np.ndarray) -> np.ndarray:
    """Bin 0 has the highest scores."""
    top = scores.max()
    return ((top - scores) * float32((_BINS - 1) / (top - scores.min() + 1e-9))).astype(np.int32)


@kernel(fastmath=True)
def _leading(scores: np.ndarray, size: float) -> np.ndarray:
    """Weights that fall from 1 to a half at rank `size`, and are 0 from four times that."""
    bins, weights, above = _binned(scores), np.zeros(_BINS, float32), 0.0
    for number in bins:
        weights[number] += 1
    for number in range(_BINS):
        rank = (above + weights[number] / 2) / size
        above += weights[number]
        weights[number] = 1 / (1 + rank * rank) if rank < 4 else 0
    return weights[bins]


@kernel(fastmath=True)
def _likeness(
    vectors: np.ndarray, weights: np.ndarray, firsts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each use's product with the weighted sum of other witnesses' uses; and the whole sum."""
    axes = vectors.shape[1]
    total, rest = np.zeros(axes, float32), np.empty(axes, float32)
    for use in range(len(vectors)):
        if weights[use] != 0:
            for k in range(axes):
                total[k] += weights[use] * vectors[use, k]
    products = np.empty(len(vectors), float32)
    for witness in range(len(firsts) - 1):
        for k in range(axes):
            rest[k] = total[k]
        for use in range(firsts[witness], firsts[witness + 1]):
            if weights[use] != 0:
                for k in range(axes):
                    rest[k] -= weights[use] * vectors[use, k]
        for use in range(firsts[witness], firsts[witness + 1]):
            product = float32(0)
            for k in range(axes):
                product += rest[k] * vectors[use, k]
            products[use] = product
    return products, total


@kernel(fastmath=True)
def _evidence(stakes: np.ndarray, sides: np.ndarray, masses: np.ndarray) -> float:
    """A normal score for the sum of the stakes of the witnesses on the sense's side."""
    stakes = stakes - masses * stakes.sum() / masses.sum()
    stakes /= np.sqrt((stakes * stakes).sum()) + 1e-12
    won = (stakes * sides).sum()
    # A side that is sampled more densely has larger stakes for each witness. So its chance is
    # taken by witnesses and by uses, and the less favourable stands.
    by_uses = (masses * sides).sum() / masses.sum()
    return min(_tail(stakes, won, sides.mean()), _tail(stakes, won, by_uses))


@kernel(fastmath=True)
def _tail(stakes: np.ndarray, won: float, chance: float) -> float:
    """How rarely so much is won, if each stake is won with this chance, as a normal score.

    The stakes add up to 0, and their squares to 1. A few are large, so the tail is far from
    normal, and comes from Barndorff-Nielsen's saddlepoint approximation.
    """
    deviation = np.sqrt(chance * (1 - chance))
    if won < deviation:  # The approximation is unstable near the mean, where it matters least.
        return won / deviation
    tilt, variance = 0.0, 1.0
    for _ in range(30):
        odds = chance * np.exp(tilt * stakes)
        chances = odds / (1 - chance + odds)
        variance = (stakes * stakes * chances * (1 - chances)).sum() + 1e-12
        step = (won - (stakes * chances).sum()) / variance
        tilt += max(min(step, 8), -8)
        if abs(step) < 0.02:
            break
    rate = tilt * won - np.log(1 - chance + chance * np.exp(tilt * stakes)).sum()
    root = np.sqrt(max(2 * rate, 1e-9))
    # Where all is won the saddlepoint runs off, and the root alone is a bound.
    return root + min(max(np.log(abs(tilt) * np.sqrt(variance) / root + 1e-9), -1), 0) / root


@kernel(fastmath=True)
def _extent(scores: np.ndarray, ours: np.ndarray, others: np.ndarray) -> tuple:
    """Each use's membership, the sense's share of each side, and its excess.

    The sense ends where its excess is greatest. Many cuts come close to that, so they are
    averaged by how close they come.
    """
    bins = _binned(scores)
    counts = np.bincount(bins, minlength=_BINS)
    shares = np.cumsum(np.bincount(bins, ours, _BINS)) / ours.sum()
    other_shares = np.cumsum(np.bincount(bins, others, _BINS)) / others.sum()
    excess = shares - _FOLD * other_shares
    half_error = np.sqrt(max(excess.max(), 1 / ours.sum()) / ours.sum()) / 2
    merit = np.exp((excess - excess.max()) / half_error) * counts
    merit /= merit.sum()
    members = (1 - np.cumsum(merit) + merit).astype(float32)[bins]
    members *= members > 0.01
    return members, (merit * shares).sum(), (merit * other_shares).sum(), max(excess.max(), 0)


@kernel(fastmath=True)
def _mean_and_square(
    centred: np.ndarray, mean: np.ndarray, weights: np.ndarray, firsts: np.ndarray
) -> tuple[np.ndarray, float]:
    """The weighted mean of the uses, and its squared length from different witnesses alone."""
    total, own = np.zeros(len(mean), float32), np.empty(len(mean), float32)
    squares = own_pairs = float32(0)
    for witness in range(len(firsts) - 1):
        mass = weights[firsts[witness] : firsts[witness + 1]].sum()
        if mass > 0:
            square = float32(0)
            for k in range(len(mean)):
                own[k] = mass * mean[k]
            for use in range(firsts[witness], firsts[witness + 1]):
                for k in range(len(mean)):
                    own[k] += weights[use] * centred[use, k]
            for k in range(len(mean)):
                total[k] += own[k]
                square += own[k] * own[k]
            squares, own_pairs = squares + square, own_pairs + mass * mass
    mass = weights.sum()
    return total / mass, ((total * total).sum() - squares) / (mass * mass - own_pairs + 1e-6)
