"""Uses with a gap in their context: a misread word, which has no vector, or a sentence's edge.

Such a use looks unlike the word's others. Where one period is scanned worse than another, or is
cut into shorter sentences, these uses would pass for a sense that only that period has. So would
the uses beside a common word that one period spells otherwise.
"""

from collections.abc import Sequence

import numpy as np

from lexshift.corpus.respelling.punctuation import NEAR, punctuated_unlike
from lexshift.corpus.subcorpus import Subcorpus
from lexshift.usages.scanning import Samples

# One period has so many times another's share of words without a vector, and so much more of its
# text. Clean periods have 1 to 4% each.
_TIMES, _MORE = 1.5, 0.01
# A period has so many times the gaps that the others predict, and so many more. A sense needs 2.5.
_FOLD, _CHANCE = 1.5, 2
_STEPS = (*range(-NEAR, 0), *range(1, NEAR + 1))


def legible(periods: Sequence[Subcorpus], uses: Samples, unknown: np.ndarray) -> np.ndarray:
    """Marks the uses to count: all of them, if the periods are scanned and punctuated alike.

    A word loses its uses with a gap at one place in all periods or in none, so that the rule
    cannot set them apart. `unknown` marks the token ids that are too rare for a vector.
    """
    rows, kept = uses.rows, np.ones(len(uses.rows), bool)
    shares = [period.counts[unknown].sum() / period.words for period in periods]
    misread = max(shares) > max(_TIMES * min(shares), min(shares) + _MORE)
    if not (misread or punctuated_unlike(periods)):
        return kept
    words = np.repeat(np.arange(len(uses.firsts) - 1), np.diff(uses.firsts))
    cells, shape = words * len(periods) + rows["period"], (len(uses.firsts) - 1, len(periods))
    sizes = np.bincount(cells, minlength=np.prod(shape)).reshape(shape)
    for step in _STEPS:
        near, inside = _at(periods[0].store.tokens, rows, step)
        gaps = ~inside | unknown[near]
        some = np.bincount(cells[gaps], minlength=sizes.size).reshape(shape)
        elsewhere = _others(some) / np.maximum(_others(sizes), 1)
        uneven = np.max(some - _FOLD * elsewhere * sizes, axis=1)
        kept &= ~(gaps & (uneven[words] > _CHANCE))
    return kept


def beside_any(tokens: np.ndarray, rows: np.ndarray, words: np.ndarray) -> np.ndarray:
    """Marks the `USE` records that have one of these token ids among their nearest context."""
    found = np.zeros(len(rows), bool)
    for step in _STEPS if len(words) else ():
        near, inside = _at(tokens, rows, step)
        found |= np.isin(near, words) & inside
    return found


def _at(tokens: np.ndarray, rows: np.ndarray, step: int) -> tuple[np.ndarray, np.ndarray]:
    """The token id so far from each use, and whether its sentence reaches that far."""
    places = np.clip(rows["place"] + step, rows["start"], rows["end"] - 1)
    return tokens[places], places == rows["place"] + step


def _others(counts: np.ndarray) -> np.ndarray:
    """[word, period]: the word's count in all the other periods."""
    return counts.sum(axis=1, keepdims=True) - counts
