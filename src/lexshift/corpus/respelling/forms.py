"""The forms that may be spellings of one word, counted on either side.

A form is a word or a run of two words, such as "any body". The two sides are the earlier text and
the later.
"""

from collections.abc import Sequence

import numba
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
_HALVES = ["first", "second"]


class Forms:
    """`table` has a row for each form: `word`, `key` and token `id` (null for a run), and `name`.

    `counts` and `spread` are [side, form]: uses, and the witnesses that have any. `parted` says
    which word each run is the `halves` of, and whether the run is `tight`: written without a space.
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
        self.runs = _lookup(firsts[found], seconds[found], len(vocabulary))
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
        runs = _lookup(firsts, seconds, len(store.vocabulary))
        for number, side in enumerate(self.sides):
            last = np.full(len(firsts), -1, np.int32)
            for chunk in side.chunks():
                text = store.tokens, store.offsets, chunk.sentences
                _count_runs(text, chunk.groups, runs, last, counts[0, number], counts[1, number])
        return counts


def _written_together(store: Store) -> pl.Series:
    """The runs of two words that the text has without a space: l'anno, nation's, U.S."""
    words, found = store.vocabulary["word"], []
    for spelling in store.spellings():
        tight = pl.col("form").str.contains(r"\w['’]\w|^\W*\w\.\w\b")
        ids = spelling.filter(pl.col("ids").list.len() == 2).filter(tight)["ids"]
        found.append(words.gather(ids.list.first()) + " " + words.gather(ids.list.last()))
    return pl.concat(found).unique()


def _lookup(firsts: np.ndarray, seconds: np.ndarray, words: int) -> tuple[np.ndarray, np.ndarray]:
    """For `run_at`: the runs that open with token t are `starts[t]:starts[t + 1]`."""
    return np.searchsorted(firsts, np.arange(words + 1)).astype(np.int32), seconds.astype(np.int32)


@numba.njit(inline="always")
def run_at(tokens: np.ndarray, at: int, runs: tuple) -> int:
    """The number of the run that the tokens at `at` and after it make, or -1."""
    starts, seconds = runs
    low, end = starts[uint64(tokens[uint64(at)])], starts[uint64(tokens[uint64(at)] + 1)]
    high, second = end, tokens[uint64(at + 1)]
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if seconds[uint64(middle)] < second else (low, middle)
    return low if low < end and seconds[uint64(low)] == second else -1


@kernel()
def _count_runs(
    text: tuple,
    groups: np.ndarray,
    runs: tuple,
    last: np.ndarray,
    counts: np.ndarray,
    spread: np.ndarray,
) -> None:
    tokens, offsets, sentences = text
    for s, sentence in enumerate(sentences):
        for at in range(offsets[sentence], offsets[sentence + 1] - 1):
            run = run_at(tokens, at, runs)
            if run >= 0:
                counts[run] += 1
                spread[run] += last[run] != groups[s]
                last[run] = groups[s]
