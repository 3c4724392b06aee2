"""From a few uses of a sense to a rule for all of them, and from one sense to its two halves.

A few seeds give a direction, but not a size. So the sense is grown from several sizes, and those
outcomes weigh most that explain the seeds best and stand furthest from the other uses.
"""

from typing import NamedTuple

import numpy as np

from lexshift.stats.geometry import unit

_SIZES = (0.03, 0.06, 0.12, 0.2, 0.3, 0.45, 0.6, 0.75, 0.9)  # shares of the uses to start from
_STEPS = 3  # of refinement; more drift from the seeds toward the word's commonest divide
_SHRINKAGE = 3  # of the covariance, in mean variances
_COMMON = 0.7  # how much of the word's mean use is taken off the seeds' direction
_APART = 20  # log-odds for each unit of cosine between the sense's mean and the others'
_STRAY = 0.07  # the chance that a seed is like any other use
_EVIDENCE = 5  # seeds beyond so many share their weight, since they are seldom a random sample


class Rule(NamedTuple):
    """A use belongs if its `odds` are above 0."""

    direction: np.ndarray
    offset: float

    def odds(self, vectors: np.ndarray) -> np.ndarray:
        return vectors @ self.direction + self.offset


def grow(vectors: np.ndarray, seeds: np.ndarray, rivals: np.ndarray) -> Rule:
    """`vectors` [use, axis] are a sample of the word's uses. The `seeds` and `rivals` mark some."""
    mean = vectors.mean(axis=0)
    variances, axes = np.linalg.eigh(np.cov(vectors.T, bias=True))
    whitening = (axes / np.sqrt(variances + _SHRINKAGE * variances.mean() + 1e-9)).astype(
        np.float32
    )
    points = (vectors - mean) @ whitening
    squares = np.einsum("uk,uk->u", points, points)
    first = vectors @ (vectors[seeds].mean(axis=0) - _COMMON * mean)
    free, outcomes, merits = ~seeds & ~rivals, [], []
    for size in _SIZES:
        members = np.where(free, first > np.quantile(first, 1 - size), seeds).astype(np.float32)
        for _ in range(_STEPS):
            scores = _likeness(points, squares, members)
            for _ in range(2):
                slope, offset = _log_odds(scores, members)
                members = np.where(free, _chance(slope * scores + offset), seeds).astype(np.float32)
        share, found = members.mean(), _chance(slope * scores[seeds] + offset)
        fit = np.log((1 - _STRAY) * found / share + _STRAY).mean() * min(len(found), _EVIDENCE)
        outcomes.append(members)
        merits.append(fit - _APART * unit(members @ vectors) @ unit((1 - members) @ vectors))
    weights = np.exp(merits - np.max(merits))
    members = (weights @ np.array(outcomes) / weights.sum()).astype(np.float32)
    slope, offset = _log_odds(_likeness(points, squares, members), members)
    direction = slope * whitening @ (members @ points) / members.sum()
    return Rule(direction.astype(np.float32), float(offset - mean @ direction))


def _likeness(points: np.ndarray, squares: np.ndarray, members: np.ndarray) -> np.ndarray:
    """Each use's product with the mean of the other members, so that none votes for itself."""
    return (points @ (members @ points) - members * squares) / (members.sum() - members + 1e-3)


def _log_odds(scores: np.ndarray, members: np.ndarray) -> tuple[float, float]:
    """A slope and an offset, for two normal distributions of one variance."""
    weights = np.array([1 - members, members], np.float64)
    sizes = weights.sum(axis=1) + 1e-6
    means = weights @ scores / sizes
    variance = np.sum(weights * (scores - means[:, None]) ** 2) / len(scores) + 1e-12
    slope = max(means[1] - means[0], 0) / variance
    return slope, np.log(sizes[1] / sizes[0]) - slope * means.mean()


def _chance(odds: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-odds.clip(-30, 30)))


def halve(vectors: np.ndarray) -> Rule:
    """Two means, from the longest axis. The rule picks the smaller half. It needs two uses."""
    centred = vectors - vectors.mean(axis=0)
    rule = Rule(axis := np.linalg.eigh(centred.T @ centred)[1][:, -1], -vectors.mean(axis=0) @ axis)
    for _ in range(20):
        inside = rule.odds(vectors) > 0
        if inside.all() or not inside.any():
            break
        small, large = (vectors[half].mean(axis=0) for half in sorted((inside, ~inside), key=sum))
        rule = Rule(small - large, float(large @ large - small @ small) / 2)
    return rule
