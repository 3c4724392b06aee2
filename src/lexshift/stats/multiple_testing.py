"""Controlling false discoveries over many tests."""

import numpy as np


def q_values(p: np.ndarray, family: np.ndarray) -> np.ndarray:
    """Benjamini-Hochberg over the family. A word outside it is judged as one more member."""
    ordered = np.sort(p[family])
    size = len(ordered)
    steps = np.minimum.accumulate(np.append(ordered * size / np.arange(1, size + 1), 1)[::-1])[::-1]
    below = np.searchsorted(ordered, p)
    return np.where(family, steps[below], np.minimum(steps[below], p * (size + 1) / (below + 1)))


def wary_q_values(p: np.ndarray, family: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Weighted Benjamini-Hochberg, in which a lone discovery needs a p-value ten times as small.

    Where nothing differs, the plain procedure still makes a discovery in one study of twenty.
    Counting nine tenths of a discovery fewer prevents most of those, and costs nothing where there
    are many. `weights` must not depend on `p`. A test outside the family is one more member.
    """
    p = p * (weights[family].mean() if family.any() else 1) / weights
    ordered = np.sort(p[family])
    size = len(ordered)
    steps = np.append(ordered * size / (np.arange(size) + 0.1), 1)
    steps, below = np.minimum.accumulate(steps[::-1])[::-1], np.searchsorted(ordered, p)
    return np.where(family, steps[below], np.minimum(steps[below], p * (size + 1) / (below + 0.1)))
