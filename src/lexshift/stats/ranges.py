"""Many ranges of numbers at once."""

import numpy as np


def spread_out(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The numbers in each of the ranges, one range after another."""
    kind = np.int32 if (starts + lengths).max(initial=0) < 2**31 - 1 > lengths.sum() else np.int64
    numbers = np.repeat((starts - np.cumsum(lengths) + lengths).astype(kind), lengths)
    numbers += np.arange(len(numbers), dtype=kind)
    return numbers
