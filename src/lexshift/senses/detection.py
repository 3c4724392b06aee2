"""The tests for a sense that one side of a comparison has, and the other all but lacks."""

from typing import NamedTuple

import numpy as np
from numpy import float32
from scipy.special import log_ndtr, ndtri_exp

from lexshift.jit import kernel
from lexshift.senses.background import Background
from lexshift.senses.betting import bet
from lexshift.senses.collocations import best_collocation
from lexshift.senses.extent import Extent, extent, mean_and_square, novelty
from lexshift.senses.rules import Rule, neighbour_keys
from lexshift.senses.scoring import (
    BY_NEIGHBOURS,
    NEXT,
    Neighbours,
    binned,
    neighbours,
    rank_weights,
    standardise,
)
from lexshift.senses.thresholds import WORTH_DESCRIBING
from lexshift.usages.sampling import DOCUMENT_CORRELATION

# The first two found most planted senses, and are not critical.
_BY_VECTOR = 0.4  # the weight of a use's vector in its atypicality, beside 1 for its neighbours
_ATYPICAL = 0.3  # the share of the uses, least like the word, where the search starts
_BY_COLLOCATION = 0.1  # that test's part of the false discoveries; what it finds is seldom marginal
_ON_SMALL, _ON_MAIN = (0.15, 0.15), (0.4, 3.0)  # the `wide` bets, for a small sense and a main one
_EVERY_USE = 3  # as a `start`: every use then weighs about as much as one that scores high
_APART = 0.15  # the distance between the sides' means, below which no main sense can have changed
_IN_A_RULE, _SEEN = 24, 5  # neighbours, and the uses of each; rarer ones only recall the sample


class Detected(NamedTuple):
    """A group of uses that sets one side apart, whether or not that is beyond chance."""

    evidence: float  # a normal score against chance
    own_evidence: float  # the same, beyond the way in which all words' contexts differ
    share: float  # of its side's uses
    excess: float  # its share, beyond a multiple of its share of the other side
    distance: float  # from the other side's uses, on the scale of a word's `distance`
    focus: float  # how alike its uses are, over how alike the other side's are
    members: np.ndarray  # for each use, from 0 to 1
    neighbour: int | None  # if it is a collocation, the other word as `neighbour_keys` gives it


class Side(NamedTuple):
    """What the uses of one side show, beside those of the other."""

    uses: float  # counting those of one witness as fewer
    novelty: float  # the share of them that is unlike the other side's, beyond that side's own
    separation: float  # how far an unrelated word's uses would lie, in deviations of the other's
    candidates: list[Detected]
    main: Detected | None  # for a sense in so many uses that it is not atypical of the word


def corrected(evidence: float, tests: float) -> float:
    """A normal score after Bonferroni's correction. It is never below 0."""
    if tests == 1 or evidence <= 0:
        return max(evidence, 0)
    return float(-ndtri_exp(min(log_ndtr(-evidence) + np.log(tests), np.log(0.5))))


class Contrast:
    """A word's uses on the two sides of a cut, in order of side and then of `witnesses`.

    `vectors` is [use, axis], each of length 1, and is overwritten. `around` has the uses'
    `windows`. `later` marks the later side, and `lean` is each use's log odds of that for any word.
    """

    def __init__(
        self,
        vectors: np.ndarray,
        around: np.ndarray,
        later: np.ndarray,
        witnesses: np.ndarray,
        lean: np.ndarray,
        background: Background,
    ) -> None:
        count = len(later)
        fresh = np.ones(count + 1, bool)
        fresh[1:-1] = (witnesses[1:] != witnesses[:-1]) | (later[1:] != later[:-1])
        self._firsts = np.flatnonzero(fresh)
        sizes = np.diff(self._firsts)
        self._weights = np.repeat(1 / float32(1 + DOCUMENT_CORRELATION * (sizes - 1)), sizes)
        self._mean = np.full(count, 1 / count, float32) @ vectors
        self._typical = vectors @ self._mean
        vectors -= self._mean
        self._centred, self._around = vectors, around
        self._near = Neighbours(*neighbours(around, self._firsts, background.rates))
        self._later, self._growth = later.astype(float32), background.growth
        self._chances = _expected(self._later, self._weights, lean)
        by_vector = -self._typical
        standardise(by_vector)
        self._atypical = float32(_BY_VECTOR) * by_vector + self._near.strange
        standardise(self._atypical)
        bins = binned(self._atypical)
        self._start = rank_weights(bins, _ATYPICAL * count)[bins]
        self._means = [
            mean_and_square(self._centred, self._mean, side * self._weights, self._firsts)
            for side in (1 - self._later, self._later)
        ]

    def side(self, later: bool) -> Side:
        """Its candidates are for a sense that was gained if it is `later`, and otherwise lost."""
        centred, near, weights, firsts = self._centred, self._near, self._weights, self._firsts
        own, expected = (each if later else 1 - each for each in (self._later, self._chances))
        ours, others = own * weights, (1 - own) * weights
        usual = self._means[not later]

        def described(
            evidence: float, own_evidence: float, found: Extent, neighbour: int | None = None
        ) -> Detected:
            members, share, excess = found
            sense = mean_and_square(centred, self._mean, members * weights, firsts)
            shape = share, excess, _distance(sense, usual), sense[1] / (abs(usual[1]) + 1e-9)
            return Detected(evidence, own_evidence, *shape, members, neighbour)

        def sought(atypical: np.ndarray, start: np.ndarray, wide: tuple[float, float]) -> Detected:
            evidence, own_evidence, scores = bet(
                centred, near, atypical, start, own, weights, expected, firsts, wide
            )
            evidence = corrected(evidence, 1 / (1 - _BY_COLLOCATION))
            return described(evidence, own_evidence, Extent(*extent(scores, ours, others)))

        found, main = [sought(self._atypical, self._start, _ON_SMALL)], None
        if _distance(*self._means) > _APART:
            main = sought(0 * own, np.full_like(own, _EVERY_USE), _ON_MAIN)

        evidence, own_evidence, tried, gap, use = best_collocation(
            self._around, near, own, firsts, self._growth[int(later)]
        )
        if tried and (evidence := corrected(evidence, tried / _BY_COLLOCATION)) > WORTH_DESCRIBING:
            group = Extent(*extent((near.kinds[gap] == use).astype(float32), ours, others))
            neighbour = int(neighbour_keys(self._around[use : use + 1])[gap, 0])
            own_evidence = corrected(own_evidence, tried)
            found.append(described(evidence, own_evidence, group, neighbour))
        unlike, separation = novelty(centred, self._typical, ours, others, firsts)
        return Side(float(ours.sum()), unlike, separation, found, main)

    def rule(self, sense: Detected, later: bool) -> Rule:
        """Only that of a collocation has a threshold yet."""
        if sense.neighbour is not None:
            return Rule(0 * self._mean, np.array([sense.neighbour]), np.ones(1, float32), 1)
        near, own = self._near, self._later if later else 1 - self._later
        taught = sense.members * own * self._weights
        taught -= self._weights * (taught.sum() / self._weights.sum())
        direction = taught @ self._centred
        direction *= standardise(self._centred @ direction)
        kinds = near.kinds[:NEXT] + np.arange(NEXT)[:, None] * len(own)
        counts, totals = (np.bincount(kinds.ravel(), w) for w in (None, np.tile(taught, NEXT)))
        weights = totals * near.scales.ravel()[: len(totals)] * (counts >= _SEEN)
        weights *= BY_NEIGHBOURS / (weights[kinds].sum(axis=0).std() + 1e-9)
        kept = np.flatnonzero(weights)
        kept = kept[np.argsort(-(weights[kept] ** 2) * counts[kept], kind="stable")[:_IN_A_RULE]]
        keys = neighbour_keys(self._around).ravel()[kept]
        return Rule(direction, np.sort(keys), weights[kept[keys.argsort()]].astype(float32))


def _distance(a: tuple[np.ndarray, float], b: tuple[np.ndarray, float]) -> float:
    """Between two results of `mean_and_square`, on the scale of a word's `distance`."""
    return 1 - 2 * float(a[0] @ b[0]) / (abs(a[1]) + abs(b[1]) + 1e-9)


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
