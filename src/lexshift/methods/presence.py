"""Words that are used in some of the text, and all but absent from the rest."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from lexshift.corpus.subcorpus import Subcorpus

_CHANCE = 0.05


def first_periods(texts: Sequence[Subcorpus], ids: np.ndarray, least: int) -> np.ndarray:
    """For each word, the number of the period that it arrives in, or 0 if it was always there.

    Before that period it has fewer than `least` uses, which neither its rate in that period, nor
    its rate since, nor the number of groups that use it would leave to chance.
    """
    uses, spread = (sum(getattr(t, name)[ids] for t in texts) for name in ("counts", "spread"))
    words, groups = sum(text.words for text in texts), sum(text.group_count for text in texts)
    found, uses_before, words_before = np.zeros(len(ids), int), np.zeros(len(ids), int), 0
    for number, (text, following) in enumerate(pairwise(texts), 1):
        uses_before, words_before = uses_before + text.counts[ids], words_before + text.words
        uses, words = uses - text.counts[ids], words - text.words
        spread, groups = spread - text.spread[ids], groups - text.group_count
        expected = np.minimum(uses / words, following.counts[ids] / following.words) * words_before
        absent = (uses_before < least) & (expected >= np.maximum(3, 50 * uses_before))
        shared = ((words / (words + words_before)) ** spread < _CHANCE) | (spread == groups)
        found[(uses >= least) & absent & shared] = number
    return found
