"""Formulas: uses of a word in the very same words. Each counts once."""

from typing import Any

import numba
import numpy as np
from numpy import uint64

from lexshift.embeddings import simd
from lexshift.embeddings.simd import prefetch_span
from lexshift.jit import kernel
from lexshift.usages import sampling
from lexshift.usages.sampling import AHEAD


def outside_formulas(
    tokens: np.ndarray, rows: np.ndarray, firsts: np.ndarray | None = None
) -> np.ndarray:
    """Marks the `USE` records to keep. Those of several words start at `firsts`, then end."""
    return _outside_formulas(tokens, rows, np.array([0, len(rows)]) if firsts is None else firsts)


@numba.njit(inline="always")
def _mix(key: Any, value: Any) -> Any:
    key = (key + uint64(value) + uint64(1)) * uint64(0x9E3779B97F4A7C15)
    key = (key ^ (key >> uint64(32))) * uint64(0xBF58476D1CE4E5B9)
    return key ^ (key >> uint64(29))


@numba.njit(inline="always")
def _draw(use: Any) -> Any:
    return _mix(_mix(uint64(use["priority"]), use["period"]), use["place"] - use["start"])


@kernel(sampling, simd)
def _outside_formulas(tokens: np.ndarray, rows: np.ndarray, firsts: np.ndarray) -> np.ndarray:
    """Keep one of the uses that share five words before, five after, or three on each side.

    Three tests catch a reprint even where it has scanning errors. The use that stays is drawn at
    random over all periods, because a rule that knew the periods would make them differ.
    """
    fresh = np.ones(len(rows), np.bool_)
    for word in range(len(firsts) - 1):
        first, count, size = firsts[word], firsts[word + 1] - firsts[word], 8
        while size < 6 * count:
            size *= 2
        keys, holders = np.zeros(size, uint64), np.full(size, -1, np.int64)
        for use in range(first, first + count):
            coming = rows[min(use + AHEAD, len(rows) - 1)]["place"]
            prefetch_span(tokens, coming - 5, coming + 5)
            place, start, end = rows[use]["place"], rows[use]["start"], rows[use]["end"]
            for before, after in ((3, 3), (5, 0), (0, 5)):
                if before != after and (place - before < start or place + after >= end):
                    continue
                key = uint64(min(before, place - start))
                for i in range(max(place - before, start), min(place + after + 1, end)):
                    key = _mix(key, tokens[uint64(i)])
                slot = key & uint64(size - 1)
                while holders[slot] >= 0 and keys[slot] != key:
                    slot = (slot + uint64(1)) & uint64(size - 1)
                rival = holders[slot]
                if rival < 0 or rival == use:
                    keys[slot], holders[slot] = key, use
                elif _draw(rows[use]) < _draw(rows[rival]):
                    fresh[rival], holders[slot] = False, use
                else:
                    fresh[use] = False
    return fresh
