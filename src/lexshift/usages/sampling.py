"""The one rule by which uses are sampled, for a test, an explanation or an export.

Each sentence has a priority, which follows from its words. A word's sample is its uses of lowest
priority in each period. So it depends on no seed and on no other word, and a smaller sample is part
of a larger one.
"""

import numpy as np

# One use of a word. `place`, and its sentence's `start` and `end`, count tokens. `group` is its
# witness: its document, or its block of documents.
USE = np.dtype(
    [(name, np.int64) for name in "place start end group period sentence priority".split()]
)
DOCUMENT_CORRELATION = 0.2  # the assumed correlation between two uses in one document
REACH = 10  # words on each side in a use's wide context, which is most of an average sentence
AHEAD = 6  # uses by which a kernel asks for its text early, since they lie far apart in memory
_USES = 1200  # of a word in all; beyond this, the choice of documents is most of the noise
_FEWEST = 150  # in each of many periods


def quota(periods: int) -> int:
    """How many of a word's uses in each period are tested."""
    return max(_USES // periods, _FEWEST)


def first_in_line(strata: np.ndarray, priorities: np.ndarray, most: int) -> np.ndarray:
    """Marks the `most` items of lowest priority in each stratum. Ties go to the earlier item."""
    strata = strata.astype(np.int64)
    sizes, taken = np.bincount(strata), np.ones(len(strata), bool)
    crowded = np.flatnonzero(sizes[strata] > most)
    crowded = crowded[np.argsort((strata[crowded] << 33) + priorities[crowded], kind="stable")]
    sizes[sizes <= most] = 0
    taken[crowded] = np.arange(len(crowded)) - (np.cumsum(sizes) - sizes)[strata[crowded]] < most
    return taken


def use_keys(rows: np.ndarray) -> np.ndarray:
    """Numbers that tell a word's uses apart, under which a run keeps their contextual vectors."""
    keys = (rows["period"] << 24) + (rows["priority"] >> 8)
    return (((keys << 12) + rows["end"] - rows["start"]) << 12) + rows["place"] - rows["start"]
