"""How the contexts of all words differ between two sides: in genre, topic, spelling or scanning.

A group of uses whose contexts are new for every word is a new kind of text, not a new sense.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from lexshift.corpus.subcorpus import Subcorpus
from lexshift.jit import kernel
from lexshift.usages.sampling import REACH, USE
from lexshift.usages.sense_vectors import NO_WORD, windows

_PRIOR_USES = 3  # added to a word's count on the smaller side, so that a rare word says little
_STRONGEST = 2  # log odds; one word must not decide, or every new collocate would be a new genre
_TRIALS = 5000  # sentences of each side; they fix one slope to about 3%


class Background(NamedTuple):
    """Each array is by token id, and has one more item for `NO_WORD`."""

    counts: np.ndarray  # [side]: a word's uses there
    rates: np.ndarray  # its share of the text
    growth: np.ndarray  # [side]: the log of how much commoner it is there than on the other side
    leans: np.ndarray  # [half]: what it adds to the log odds that a context is a later one

    @classmethod
    def of(cls, earlier: Sequence[Subcorpus], later: Sequence[Subcorpus]) -> "Background":
        """Where the sides do not differ, all leans are close to 0.

        Even groups are judged by the odd groups' counts, and odd by even, so that no document's
        own names give it away.
        """
        totals, odd = (
            np.array([np.append(sum(map(count, side)), 0) for side in (earlier, later)])
            for count in (lambda text: text.counts, lambda text: text[text.groups % 2 == 1].counts)
        )
        rates, growth = totals.sum(axis=0) / totals.sum(), _log_ratios(*totals)
        rates[NO_WORD] = sum(map(len, (*earlier, *later))) / totals.sum()
        leans = np.array([_log_ratios(*half) for half in (odd, totals - odd)])
        leans = leans.clip(-_STRONGEST, _STRONGEST)
        tokens, trials = earlier[0].store.tokens, map(_trials, (earlier, later))
        sums = [_lean(windows(tokens, rows), rows["group"].copy(), leans) for rows in trials]
        leans *= np.float32(_slope(*sums))
        return cls(totals, rates.astype(np.float32), np.array([-growth, growth]), leans)

    def lean(self, around: np.ndarray, groups: np.ndarray) -> np.ndarray:
        """Each use's log odds of being later, from its `windows` and its group in its period."""
        return _lean(around, np.ascontiguousarray(groups), self.leans)


def _log_ratios(old: np.ndarray, new: np.ndarray) -> np.ndarray:
    floor = _PRIOR_USES / max(min(old.sum(), new.sum()), 1)
    ratios = (new / max(new.sum(), 1) + floor) / (old / max(old.sum(), 1) + floor)
    return np.log(ratios, dtype=np.float32)


def _trials(texts: Sequence[Subcorpus]) -> np.ndarray:
    """The middle words of evenly spaced sentences, as `USE` records."""
    sentences, groups = (
        np.concatenate([getattr(text, name) for text in texts]) for name in ("sentences", "groups")
    )
    chosen = np.linspace(0, len(sentences) - 1, _TRIALS).astype(int)
    rows, offsets = np.zeros(_TRIALS, USE), texts[0].store.offsets
    rows["start"], rows["end"] = offsets[sentences[chosen]], offsets[sentences[chosen] + 1]
    rows["place"], rows["group"] = (rows["start"] + rows["end"]) // 2, groups[chosen]
    return rows


def _slope(old: np.ndarray, new: np.ndarray) -> float:
    """By logistic regression. The words of a context are not independent, so it is below 1."""
    design = np.column_stack([np.append(old, new), np.ones(len(old) + len(new))])
    later, fitted = np.arange(len(design)) >= len(old), np.zeros(2)
    for _ in range(8):  # Newton's method
        chances = expit(design @ fitted)
        curvature = (design.T * chances * (1 - chances)) @ design + np.eye(2)
        fitted += np.linalg.solve(curvature, design.T @ (later - chances))
    return float(np.clip(fitted[0], 0, 1))


@kernel(fastmath=True)
def _lean(around: np.ndarray, groups: np.ndarray, leans: np.ndarray) -> np.ndarray:
    """The words next to a use are its own affair, and are left out."""
    sums = np.zeros(len(around), np.float32)
    for use in range(len(around)):
        table, total = leans[groups[use] % 2], np.float32(0)
        for i in range(REACH - 1):
            total += table[around[use, i]] + table[around[use, REACH + 2 + i]]
        sums[use] = total
    return sums
