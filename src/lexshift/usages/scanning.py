"""The samples of many words at once, from one pass over a store. For one word, see `uses`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy import uint64

from lexshift.corpus.index import priorities
from lexshift.corpus.subcorpus import Subcorpus
from lexshift.jit import kernel
from lexshift.stats.ranges import spread_out
from lexshift.stats.sides import later_side
from lexshift.usages.formulas import outside_formulas
from lexshift.usages.sampling import USE, first_in_line

_MARGIN = 8  # standard deviations: the scan all but never finds fewer uses than a sample takes


@dataclass(frozen=True)
class Samples:
    """The uses of the nth word are `rows[firsts[n]:firsts[n + 1]]`, by period and then by group."""

    rows: np.ndarray
    firsts: np.ndarray

    def __getitem__(self, word: int) -> np.ndarray:
        return self.rows[self.firsts[word] : self.firsts[word + 1]]

    def where(self, kept: np.ndarray) -> "Samples":
        return Samples(self.rows.compress(kept), np.append(0, np.cumsum(kept))[self.firsts])


def sample_uses(
    periods: Sequence[Subcorpus], ids: np.ndarray, most: int, cuts: np.ndarray | None = None
) -> Samples:
    """Up to `most` uses of each word in each period, and then each formula once.

    With `cuts`, that is on each side of a word's cut.
    """
    found = scan_uses(periods, ids, most, cuts)
    return found.where(outside_formulas(periods[0].store.tokens, found.rows, found.firsts))


def scan_uses(
    periods: Sequence[Subcorpus], ids: np.ndarray, most: int, cuts: np.ndarray | None = None
) -> Samples:
    """The same sample, with its formulas."""
    store, expected = periods[0].store, most + _MARGIN * (np.sqrt(most) + 1)
    slots = np.full(len(store.vocabulary), -1, np.int32)
    slots[ids] = np.arange(len(ids))
    counts = np.array([period.counts[ids] for period in periods])
    strata = np.arange(len(periods))[:, None] + np.zeros(len(ids), int)  # [period, word]
    strata = (strata if cuts is None else later_side(strata, cuts)) + np.arange(len(ids)) * len(
        periods
    )
    totals = np.bincount(strata.ravel(), counts.ravel())
    cutoffs = 2.0**32 * expected / np.maximum(totals[strata], 1)
    room = np.bincount(np.arange(len(totals)) // len(periods), np.minimum(totals, 2 * expected))
    room = room.astype(np.int64)
    while True:
        ends = np.cumsum(room)
        cursors, rows = ends - room, np.empty(np.sum(room), USE)
        for number, period in enumerate(periods):
            for chunk in period.chunks():
                text = store.tokens, store.offsets, chunk.sentences, chunk.groups
                queue = priorities(store.hashes[chunk.sentences])
                _visit(*text, queue, number, slots, cutoffs[number], cursors, ends, rows)
        if ((sizes := cursors - (ends - room)) <= room).all():
            break
        room = sizes  # A few sentences repeat a word hundreds of times.
    found = spread_out(ends - room, sizes)
    strata = strata[rows["period"][found], np.repeat(np.arange(len(ids)), sizes)]
    kept = first_in_line(strata, rows["priority"][found], most)
    firsts = np.append(0, np.cumsum(kept))[np.append(0, np.cumsum(sizes))]
    return Samples(rows.take(found[kept]), firsts)


@kernel()
def _visit(
    tokens: np.ndarray,
    offsets: np.ndarray,
    sentences: np.ndarray,
    groups: np.ndarray,
    priorities: np.ndarray,
    period: int,
    slots: np.ndarray,
    cutoffs: np.ndarray,
    cursors: np.ndarray,
    ends: np.ndarray,
    rows: np.ndarray,
) -> None:
    """Advance a word's cursor for each use below its cutoff, and write those that have room."""
    for s in range(len(sentences)):
        start, end = offsets[sentences[s]], offsets[sentences[s] + 1]
        for place in range(start, end):
            slot = slots[uint64(tokens[uint64(place)])]
            if slot >= 0 and priorities[s] < cutoffs[slot]:
                if cursors[slot] < ends[slot]:
                    row = rows[cursors[slot]]
                    row["place"], row["start"], row["end"] = place, start, end
                    row["group"], row["period"] = groups[s], period
                    row["sentence"], row["priority"] = sentences[s], priorities[s]
                cursors[slot] += 1
