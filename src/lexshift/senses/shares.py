"""Each sense's share of any group of uses, with an interval that counts witnesses, not uses."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit


class Shares(NamedTuple):
    """Each array is [group, sense]. A group with no use has NaN for its shares."""

    uses: np.ndarray  # the sense's uses in the group; a row adds up to the group's uses
    share: np.ndarray
    low: np.ndarray  # of a 95% interval
    high: np.ndarray


def sense_shares(
    senses: np.ndarray, groups: np.ndarray, witnesses: np.ndarray, shape: tuple[int, int]
) -> Shares:
    """`senses`, `groups` and `witnesses` are a number for each use. `shape` is (groups, senses).

    The interval is Wilson's, on as many independent uses as would give the variance between
    witnesses, with Student's quantile for their number (after Korn and Graubard, 1998). With one
    witness it is all of 0 to 1.
    """
    homes, home = np.unique(witnesses.astype(np.int64) * shape[0] + groups, return_inverse=True)
    group = homes % shape[0]
    counts = np.bincount(home * shape[1] + senses, minlength=len(homes) * shape[1])
    counts = counts.reshape(len(homes), shape[1])
    sizes = counts.sum(axis=1, keepdims=True)

    def by_group(values: np.ndarray) -> np.ndarray:
        return np.column_stack([np.bincount(group, column, shape[0]) for column in values.T])

    uses, totals, voices = by_group(counts), by_group(sizes), by_group(np.ones_like(sizes))
    with np.errstate(divide="ignore", invalid="ignore"):
        share = uses / totals
        variance = by_group((counts - sizes * share[group]) ** 2) / totals**2
        variance *= voices / (voices - 1)
        # Where all uses agree there is no variance to go by, so each witness counts once.
        effective = np.where(
            (share > 0) & (share < 1),
            np.minimum(share * (1 - share) / variance, totals),
            totals**2 / by_group(sizes**2),
        )
        spread = stdtrit(voices - 1, 0.975) ** 2 / effective
        middle = (share + spread / 2) / (1 + spread)
        margin = np.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    low = np.where(voices == 1, 0, np.minimum(middle - margin, share).clip(0))
    high = np.where(voices == 1, 1, np.maximum(middle + margin, share).clip(None, 1))
    return Shares(uses.astype(np.int64), share, low, high)
