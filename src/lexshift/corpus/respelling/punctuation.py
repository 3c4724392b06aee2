"""Words that differ only because the sides' punctuation does.

A context stops at the end of its sentence. So where one side's "however" opens a sentence and the
other's stands within one, its contexts differ although the words around it do not.
Punctuation also parts words, as in "nation's" and "1,000", whose pieces only one side then has.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl

from lexshift.corpus.respelling.company import fits
from lexshift.corpus.respelling.forms import Forms
from lexshift.corpus.subcorpus import Subcorpus

_LENGTHS = 1.4  # One side's sentences must be so many times as long as the other's.
NEAR = 2  # words from a sentence's edge; the nearest context of a use reaches as far
_MOVED = 0.25  # the share of a word's uses that came to an edge, or left it
_SAME_COMPANY = 0.8  # A new sense in half of the uses gives about 0.67.
_FEWEST = 10  # uses on each side
# A particle has one or two small letters, and so large a share of one side's words. Grammar never
# makes one so many times as frequent there, but a lost apostrophe or accent does.
_PARTICLE, _COMMON, _CONFINED = r"^\p{Cased}{1,2}$", 3e-4, 10


def earlier_and_later(texts: Sequence[Subcorpus]) -> tuple[slice, slice]:
    """The first texts and the rest, with about as many words in each."""
    sizes = np.cumsum([text.words for text in texts])
    cut = int(np.abs(sizes[:-1] - sizes[-1] / 2).argmin()) + 1
    return slice(cut), slice(cut, None)


def one_sided_pieces(texts: Sequence[Subcorpus]) -> np.ndarray:
    """The token ids of particles that only the earlier or the later text has: the s of "nation's".

    If only one of them parts its thousands, every number is among them.
    """
    rates = [
        sum(text.counts for text in texts[part]) / sum(text.words for text in texts[part])
        for part in earlier_and_later(texts)
    ]
    low, high = np.sort(rates, axis=0)
    word, confined = pl.col("word"), pl.lit(pl.Series((high > _COMMON) & (high > _CONFINED * low)))
    particle = word.str.contains(_PARTICLE) & (2 * pl.col("capitals") <= pl.col("inner"))
    number = word.str.contains(r"^\d+$") & (confined & (word == "000")).any()
    marked = texts[0].store.vocabulary.select(particle & confined | number)
    return marked.to_series().arg_true().to_numpy()


def punctuated_unlike(texts: Sequence[Subcorpus]) -> bool:
    lengths = [text.words / len(text) for text in texts]
    return max(lengths) >= _LENGTHS * min(lengths)


def repunctuated(forms: Forms) -> list[str]:
    if not punctuated_unlike(forms.sides):
        return []
    ids = forms.table["id"].drop_nulls().to_numpy()
    counts = forms.counts[:, : len(ids)]
    edges = (
        np.array([_at_edges(side)[:, ids] for side in forms.sides]) / np.maximum(counts, 1)[:, None]
    )
    moved = (np.ptp(edges, axis=0).max(axis=0) >= _MOVED) & (counts.min(axis=0) >= _FEWEST)
    rows = np.flatnonzero(moved)
    same = fits(forms, rows, np.zeros(len(rows)), rows) >= _SAME_COMPANY
    return forms.table["word"].gather(rows[same]).to_list()


def _at_edges(text: Subcorpus) -> np.ndarray:
    """[start or end, token id]: the uses that are near that edge of a sentence."""
    found = np.zeros((2, len(text.counts)), np.int64)
    for chunk in text.chunks():
        starts, ends = chunk.spans()
        for step in range(NEAR):
            long = ends - starts > step
            for counts, places in zip(found, (starts + step, ends - 1 - step), strict=True):
                counts += np.bincount(text.store.tokens[places[long]], minlength=len(counts))
    return found
