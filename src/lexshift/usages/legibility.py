"""Uses with a gap in their context: a misread word, which has no vector, or a sentence's edge.

Such a use looks unlike the word's others. Where one period is scanned worse than another, or is
cut into shorter sentences, these uses would pass for a sense that only that period has. So would
the uses beside a common word that one period spells otherwise.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl

from lexshift.corpus.respelling.punctuation import NEAR, punctuated_unlike
from lexshift.corpus.subcorpus import Subcorpus
from lexshift.usages.scanning import Samples

# One period has so many times another's share of words without a vector, and so much more of its
# text. Clean periods have 1 to 4% each.
_TIMES, _MORE = 1.5, 0.01
# A period has so many times the gaps that the others predict, and so many more. A sense needs 2.5.
_FOLD, _CHANCE = 1.5, 2
# A particle has one or two small letters, and so large a share of one side's words. Grammar never
# makes one so many times as frequent there, but a lost apostrophe or accent does.
_PARTICLE, _COMMON, _CONFINED = r"^\p{Cased}{1,2}$", 3e-4, 10
_STEPS = (*range(-NEAR, 0), *range(1, NEAR + 1))


def legible(periods: Sequence[Subcorpus], uses: Samples, contexts: np.ndarray) -> np.ndarray:
    """Marks the uses to count: all of them, if the periods are scanned and punctuated alike.

    A word loses its uses with a gap at one place in all periods or in none, so that the rule
    cannot set them apart.
    """
    unknown: np.ndarray = np.count_nonzero(contexts, axis=1) == 0
    rows, kept = uses.rows, np.ones(len(uses.rows), bool)
    shares = [period.counts[unknown].sum() / period.words for period in periods]
    misread = max(shares) > max(_TIMES * min(shares), min(shares) + _MORE)
    if not (misread or punctuated_unlike(periods)):
        return kept
    words = np.repeat(np.arange(len(uses.firsts) - 1), np.diff(uses.firsts))
    cells, shape = words * len(periods) + rows["period"], (len(uses.firsts) - 1, len(periods))
    sizes = np.bincount(cells, minlength=np.prod(shape)).reshape(shape)
    for step in _STEPS:
        places = np.clip(rows["place"] + step, rows["start"], rows["end"] - 1)
        gaps = (places != rows["place"] + step) | unknown[periods[0].store.tokens[places]]
        some = np.bincount(cells[gaps], minlength=sizes.size).reshape(shape)
        elsewhere = _others(some) / np.maximum(_others(sizes), 1)
        uneven = np.max(some - _FOLD * elsewhere * sizes, axis=1)
        kept &= ~(gaps & (uneven[words] > _CHANCE))
    return kept


def respelled_particles(periods: Sequence[Subcorpus]) -> np.ndarray:
    """The token ids of those that only the earlier or the later text has: the s of "nation's"."""
    sizes = np.cumsum([period.words for period in periods])
    cut = int(np.abs(sizes[:-1] - sizes[-1] / 2).argmin()) + 1
    rates = [
        sum(period.counts for period in side) / sum(period.words for period in side)
        for side in (periods[:cut], periods[cut:])
    ]
    low, high = np.sort(rates, axis=0)
    short = pl.col("word").str.contains(_PARTICLE) & (2 * pl.col("capitals") <= pl.col("inner"))
    particles = periods[0].store.vocabulary.select(short).to_series().to_numpy()
    return np.flatnonzero(particles & (high > _COMMON) & (high > _CONFINED * low))


def beside_any(tokens: np.ndarray, rows: np.ndarray, words: np.ndarray) -> np.ndarray:
    """Marks the `USE` records that have one of these token ids among their nearest context."""
    found = np.zeros(len(rows), bool)
    for step in _STEPS if len(words) else ():
        places = np.clip(rows["place"] + step, rows["start"], rows["end"] - 1)
        found |= np.isin(tokens[places], words) & (places == rows["place"] + step)
    return found


def _others(counts: np.ndarray) -> np.ndarray:
    """[word, period]: the word's count in all the other periods."""
    return counts.sum(axis=1, keepdims=True) - counts
