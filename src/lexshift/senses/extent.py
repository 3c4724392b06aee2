"""How large a sense is, and how far from the other side's uses, once the tests are over."""

from typing import NamedTuple

import numpy as np
from numpy import float32

from lexshift.jit import kernel
from lexshift.senses import scoring
from lexshift.senses.scoring import BINS, binned, products_apart

_FOLD = 2.5  # times likelier on its side, for a use to belong; this recovers planted shares best
_UNUSUAL = 0.1  # the share of a side's own uses that are least like it; 3% is noisier, 30% is topic


class Extent(NamedTuple):
    members: np.ndarray  # for each use, from 0 to 1
    share: float  # of the sense's side
    excess: float


@kernel(scoring, fastmath=True)
def extent(scores: np.ndarray, ours: np.ndarray, others: np.ndarray) -> tuple:
    """The fields of `Extent`, for the sense whose uses score highest.

    `ours` and `others` weigh the uses of each side. The excess is the first share, less `_FOLD`
    times the second, and the sense ends where it is greatest. Many cuts come close to that, so they
    are averaged by how close they come.
    """
    bins, uses = binned(scores), ours.sum()
    counts, shares, other_shares, merit = np.zeros((4, BINS))
    for use in range(len(scores)):
        counts[bins[use]] += 1
        shares[bins[use]] += ours[use]
        other_shares[bins[use]] += others[use]
    shares, other_shares = np.cumsum(shares) / uses, np.cumsum(other_shares) / others.sum()
    excess = shares - _FOLD * other_shares
    most = excess.max()
    half_error = np.sqrt(max(most, 1 / uses) / uses) / 2
    for number in range(BINS):
        merit[number] = np.exp((excess[number] - most) / half_error) * counts[number]
    merit /= merit.sum()
    beyond, members = np.cumsum(merit), np.empty(len(scores), float32)
    for use in range(len(scores)):
        member = 1 - beyond[bins[use]] + merit[bins[use]]
        members[use] = member if member > 0.01 else 0  # A zero saves a pass over its vector.
    return members, (merit * shares).sum(), max(most, 0)


@kernel(fastmath=True)
def mean_and_square(
    centred: np.ndarray, mean: np.ndarray, weights: np.ndarray, firsts: np.ndarray
) -> tuple[np.ndarray, float]:
    """The weighted mean of the uses, and its squared length from different witnesses alone."""
    total, own = np.zeros(len(mean), float32), np.empty(len(mean), float32)
    squares = own_pairs = float32(0)
    for witness in range(len(firsts) - 1):
        mass = float32(0)
        for use in range(firsts[witness], firsts[witness + 1]):
            mass += weights[use]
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
    return total / mass, (total @ total - squares) / (mass * mass - own_pairs + 1e-6)


@kernel(scoring, fastmath=True)
def novelty(
    centred: np.ndarray,
    typical: np.ndarray,
    ours: np.ndarray,
    others: np.ndarray,
    firsts: np.ndarray,
) -> tuple[float, float]:
    """The `novelty` and `separation` of a side. `typical` is each use's product with their mean.

    A new sense in a share s of the uses moves the distance between the means by about s², but puts
    up to s more of them among the uses that are least like the other side's.
    """
    unlike, known = products_apart(centred, others, firsts), others.sum()
    total = squares = 0.0
    for witness in range(len(firsts) - 1):
        rest = known - others[firsts[witness] : firsts[witness + 1]].sum()
        for use in range(firsts[witness], firsts[witness + 1]):
            unlike[use] = -typical[use] - unlike[use] / rest
            total += others[use] * unlike[use] / known
            squares += others[use] * unlike[use] ** 2 / known
    bins, usual, own = binned(unlike), np.zeros(BINS), np.zeros(BINS)
    for use in range(len(bins)):
        usual[bins[use]] += others[use]
        own[bins[use]] += ours[use]
    room, beyond = _UNUSUAL * known, 0.0
    for number in range(BINS):
        beyond += own[number] * (1 if usual[number] <= room else room / usual[number])
        if (room := room - usual[number]) < 0:
            break
    return beyond / ours.sum() - _UNUSUAL, -total / np.sqrt(max(squares - total**2, 1e-18))
