"""An excerpt: a sample of a store's sentences, as written, that can stand without the store."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy import uint64

from lexshift.corpus.store import Store
from lexshift.corpus.subcorpus import Subcorpus
from lexshift.jit import kernel
from lexshift.stats.ranges import spread_out
from lexshift.text.spelling import Spelling


@dataclass(frozen=True)
class Excerpt:
    """Sentence s is the rows `pieces[bounds[s]:bounds[s + 1]]` of `spelling.pieces`."""

    pieces: np.ndarray
    bounds: np.ndarray
    spelling: Spelling

    @classmethod
    def of(cls, store: Store, sentences: np.ndarray) -> "Excerpt":
        """`sentences` are in the store's order."""
        runs, lengths, parts = [np.zeros(0, np.int32)], [np.zeros(1, np.int64)], [_NO_PIECES]
        for shard, spelt, own in store.shards_of(sentences):
            lengths.append(shard.sentences[own + 1] - shard.sentences[own])
            pieces = shard.pieces[spread_out(shard.sentences[own], lengths[-1])]
            used = np.zeros(len(spelt), bool)
            used[pieces] = True
            runs.append((np.cumsum(used, dtype=np.int32) + (sum(map(len, parts)) - 1))[pieces])
            parts.append(spelt.filter(used))
        spelt = pl.concat(parts).with_row_index()
        firsts = spelt.select(pl.first("index").over("form", "ids")).to_series().to_numpy()
        distinct, rows = np.unique(firsts, return_inverse=True)
        spelling = Spelling(spelt[distinct].drop("index"), store.phrases)
        pieces = rows.astype(np.int32)[np.concatenate(runs)]
        return cls(pieces, np.cumsum(np.concatenate(lengths)), spelling)

    def __getitem__(self, sentences: np.ndarray) -> "Excerpt":
        lengths = np.diff(self.bounds)[sentences]
        pieces = self.pieces[spread_out(self.bounds[sentences], lengths)]
        return Excerpt(pieces, np.append(0, np.cumsum(lengths)), self.spelling)

    def holding(self, ids: np.ndarray) -> np.ndarray:
        """The sentences that may hold one of these words."""
        phrases = self.spelling.phrases
        ids = np.append(ids, phrases[np.isin(phrases[:, 0], ids), 2])  # a phrase's first word
        places = np.flatnonzero(self.spelling.holds(ids)[self.pieces])
        return np.unique(np.searchsorted(self.bounds, places, side="right") - 1)


_NO_PIECES = pl.DataFrame(schema={"form": pl.String, "ids": pl.List(pl.Int32)})


def lots(text: Subcorpus) -> np.ndarray:
    """A number from 0 to 1 for each sentence. A word's sample is its uses with the lowest lots.

    All words draw on the same lots, so that their samples share as many sentences as they can.
    """
    mixed = text.store.hashes[text.sentences]
    mixed *= uint64(0x9E3779B97F4A7C15)
    mixed >>= uint64(40)
    return mixed.astype(np.float32) / np.float32(2**24)


def use_keys(rows: np.ndarray, drawn: np.ndarray) -> np.ndarray:
    """Numbers that tell a word's uses apart, the same in a store and in any excerpt of it."""
    keys = (rows["period"] << 24) + (drawn * 2**24).astype(np.int64)
    return (((keys << 12) + rows["end"] - rows["start"]) << 12) + rows["place"] - rows["start"]


def draw(
    periods: Sequence[Subcorpus], tiers: Sequence[np.ndarray], uses: int, size: int
) -> tuple[list[Subcorpus], np.ndarray]:
    """The sentences with about `uses` uses of each word in each period, and the cut-off lots.

    The sentences hold at most `size` words. Each tier of token ids gets an even part of what the
    tiers before it left, and its words get fewer uses if they would not fit.
    """
    cutoffs = np.zeros((len(periods), len(periods[0].counts)), np.float32)
    drawn, lengths = [lots(text) for text in periods], np.concatenate([p.lengths for p in periods])
    taken, text = np.zeros(len(lengths), bool), (periods[0].store.tokens, periods[0].store.offsets)
    for number, ids in enumerate(tiers):
        wishes = np.zeros_like(cutoffs)
        wishes[:, ids] = [uses / np.maximum(period.counts[ids], 1) for period in periods]
        each = zip(periods, drawn, wishes, strict=True)
        needs = np.concatenate([_needs(*text, p.sentences, its, wish) for p, its, wish in each])
        room = (size - lengths[taken].sum()) / (len(tiers) - number)
        # A rough cut, by the binary exponent of the need, leaves few sentences to sort.
        powers = np.where(taken, np.float32(1), np.minimum(needs, 1)).view(np.int32) >> 23
        sizes = np.zeros(128, np.int64)
        np.add.at(sizes, powers, lengths)
        waiting = np.flatnonzero(
            powers <= min(np.searchsorted(np.cumsum(sizes), room, "right"), 126)
        )
        waiting = waiting[np.argsort(needs[waiting], kind="stable")]
        over = waiting[np.cumsum(lengths[waiting]) > room]
        scale = needs[over[0]] if len(over) else np.float32(1)
        taken |= needs < scale
        cutoffs = np.maximum(cutoffs, wishes * scale)
    parts = np.split(taken, np.cumsum([len(period) for period in periods[:-1]]))
    return [period[part] for period, part in zip(periods, parts, strict=True)], cutoffs


@kernel()
def _needs(
    tokens: np.ndarray,
    offsets: np.ndarray,
    sentences: np.ndarray,
    drawn: np.ndarray,
    wishes: np.ndarray,
) -> np.ndarray:
    """The least factor on the wished-for cut-offs that puts each sentence in some word's sample."""
    needs = np.empty(len(sentences), np.float32)
    for s in range(len(sentences)):
        most = np.float32(0)
        for place in range(offsets[sentences[s]], offsets[sentences[s] + 1]):
            most = max(most, wishes[uint64(tokens[uint64(place)])])
        needs[s] = drawn[s] / most if most else np.inf
    return needs
