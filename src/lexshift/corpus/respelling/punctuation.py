"""Words that differ only in where their sentences end, because the sides' punctuation does.

A context stops at the end of its sentence. So where one side's "however" opens a sentence and the
other's stands within one, its contexts differ although the words around it do not.
"""

from collections.abc import Sequence

import numpy as np

from lexshift.corpus.respelling.company import fits
from lexshift.corpus.respelling.forms import Forms
from lexshift.corpus.subcorpus import Subcorpus

_LENGTHS = 1.4  # One side's sentences must be so many times as long as the other's.
NEAR = 2  # words from a sentence's edge; the nearest context of a use reaches as far
_MOVED = 0.25  # the share of a word's uses that came to an edge, or left it
_SAME_COMPANY = 0.8  # A new sense in half of the uses gives about 0.67.
_FEWEST = 10  # uses on each side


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
