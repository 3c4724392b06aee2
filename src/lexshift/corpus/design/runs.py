"""Where no column says which rows belong together: the runs of rows that share a vocabulary."""

import numpy as np
import polars as pl

from lexshift.corpus.documents import PERIOD, WORDS
from lexshift.corpus.likeness import Vocabularies, lift
from lexshift.corpus.store import Store

# How much more alike neighbours are than distant rows. Paragraphs of a speech or a novel have
# about 4, equal parts of a file of novels 1.5, and shuffled sentences 1.
_LIFT = 1.3
_PAIRS = 5000  # of neighbours, to tell that by
_PIECE = 1500  # words; a cut between shorter pieces would follow a work's topics
_PIECES = 600  # in a period; the search is quadratic in them
_PENALTY = 3.0  # for a cut, in standard deviations of two pieces' likeness
_FEWEST = 5  # runs in a period, unless the text gives no reason for so many


def find_runs(store: Store, documents: pl.DataFrame) -> pl.Series | None:
    """Each document's run, from 1, or None if neighbours are no more alike than any two rows."""
    words, periods = Vocabularies(store, documents), documents[PERIOD].to_numpy()
    order = np.argsort(periods, kind="stable")
    neighbours = np.flatnonzero(np.diff(periods[order]) == 0)
    neighbours = np.random.default_rng(0).permutation(neighbours)[:_PAIRS]
    if lift(words, order[neighbours], order[neighbours + 1], periods) < _LIFT:
        return None
    labels, sizes = np.zeros(len(periods), np.int64), documents[WORDS].to_numpy()
    for rows in np.split(order, np.flatnonzero(np.diff(periods[order])) + 1):
        opens = np.zeros(len(rows), np.int64)
        opens[_first_rows(words, rows, sizes[rows])] = 1
        labels[rows] = labels.max() + np.cumsum(opens)
    return pl.Series(labels)


def _first_rows(words: Vocabularies, rows: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The places among one period's `rows` where a run opens."""
    count = min(max(sizes.sum() // _PIECE, 4 * _FEWEST), _PIECES)
    firsts = np.unique((np.cumsum(sizes) - sizes) * count // sizes.sum(), return_index=True)[1]
    profiles = words.profiles(rows, np.append(firsts, len(rows)))
    profiles /= np.linalg.norm(profiles, axis=1, keepdims=True) + 1e-9
    profiles -= profiles.mean(axis=0)
    products = (profiles @ profiles.T).astype(np.float64)
    np.fill_diagonal(products, 0)
    spread = products.std()
    if np.diagonal(products, 1).sum() <= 3 * spread * np.sqrt(len(firsts)):
        return firsts  # The works are no longer than the pieces, which are thus independent.
    products = np.clip(products, -3 * spread, 3 * spread)  # A reprint should not decide a cut.
    opens = _segment(products, _PENALTY * spread)
    return firsts[opens if len(opens) >= _FEWEST else _segment(products, 0)]


def _segment(products: np.ndarray, penalty: float) -> list[int]:
    """The first pieces of the runs with the most likeness within: kernel change point detection."""
    count = len(products)
    sums = np.pad(products.cumsum(axis=0).cumsum(axis=1), (1, 0))
    best, starts = np.zeros(count + 1), np.zeros(count + 1, int)
    for end in range(1, count + 1):
        within = sums[end, end] + sums.diagonal()[:end] - 2 * sums[end, :end]
        scores = best[:end] + within / (end - np.arange(end)) - penalty
        starts[end], best[end] = scores.argmax(), scores.max()
    opens = [int(starts[count])]
    while opens[0]:
        opens.insert(0, int(starts[opens[0]]))
    return opens
