"""Agreement between coders, beyond chance."""

import numpy as np


def cohen_kappa(first: np.ndarray, second: np.ndarray) -> float:
    """Each array has a category's number for each item. NaN if chance alone would agree always."""
    size = max(first.max(), second.max()) + 1
    pairs = np.bincount(first, minlength=size) @ np.bincount(second, minlength=size)
    by_chance = float(pairs) / len(first) ** 2
    return (np.mean(first == second) - by_chance) / (1 - by_chance) if by_chance < 1 else np.nan


def krippendorff_alpha(items: np.ndarray, values: np.ndarray, ordinal: bool = False) -> float:
    """A number for the item and for the value of each judgment. Lone judgments do not count."""
    items, values = (np.unique(each, return_inverse=True)[1] for each in (items, values))
    counts = np.zeros((items.max() + 1, values.max() + 1))
    np.add.at(counts, (items, values), 1)
    counts = counts[counts.sum(axis=1) > 1]
    totals = counts.sum(axis=0)
    ranks = np.cumsum(totals) - totals / 2
    distances = (ranks[:, None] - ranks) ** 2 if ordinal else 1 - np.eye(len(totals))
    observed = np.sum((counts @ distances * counts).sum(axis=1) / (counts.sum(axis=1) - 1))
    expected = totals @ distances @ totals / (totals.sum() - 1)
    return 1 - observed / expected if expected > 0 else np.nan
