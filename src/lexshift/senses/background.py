"""How the contexts of all words differ between two sides: in genre, topic, spelling or scanning.

A group of uses whose contexts are new for every word is a new kind of text, not a new sense.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from lexshift.corpus.subcorpus import Subcorpus
from lexshift.jit import kernel
from lexshift.usages import sampling
from lexshift.usages.sampling import USE

_REACH = 10  # words on each side, as in a use's vector
_PRIOR_USES = 3  # added to a word's count on the smaller side, so that a rare word says little
_STRONGEST = 2  # log odds; one word must not decide, or every new collocate would be a new genre
_TRIALS = 5000  # sentences of each side; they fix one slope to about 3%


def word_leans(earlier: Sequence[Subcorpus], later: Sequence[Subcorpus]) -> np.ndarray:
    """[half, token id]: what a word in a context adds to the log odds that it is a later one.

    Even groups are judged by the odd groups' counts, and odd by even, so that no document's own
    names give it away. Where the sides do not differ, all leans are close to 0.
    """
    leans = np.zeros((2, len(earlier[0].counts)), np.float32)
    for half, table in enumerate(leans):
        old, new = (
            np.sum([text[text.groups % 2 != half].counts for text in side], axis=0)
            for side in (earlier, later)
        )
        if smaller := min(old.sum(), new.sum()):
            floor = _PRIOR_USES / smaller
            ratios = (new / new.sum() + floor) / (old / old.sum() + floor)
            table[:] = np.log(ratios).clip(-_STRONGEST, _STRONGEST)
    tokens = earlier[0].store.tokens
    sums = [lean_of_uses(tokens, _trials(side), leans) for side in (earlier, later)]
    return leans * np.float32(_slope(*sums))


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
    for _ in range(8):
        chances = expit(design @ fitted)
        curvature = (design.T * chances * (1 - chances)) @ design + np.eye(2)
        fitted += np.linalg.solve(curvature, design.T @ (later - chances))
    return float(np.clip(fitted[0], 0, 1))


@kernel(sampling)
def lean_of_uses(tokens: np.ndarray, rows: np.ndarray, leans: np.ndarray) -> np.ndarray:
    """Each use's log odds of being later. The words next to it are its own affair, and left out."""
    sums = np.zeros(len(rows), np.float32)
    for use in range(len(rows)):
        place, table = rows[use]["place"], leans[rows[use]["group"] % 2]
        first, end = rows[use]["start"], rows[use]["end"]
        for i in range(max(place - _REACH, first), min(place + _REACH + 1, end)):
            if abs(i - place) > 1 and tokens[i] != tokens[place]:
                sums[use] += table[tokens[i]]
    return sums
