"""Both tests for a sense that one side of a comparison has, and the other all but lacks."""

from typing import NamedTuple

import numpy as np
from numpy import float32
from scipy.special import log_ndtr, ndtri_exp

from lexshift.jit import kernel
from lexshift.senses.background import Background
from lexshift.senses.betting import bet, teachers
from lexshift.senses.collocations import best_collocation
from lexshift.senses.extent import extent, mean_and_square
from lexshift.senses.scoring import (
    Neighbours,
    binned,
    likeness,
    neighbours,
    rank_weights,
    standardise,
)
from lexshift.senses.thresholds import WORTH_DESCRIBING

_CORRELATION = 0.1  # between two uses of one witness, so none weighs more than ten uses
_BY_VECTOR = 0.4  # the weight of a use's vector in its atypicality, beside 1 for its neighbours
_ATYPICAL = 0.3  # the share of the uses, least like the word, where the search starts
_AWAY = 0.8  # in the rule for a sense, the weight of unlikeness to the other side's mean use
_AWAY_IF_NAMED = 0.3  # and where a collocation shows which uses are meant
_STEPS = 2  # of refining the sense on all the uses; more change little
_BY_COLLOCATION = 0.1  # that test's part of the false discoveries; what it finds is seldom marginal


class Detected(NamedTuple):
    """A group of uses that sets one side apart, whether or not that is beyond chance."""

    evidence: float  # a normal score against chance
    own_evidence: float  # the same, beyond the way in which all words' contexts differ
    share: float  # of its side's uses
    other_share: float  # of the other side's
    excess: float  # its share, beyond a multiple of the other
    distance: float  # from the other side's uses, on the scale of a word's `distance`
    uses: float  # on its side, counting those of one witness as fewer
    separation: float  # how far an unrelated word's uses would lie, in deviations of these
    direction: np.ndarray  # [axis]; its uses have the highest products with this


def corrected(evidence: float, tests: float) -> float:
    """A normal score after Bonferroni's correction. It is never below 0."""
    if tests == 1 or evidence <= 0:
        return max(evidence, 0)
    return float(-ndtri_exp(min(log_ndtr(-evidence) + np.log(tests), np.log(0.5))))


class _Side(NamedTuple):
    """What describing a sense of one side takes. Each array but the last has an item for a use."""

    ours: np.ndarray  # its weight, if it is on the sense's side
    others: np.ndarray  # and if it is on the other
    away: np.ndarray  # its standardised unlikeness to the other side's mean use,
    scale: float32  # which is this multiple of its product with the opposite of `usual`
    square: float  # the squared length of that mean, without noise
    usual: np.ndarray  # [axis]


def detect(
    vectors: np.ndarray,
    around: np.ndarray,
    side: np.ndarray,
    witnesses: np.ndarray,
    lean: np.ndarray,
    background: Background,
) -> list[list[Detected]]:
    """The candidates for a sense that the later side lost, and those for one that it gained.

    `vectors` is [use, axis], each of length 1, and `around` has the uses' `windows`. `side` is true
    for the later uses, and `lean` is their log odds of that for any word. The uses are in order of
    side and then of `witnesses`.
    """
    fresh = np.ones(len(side) + 1, bool)
    fresh[1:-1] = (witnesses[1:] != witnesses[:-1]) | (side[1:] != side[:-1])
    firsts = np.flatnonzero(fresh)
    sizes, later = np.diff(firsts), side.astype(float32)
    weights = np.repeat((1 / (1 + _CORRELATION * (sizes - 1))).astype(float32), sizes)
    mean = np.full(len(side), 1 / len(side), float32) @ vectors
    centred, near = vectors - mean, Neighbours(*neighbours(around, firsts, background.rates))
    atypical = centred @ -mean
    standardise(atypical)
    atypical = float32(_BY_VECTOR) * atypical + near.strange
    standardise(atypical)
    bins = binned(atypical)
    start, chances = (
        rank_weights(bins, _ATYPICAL * len(side))[bins],
        _expected(later, weights, lean),
    )

    def scored(taught: np.ndarray, its: _Side, away: float) -> tuple[np.ndarray, np.ndarray]:
        scores, towards = likeness(centred, taught, firsts)
        return scores + float32(away) * its.away, towards - float32(away * its.scale) * its.usual

    def described(scores: np.ndarray, direction: np.ndarray, its: _Side) -> tuple:
        members, *shares = extent(scores, its.ours, its.others)
        sense, square = mean_and_square(centred, mean, members * weights, firsts)
        distance = 1 - 2 * float(sense @ its.usual) / (abs(square) + abs(its.square) + 1e-9)
        return *shares, distance, float(its.ours.sum()), its.square * its.scale, direction

    found = []
    sides = zip((1 - later, later), (1 - chances, chances), background.growth, strict=True)
    for own, expected, growth in sides:
        surprise, others = (own - expected) * weights, (1 - own) * weights
        usual, square = mean_and_square(centred, mean, others, firsts)
        away = centred @ -usual
        its = _Side(own * weights, others, away, standardise(away), square, usual)
        evidence, own_evidence, scores = bet(
            centred, near, atypical, start, own, weights, expected, firsts
        )
        for _ in range(_STEPS):  # The test is over, so the sense is described from all the uses.
            scores, direction = scored(teachers(scores, start, surprise), its, _AWAY)
        evidence = corrected(evidence, 1 / (1 - _BY_COLLOCATION))
        found.append([Detected(evidence, own_evidence, *described(scores, direction, its))])
        evidence, own_evidence, tried, members = best_collocation(around, near, own, firsts, growth)
        if tried and (evidence := corrected(evidence, tried / _BY_COLLOCATION)) > WORTH_DESCRIBING:
            rule = scored(members * its.ours, its, _AWAY_IF_NAMED)
            found[-1].append(
                Detected(evidence, corrected(own_evidence, tried), *described(*rule, its))
            )
    return found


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
