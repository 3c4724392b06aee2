"""The forms that may be spellings of one word, counted on either side.

A form is a word or a run of two words, such as "any body". The two sides are the earlier text and
the later.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy import uint64

from lexshift.corpus.store import Store
from lexshift.corpus.subcorpus import Subcorpus
from lexshift.jit import kernel
from lexshift.text.edits import halves

_MOST_WORDS = 300_000  # the commonest; the pairs among them take about a gigabyte
_LONGEST = 30  # letters; anything longer is no word
_NOT_ALPHABETIC = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]"  # a sign is a syllable or a word
_SLOT_BITS, _SCATTER = 19, 0x9E3779B97F4A7C15  # Most slots are empty, and all fit a core's cache.
CHUNK = 2**13  # sentences, whose runs are listed at once
_HALVES = ["first", "second"]


class Forms:
    """`table` has a row for each form: `word`, `key` and token `id` (null for a run), and `name`.

    `counts` and `spread` are [side, form]: uses, and the witnesses that have any. `parted` says
    which word each run is the `halves` of, and whether the run is `tight`: written without a space.
    `runs` has the token ids of their first words, and of their second.
    """

    def __init__(self, sides: Sequence[Subcorpus]) -> None:
        self.sides, vocabulary = sides, sides[0].store.vocabulary
        self.sizes = np.array([side.words for side in sides])
        counts = np.array([side.counts for side in sides])
        word = pl.col("word")
        words = (
            vocabulary.with_row_index("id")
            .with_columns(uses=counts.sum(axis=0))
            .filter(pl.col("uses") >= 2, word.str.len_chars() <= _LONGEST)
            .filter(~word.str.contains(_NOT_ALPHABETIC))
            .top_k(_MOST_WORDS, by=["uses", "id"])
            .sort("id")
            .select("word", "key", "id", name=2 * pl.col("capitals") > pl.col("inner"))
        )
        ids = words["id"].to_numpy()
        wholes = halves(words["word"])  # One run may be the halves of two: unora and un'ora.
        parted = wholes.unique(_HALVES, keep="first", maintain_order=True)
        firsts, seconds = (ids[parted[part].to_numpy()] for part in _HALVES)
        runs = self._count_runs(firsts, seconds)
        found = runs[0].sum(axis=0) >= 2
        parted = parted.filter(found).with_row_index("run", len(words))
        self.runs = firsts[found], seconds[found]
        a, b, whole = (words[parted[part]] for part in (*_HALVES, "form"))
        joined = pl.DataFrame({"word": a["word"] + " " + b["word"], "name": whole["name"]})
        tight = joined["word"].is_in(_written_together(sides[0].store).implode())
        numbered = parted.select("run", *_HALVES, tight=tight)
        self.parted = wholes.join(numbered, on=_HALVES, maintain_order="left")
        self.table = pl.concat([words, joined], how="diagonal")
        self.counts = np.hstack([counts[:, ids], runs[0][:, found]])
        self.spread = np.hstack([[side.spread[ids] for side in sides], runs[1][:, found]])

    def _count_runs(self, firsts: np.ndarray, seconds: np.ndarray) -> np.ndarray:
        """[uses or witnesses, side, run]"""
        store, counts = self.sides[0].store, np.zeros((2, 2, len(firsts)), np.int64)
        runs = run_table(firsts, seconds)
        for number, side in enumerate(self.sides):
            last = np.full(len(firsts), -1, np.int32)
            for chunk in side.chunks(CHUNK):
                found = runs_in((store.tokens, store.offsets, chunk.sentences), runs)
                _count_runs(found[:, 0], chunk.groups[found[:, 1]], last, *counts[:, number])
        return counts


def _written_together(store: Store) -> pl.Series:
    """The runs of two words that the text has without a space: l'anno, nation's, U.S."""
    words, found = store.vocabulary["word"], []
    for spelling in store.spellings():
        tight = pl.col("form").str.contains(r"\w['’]\w|^\W*\w\.\w\b")
        ids = spelling.filter(pl.col("ids").list.len() == 2).filter(tight)["ids"]
        found.append(words.gather(ids.list.first()) + " " + words.gather(ids.list.last()))
    return pl.concat(found).unique()


def run_table(firsts: np.ndarray, seconds: np.ndarray) -> tuple[np.ndarray, ...]:
    """For `runs_in`: the runs' keys and numbers by slot, and where each slot's start."""
    keys = firsts.astype(np.uint64) << uint64(32) | seconds.astype(np.uint64)
    slots = (keys * uint64(_SCATTER) >> uint64(64 - _SLOT_BITS)).astype(np.int64)
    order, sizes = np.argsort(slots, kind="stable"), np.bincount(slots, minlength=2**_SLOT_BITS)
    return sizes > 0, np.append(0, np.cumsum(sizes)).astype(np.uint32), keys[order], order


@kernel()
def runs_in(text: tuple, table: tuple) -> np.ndarray:
    """A row for each use of a run: its number, its sentence among the text's, its first token."""
    (tokens, offsets, sentences), (filled, starts, keys, numbers) = text, table
    words = (offsets[sentences + 1] - offsets[sentences]).sum()
    found, count = np.empty((words + 1, 3), np.int64), 0  # Memory is taken only as it is written.
    for s, sentence in enumerate(sentences):
        for at in range(offsets[sentence], offsets[sentence + 1] - 1):
            key = uint64(tokens[uint64(at)]) << uint64(32) | uint64(tokens[uint64(at + 1)])
            slot = key * uint64(_SCATTER) >> uint64(64 - _SLOT_BITS)
            if filled[slot]:
                for place in range(starts[slot], starts[slot + uint64(1)]):
                    found[count, 0], found[count, 1], found[count, 2] = numbers[place], s, at
                    count += keys[place] == key
    return found[:count]


@kernel()
def _count_runs(
    runs: np.ndarray, groups: np.ndarray, last: np.ndarray, counts: np.ndarray, spread: np.ndarray
) -> None:
    for run, group in zip(runs, groups):  # noqa: B905 (Numba has no `strict`.)
        counts[run] += 1
        spread[run] += last[run] != group
        last[run] = group
