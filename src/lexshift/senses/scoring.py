"""Scores of a word's uses: how unlike the word they are, and how like some of its other uses.

No use is ever compared with those of its own witness. Witness w has the uses from `firsts[w]` to
the next.
"""

from typing import NamedTuple

import numpy as np
from numpy import float32, uint64

from lexshift.jit import kernel
from lexshift.usages.sampling import REACH

BINS = 256  # of scores, in place of sorting them
_GAPS = (-1, 1, -2, 2)  # from the word to the neighbours whose identity counts
NEXT = 2  # of those, the ones next to it
BY_NEIGHBOURS = 0.7  # the weight of those in a use's likeness to a sense, beside 1 for vectors
_FARTHER = 0.4  # the weight of the neighbours beyond those, which say less
# A neighbour is expected so many times, plus this share of what its frequency gives, before any is
# seen. Planted senses are found alike over a tenfold range of both.
_PRIOR, _PRIOR_SHARE = 0.5, 0.3
_DAMPING = 5  # uses added to a neighbour's count, so that one use of a rare word says little


class Neighbours(NamedTuple):
    """The words beside a word's uses. A vector blurs them, and with them agreement and idiom."""

    kinds: np.ndarray  # [gap, use]: the first use with the same neighbour
    cells: np.ndarray  # [gap, use]: the first such use of the same witness
    scales: np.ndarray  # [gap next to it, use]: what one shared neighbour adds to a likeness
    strange: np.ndarray  # [use]: how seldom other witnesses have its neighbours, for their rates


@kernel(fastmath=True)
def standardise(scores: np.ndarray) -> float32:
    """Scale the scores to a standard deviation of 1, and return the factor."""
    total = squares = float32(0)
    for score in scores:
        total, squares = total + score, squares + score * score
    variance = squares / len(scores) - (total / len(scores)) ** 2
    scale = float32(1 / np.sqrt(np.maximum(variance, 1e-18)))
    for use in range(len(scores)):
        scores[use] *= scale
    return scale


@kernel(fastmath=True)
def neighbours(around: np.ndarray, firsts: np.ndarray, rates: np.ndarray) -> tuple:
    """The fields of `Neighbours`, from `windows` and each token id's share of the text."""
    count, size = len(around), 8
    while size < 2 * count:
        size *= 2
    kinds, cells = np.empty((4, count), np.uint32), np.empty((4, count), np.uint32)
    scales, strange = np.empty((NEXT, count), float32), np.zeros(count, float32)
    latest = np.zeros(count, np.int64)
    for gap in range(len(_GAPS)):
        column, holders = REACH + _GAPS[gap], np.full(size, -1, np.int32)
        totals, own = np.zeros(count, float32), np.zeros(count, float32)
        for witness in range(len(firsts) - 1):
            for use in range(firsts[witness], firsts[witness + 1]):
                token = around[use, column]
                slot = (token * 40503 >> 3) & (size - 1)  # Knuth's multiplicative hash
                while holders[slot] >= 0 and around[holders[slot], column] != token:
                    slot = (slot + 1) & (size - 1)
                if holders[slot] < 0:
                    holders[slot] = latest[use] = use
                kind = holders[slot]
                if latest[kind] < firsts[witness]:
                    latest[kind] = use
                kinds[gap, use], cells[gap, use] = kind, latest[kind]
                totals[kind] += 1
                own[latest[kind]] += 1
        weight = float32(1 if gap < NEXT else _FARTHER)
        for use in range(count):
            usual, total = count * rates[around[use, column]], totals[kinds[gap, use]]
            seen = total - own[cells[gap, use]] + _PRIOR_SHARE * usual
            strange[use] += weight * np.log(float32((usual + _PRIOR) / (seen + _PRIOR)))
            if gap < NEXT:
                scales[gap, use] = 1 / np.sqrt(total + float32(_DAMPING))
    standardise(strange)
    return kinds, cells, scales, strange


@kernel(fastmath=True)
def binned(scores: np.ndarray) -> np.ndarray:
    """Bin 0 has the highest scores."""
    top = bottom = scores[0]
    for score in scores:
        top, bottom = max(top, score), min(bottom, score)
    bins, scale = np.empty(len(scores), np.uint32), float32((BINS - 1) / (top - bottom + 1e-9))
    for use in range(len(scores)):
        bins[use] = np.int32((top - scores[use]) * scale)
    return bins


@kernel(fastmath=True)
def rank_weights(bins: np.ndarray, size: float) -> np.ndarray:
    """By bin: weights that fall from 1 to a half at rank `size`, and are 0 from four times that."""
    weights, above = np.zeros(BINS, float32), 0.0
    for number in bins:
        weights[number] += 1
    for number in range(BINS):
        rank = (above + weights[number] / 2) / size
        above += weights[number]
        weights[number] = 1 / (1 + rank * rank) if rank < 4 else 0
    return weights


@kernel(fastmath=True)
def weighted_sum(vectors: np.ndarray, weights: np.ndarray) -> np.ndarray:
    total = np.zeros(vectors.shape[1], float32)
    for use in range(len(vectors)):
        if weights[use] != 0:
            weight, vector = weights[use], vectors[use]
            for k in range(len(total)):
                total[k] += weight * vector[k]
    return total


@kernel(fastmath=True)
def products_apart(vectors: np.ndarray, weights: np.ndarray, firsts: np.ndarray) -> np.ndarray:
    """Each use's product with the weighted sum of other witnesses' uses."""
    total, rest = weighted_sum(vectors, weights), np.empty(vectors.shape[1], float32)
    products = vectors @ total
    for witness in range(len(firsts) - 1):
        fresh = True
        for use in range(firsts[witness], firsts[witness + 1]):
            if weights[use] != 0:
                weight, vector = weights[use], vectors[use]
                for k in range(len(rest)):
                    rest[k] = weight * vector[k] + (float32(0) if fresh else rest[k])
                fresh = False
        for use in range(firsts[witness], firsts[witness] if fresh else firsts[witness + 1]):
            product, vector = float32(0), vectors[use]
            for k in range(len(rest)):
                product += rest[k] * vector[k]
            products[use] -= product
    return products


@kernel(fastmath=True)
def likeness_of_neighbours(near: Neighbours, weights: np.ndarray) -> np.ndarray:
    """The same, standardised, where only the very same word next to two uses makes them alike."""
    scores = np.zeros(len(weights), float32)
    for gap in range(NEXT):
        kinds, cells = near.kinds[gap], near.cells[gap]
        totals, own = np.zeros(len(weights), float32), np.zeros(len(weights), float32)
        for use in range(len(weights)):
            if weights[use] != 0:
                totals[kinds[use]] += weights[use]
                own[cells[use]] += weights[use]
        for use in range(len(weights)):
            scores[use] += (totals[kinds[use]] - own[cells[use]]) * near.scales[gap, uint64(use)]
    standardise(scores)
    return scores
