"""How alike documents are in their less common words. Parts of one work share many."""

import numpy as np
import polars as pl
from numpy import uint64

from lexshift.corpus.documents import END, FIRST
from lexshift.corpus.store import Store
from lexshift.jit import kernel

_COMMON_BITS = 11  # a word in more than 1 of 2,000 places is in every text, and weighs nothing
_LONGEST = 2000  # words read from a document's start, which is enough to know its vocabulary
_AXES = 2048  # of a profile; words are hashed onto them, which blurs a cosine by 0.02
_FEWEST_PAIRS = 10  # fewer give no standard error to go by
_SURE = 4.0  # standard errors; a table may have dozens of columns to try


class Vocabularies:
    """The words of some rows of `store.documents`."""

    def __init__(self, store: Store, documents: pl.DataFrame) -> None:
        counts = np.maximum(store.vocabulary["count"].to_numpy(), 1)
        rarity = np.log2(counts.sum() / counts) - _COMMON_BITS
        # In a text of few distinct words, all are common. Each then still weighs a little.
        self._weights = np.clip(rarity, 0.1, 6).astype(np.float32)
        self._tokens = store.tokens
        self._starts, self._ends = (store.offsets[documents[c].to_numpy()] for c in (FIRST, END))

    def likeness(self, these: np.ndarray, those: np.ndarray) -> np.ndarray:
        """For pairs of rows, the cosine between their weighted sets of words, from 0 to 1."""
        ends = np.minimum(self._ends, self._starts + _LONGEST)
        return _cosines(self._tokens, self._starts, ends, these, those, self._weights)

    def profiles(self, rows: np.ndarray, bounds: np.ndarray) -> np.ndarray:
        """A vector [group, axis] for each group `rows[bounds[g]:bounds[g + 1]]`."""
        return _profiles(self._tokens, self._starts[rows], self._ends[rows], bounds, self._weights)


def lift(
    words: Vocabularies,
    these: np.ndarray,
    those: np.ndarray,
    periods: np.ndarray,
    sure: bool = True,
) -> float:
    """How many times as alike pairs of rows are as the same rows with their partners exchanged.

    The pairs are in no meaningful order, and partners are exchanged within their `periods`.
    With `sure`, a lift that could be chance counts as 1.
    """
    if len(these) < _FEWEST_PAIRS:
        return 1
    order = np.lexsort((periods[those], periods[these]))
    these, those = these[order], those[order]
    others = np.roll(those, 1)
    kept = (others != these) & (periods[others] == periods[those])
    paired, unpaired = (words.likeness(these[kept], rows[kept]) for rows in (those, others))
    gains = paired - unpaired
    if not gains.any() or (sure and gains.sum() < _SURE * gains.std() * np.sqrt(len(gains))):
        return 1
    return float(paired.sum() / max(unpaired.sum(), 1e-9))


@kernel()
def _cosines(
    tokens: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    these: np.ndarray,
    those: np.ndarray,
    weights: np.ndarray,
) -> np.ndarray:
    cosines, seen = np.zeros(len(these)), np.full(len(weights), -1, np.int64)
    for pair in range(len(these)):
        this = that = both = 0.0
        for token in tokens[starts[these[pair]] : ends[these[pair]]]:
            this += weights[token] * (seen[token] < 2 * pair)
            seen[token] = 2 * pair
        for token in tokens[starts[those[pair]] : ends[those[pair]]]:
            that += weights[token] * (seen[token] <= 2 * pair)
            both += weights[token] * (seen[token] == 2 * pair)
            seen[token] = 2 * pair + 1
        cosines[pair] = both / np.sqrt(max(this * that, 1e-9))
    return cosines


@kernel()
def _profiles(
    tokens: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    bounds: np.ndarray,
    weights: np.ndarray,
) -> np.ndarray:
    profiles = np.zeros((len(bounds) - 1, _AXES), np.float32)
    seen = np.full(len(weights), -1, np.int64)
    for group in range(len(profiles)):
        for row in range(bounds[group], bounds[group + 1]):
            for token in tokens[starts[row] : ends[row]]:
                if seen[token] != group:
                    seen[token] = group
                    key = uint64(token + 1) * uint64(0x9E3779B97F4A7C15)
                    key = (key ^ (key >> uint64(32))) * uint64(0xBF58476D1CE4E5B9)
                    sign = 1 if key >> uint64(63) else -1
                    profiles[group, (key >> uint64(32)) % uint64(_AXES)] += sign * weights[token]
    return profiles
