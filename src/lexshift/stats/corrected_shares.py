"""A model's count of a category, corrected by a random sample that people have coded.

This is prediction-powered inference, post-stratified. The uses fall into two cells: those that the
model gives to the category, and the rest. The model says how large each cell is, and the sample
says what share of each truly belongs. So the model only decides how narrow the interval is.
"""

from typing import NamedTuple

import numpy as np

_Z = 1.959964  # for 95%


class Estimate(NamedTuple):
    share: float
    low: float
    high: float


def wilson(share: float, count: float) -> Estimate:
    spread = _Z**2 / count
    middle = (share + spread / 2) / (1 + spread)
    margin = np.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return Estimate(share, min(max(middle - margin, 0), share), max(min(middle + margin, 1), share))


def sample_share(coded: np.ndarray, weights: np.ndarray) -> Estimate:
    """`coded` is 1 for a use in the category, or the share of its coders who put it there.

    `weights` are the numbers of uses that each stands for. Unequal ones count as fewer uses (Kish).
    """
    share = float(np.clip(coded @ weights / weights.sum(), 0, 1))
    return wilson(share, weights.sum() ** 2 / (weights @ weights))


def corrected_share(
    model: Estimate, predicted: np.ndarray, coded: np.ndarray, weights: np.ndarray
) -> Estimate:
    """`model` is the model's share of all the uses. The arrays are of the coded ones.

    The cells' intervals and the model's are joined by their distances to each bound (MOVER).
    A cell with no coded use could be anything.
    """
    inside, outside = (
        sample_share(coded[cell], weights[cell]) if cell.any() else Estimate(unseen, 0, 1)
        for cell, unseen in ((predicted, 1), (~predicted, 0))
    )
    share = model.share * inside.share + (1 - model.share) * outside.share
    ends = (np.array([model.low, model.high]) - model.share) * (inside.share - outside.share)
    below, above = (
        np.linalg.norm(
            [
                model.share * (inside[bound] - inside.share),
                (1 - model.share) * (outside[bound] - outside.share),
                of_model,
            ]
        )
        for bound, of_model in ((1, ends.min()), (2, ends.max()))
    )
    return Estimate(share, max(share - float(below), 0), min(share + float(above), 1))
