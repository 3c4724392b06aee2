"""A word against its peers: the words of like frequency.

The corpus fixes the peers, so targets never affect each other.
"""

import numpy as np

NEIGHBOURS = 300  # the words of like frequency that say what is usual
_KNOTS = 30  # levels of frequency; what is usual changes smoothly between them


def usual(
    values: np.ndarray, frequency: np.ndarray, peers: np.ndarray, nearest: int = NEIGHBOURS
) -> tuple[np.ndarray, ...]:
    """For each word, the median and the robust deviation of the peers of like frequency."""
    known = np.flatnonzero(peers & np.isfinite(values))
    if not len(known):
        return np.zeros(len(values)), np.ones(len(values))
    known = known[np.argsort(frequency[known], kind="stable")]
    reach, knots = max(nearest, len(known) // _KNOTS) // 2, []
    # Frequent words are few, so the knots are spaced evenly in frequency, not in rank.
    levels = np.linspace(frequency[known].min(), frequency[known].max(), _KNOTS)
    for middle in np.searchsorted(frequency[known], levels).tolist():
        middle = min(max(middle, reach // 2), len(known) - reach // 2)
        near = known[max(middle - reach, 0) : middle + reach]
        centre = np.median(values[near])
        deviation = 1.4826 * np.median(np.abs(values[near] - centre))
        knots.append((np.median(frequency[near]), centre, max(deviation, 1e-6)))
    at, centres, deviations = np.array(knots).T
    return np.interp(frequency, at, centres), np.interp(frequency, at, deviations)


def standing(
    values: np.ndarray, frequency: np.ndarray, peers: np.ndarray, nearest: int = NEIGHBOURS
) -> np.ndarray:
    """A robust z-score among the peers of like frequency."""
    centre, deviation = usual(values, frequency, peers, nearest)
    return (values - centre) / deviation


def standing_on_line(values: np.ndarray, frequency: np.ndarray, peers: np.ndarray) -> np.ndarray:
    """A z-score about the peers' straight trend in frequency, if they are too few for a curve."""
    known = peers & np.isfinite(values)
    if not known.any():
        return np.zeros(len(values))
    within = frequency.clip(frequency[known].min(), frequency[known].max())
    design = np.column_stack([np.ones(len(values)), within])
    residuals = values - design @ np.linalg.lstsq(design[known], values[known])[0]
    return residuals / max(residuals[known].std(), 1e-6)
