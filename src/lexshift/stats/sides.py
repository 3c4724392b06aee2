"""A cut: the one number that says which periods or groups are on a word's second side.

From 0 up, it is the first period of the later side. A negative cut sets some groups apart from the
rest, and has a bit for each of those: -1 is the first group, -2 the second, and -3 both.
"""

from itertools import combinations
from typing import Any

import numpy as np

MOST_GROUPS = 60  # a cut has 63 bits
_MOST_PAIRED = 8  # groups; among more, pairs are too many to try


def later_side(periods: Any, cut: Any) -> np.ndarray:
    """Whether each period or group is on the second side. The two broadcast."""
    periods, cut = np.asarray(periods, np.int64), np.asarray(cut, np.int64)
    return periods >= cut if (cut >= 0).all() else (-cut >> periods & 1 == 1) | (cut == 0)


def apart(*groups: int) -> int:
    return -sum(1 << group for group in groups)


def group_cuts(count: int) -> list[int]:
    """Each group against the rest, and then each two. Of four groups, two are the other two."""
    pairs = list(combinations(range(count), 2)) if 4 <= count <= _MOST_PAIRED else []
    return [
        *map(apart, range(count)),
        *(apart(*pair) for pair in pairs[: 3 if count == 4 else None]),
    ]
