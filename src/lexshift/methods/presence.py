"""Words that are used in some of the text, and all but absent from the rest."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from lexshift.corpus.subcorpus import Subcorpus

_CHANCE = 0.05  # shared among the boundaries between periods
# Forerunners and stragglers, which a frequent word always has: a share of its uses, up to a count.
_TRACE, _LARGEST_TRACE = 0.01, 25
_FALL = 50  # times as rare as in its time of use
_STEP = 3  # times as rare as in the period beside, where a word fades over a long time
_LONG = 1.5  # times the period beside, so more than one period


def first_periods(texts: Sequence[Subcorpus], ids: np.ndarray, least: int) -> np.ndarray:
    """For each word, the number of the period that it arrives in, or 0 if it was always there.

    Before that period it has fewer than `least` uses, or a mere trace. Neither its rate since, nor
    its rate and its witnesses in that very period, would leave that to chance. Copies count once.
    """
    return arrivals([text.without_repeats() for text in texts], ids, least)


def arrivals(texts: Sequence[Subcorpus], ids: np.ndarray, least: int) -> np.ndarray:
    """The same, for texts that have no copies."""
    uses = sum(text.counts[ids] for text in texts)
    words, few = (
        sum(text.words for text in texts),
        np.maximum(least, np.minimum(_TRACE * uses, _LARGEST_TRACE)),
    )
    found, uses_before, words_before = np.zeros(len(ids), int), np.zeros(len(ids), int), 0
    for number, (text, following) in enumerate(pairwise(texts), 1):
        uses_before, words_before = uses_before + text.counts[ids], words_before + text.words
        uses, words = uses - text.counts[ids], words - text.words
        # In a short span, a word is easily missed. There even no use at all counts as one.
        short = len(texts) > 2 and 2 * words_before < words / (len(texts) - number)
        seen = np.maximum(uses_before, short)
        absent = (uses_before < few) & (uses / words * words_before >= _FALL * seen)
        beside = following.counts[ids] / following.words * words_before
        long = words_before > _LONG * following.words
        absent &= beside >= np.maximum(_STEP, (_STEP if long else _FALL) * uses_before)
        spread, share = following.spread[ids], following.words / (following.words + words_before)
        shared = (share**spread < _CHANCE / (len(texts) - 1)) | (spread == following.group_count)
        found[(uses >= least) & absent & shared] = number
    return found
