"""Controlling false discoveries over many tests."""

import numpy as np


def q_values(p: np.ndarray, family: np.ndarray) -> np.ndarray:
    """Benjamini-Hochberg over the family. A word outside it is judged as one more member."""
    ordered = np.sort(p[family])
    size = len(ordered)
    steps = np.minimum.accumulate(np.append(ordered * size / np.arange(1, size + 1), 1)[::-1])[::-1]
    below = np.searchsorted(ordered, p)
    return np.where(family, steps[below], np.minimum(steps[below], p * (size + 1) / (below + 1)))
