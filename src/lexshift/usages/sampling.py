"""Samples of the places where words are used."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numba
import numpy as np
from numpy import uint64

from lexshift.corpus.subcorpus import Subcorpus
from lexshift.jit import kernel
from lexshift.stats.ranges import spread_out

# One use of a word. `place`, and its sentence's `start` and `end`, count tokens. `group` is its
# witness: its document, or its block of documents.
USE = np.dtype([(name, np.int64) for name in "place start end group period sentence".split()])


@dataclass(frozen=True)
class Uses:
    """The uses of word w are `rows[firsts[w]:firsts[w + 1]]`, by period and then by group."""

    rows: np.ndarray
    firsts: np.ndarray

    def __getitem__(self, word: int) -> np.ndarray:
        return self.rows[self.firsts[word] : self.firsts[word + 1]]

    def without_formulas(self, tokens: np.ndarray) -> "Uses":
        """Each repeated phrase once."""
        return self.where(_fresh(tokens, self.rows, self.firsts))

    def where(self, kept: np.ndarray) -> "Uses":
        return Uses(self.rows[kept], np.append(0, np.cumsum(kept))[self.firsts])


def sample_uses(periods: Sequence[Subcorpus], ids: np.ndarray, most: int) -> Uses:
    """Up to about `most` uses of each word in each period, with each repeated phrase once.

    A word's sample depends on the text alone: not on a seed, nor on the other words.
    """
    return find_uses(periods, ids, most).without_formulas(periods[0].store.tokens)


def find_uses(periods: Sequence[Subcorpus], ids: np.ndarray, most: float = np.inf) -> Uses:
    store = periods[0].store
    slots = np.full(len(store.vocabulary), -1, np.int32)
    slots[ids] = np.arange(len(ids))
    # One pass over the text, into room that a sample all but never overflows.
    spare = most + 8 * np.sqrt(most) + 8
    room = sum(np.minimum(period.counts[ids], spare).astype(np.int64) for period in periods)
    ends = np.cumsum(room)
    cursors, rows = ends - room, np.empty(np.sum(room), USE)
    for number, period in enumerate(periods):
        chances = most / np.maximum(period.counts[ids], 1)
        text = store.tokens, store.offsets, period.sentences, period.groups
        _visit(*text, number, slots, chances, cursors, ends, rows)
    sizes = cursors - (ends - room)
    return Uses(rows[spread_out(ends - room, sizes)], np.append(0, np.cumsum(sizes)))


@numba.njit(inline="always")
def _mix(key: Any, value: Any) -> Any:
    key = (key + uint64(value) + uint64(1)) * uint64(0x9E3779B97F4A7C15)
    key = (key ^ (key >> uint64(32))) * uint64(0xBF58476D1CE4E5B9)
    return key ^ (key >> uint64(29))


@kernel()
def _visit(
    tokens: np.ndarray,
    offsets: np.ndarray,
    sentences: np.ndarray,
    groups: np.ndarray,
    period: int,
    slots: np.ndarray,
    chances: np.ndarray,
    cursors: np.ndarray,
    ends: np.ndarray,
    rows: np.ndarray,
) -> None:
    """Write each sampled use at its word's cursor, and advance that as far as the word's end."""
    for s in range(len(sentences)):
        start, end = offsets[sentences[s]], offsets[sentences[s] + 1]
        key = _mix(uint64(period << 40), s)
        for place in range(start, end):
            slot = slots[uint64(tokens[uint64(place)])]
            if slot >= 0 and _mix(key, place - start) >> uint64(32) < chances[slot] * 2**32:
                row = cursors[slot]
                if row < ends[slot]:
                    rows[row]["place"], rows[row]["start"], rows[row]["end"] = place, start, end
                    rows[row]["group"], rows[row]["period"] = groups[s], period
                    rows[row]["sentence"] = sentences[s]
                    cursors[slot] += 1


@kernel()
def _fresh(tokens: np.ndarray, rows: np.ndarray, firsts: np.ndarray) -> np.ndarray:
    """Keep one of the uses that share five words before, five after, or three on each side.

    Three tests catch a reprint even where it has scanning errors. The use that stays is drawn by
    lot over all periods, because a rule that knew the periods would make them differ.
    """
    fresh = np.ones(len(rows), np.bool_)
    for word in range(len(firsts) - 1):
        first, count, size = firsts[word], firsts[word + 1] - firsts[word], 8
        while size < 6 * count:
            size *= 2
        keys, holders = np.zeros(size, uint64), np.full(size, -1, np.int64)
        for use in range(first, first + count):
            place, start, end = rows[use]["place"], rows[use]["start"], rows[use]["end"]
            for before, after in ((3, 3), (5, 0), (0, 5)):
                if before != after and (place - before < start or place + after >= end):
                    continue
                key = uint64(min(before, place - start))
                for i in range(max(place - before, start), min(place + after + 1, end)):
                    key = _mix(key, tokens[i])
                slot = key & uint64(size - 1)
                while holders[slot] >= 0 and keys[slot] != key:
                    slot = (slot + uint64(1)) & uint64(size - 1)
                rival = holders[slot]
                if rival < 0 or rival == use:
                    keys[slot], holders[slot] = key, use
                elif _mix(uint64(count), use - first) < _mix(uint64(count), rival - first):
                    fresh[rival], holders[slot] = False, use
                else:
                    fresh[use] = False
    return fresh
