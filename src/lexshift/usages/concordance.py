"""Choosing and ordering the lines of a concordance, without writing any of them out."""

from typing import Literal, get_args

import numpy as np

from lexshift.corpus.documents import DATE, YEAR
from lexshift.errors import LexshiftError
from lexshift.usages.query import Query
from lexshift.usages.uses import Uses

Order = Literal["corpus", "date", "left", "right", "random"]
ORDERS: tuple[str, ...] = get_args(Order)
WINDOW = 5  # words on each side, as is usual for collocates
_DEPTH = 3  # words that a sort looks at


def beside(uses: Uses, other: Query, window: int = WINDOW) -> np.ndarray:
    """Marks the uses that have `other` within `window` words, in their own sentence.

    A phrase may hold the word itself, as `human security` does for `security`.
    """
    excerpt, (first, last) = uses.excerpt, uses.spans.T
    homes = np.searchsorted(excerpt.sentences, uses.rows["sentence"])
    low = np.maximum(first - window, excerpt.offsets[homes])
    high = np.minimum(last + window + 1, excerpt.offsets[homes + 1])
    found = np.zeros(len(uses), bool)
    for pattern in other.patterns:
        starts = np.flatnonzero(
            excerpt.tokens[: len(excerpt.tokens) + 1 - len(pattern)] == pattern[0]
        )
        for step, word in enumerate(pattern[1:], 1):
            starts = starts[excerpt.tokens[starts + step] == word]
        near, itself = (
            np.searchsorted(starts, end - len(pattern), "right") - np.searchsorted(starts, begin)
            for begin, end in ((low, high), (first, last + 1))
        )
        found |= near > itself.clip(0)
    return found


def ordered(uses: Uses, order: str) -> Uses:
    """`left` and `right` sort by the words on that side, nearest first."""
    if order not in ORDERS:
        raise LexshiftError(f"--sort is {order!r}. Choose {', '.join(ORDERS)}.")
    if order == "corpus":
        return uses
    if order == "random":
        return uses[np.argsort(draws(uses), kind="stable")]
    if order == "date":
        dates = (
            uses.index.documents.select(YEAR, DATE)
            .with_row_index()
            .sort(YEAR, DATE, nulls_last=True)
        )
        ranks = np.argsort(dates["index"].to_numpy())
        return uses[
            np.lexsort((ranks[uses.documents], uses.rows["period"] * (not dates[YEAR].count())))
        ]
    rows = uses.rows
    places = rows["place"] + np.arange(1, _DEPTH + 1)[:, None] * (-1 if order == "left" else 1)
    inside = (places >= rows["start"]) & (places < rows["end"])
    ranks = uses.index.vocabulary["key"].rank("dense").fill_null(0).to_numpy().astype(np.int64)
    ranks = np.append(ranks, len(ranks) + 1)  # for a phrase, which is one token beyond them
    # Lines that stop short come last, where they do not hide the patterns.
    keys = np.where(inside, ranks[uses.tokens[places * inside]], len(ranks) + 1)
    return uses[np.lexsort(keys[::-1])]


def draws(uses: Uses) -> np.ndarray:
    """A random number for each use. It follows from its sentence's words and its place there."""
    rows = uses.rows
    key = ((rows["priority"] << 20) + rows["place"] - rows["start"]).astype(np.uint64)
    for multiplier in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):  # SplitMix64's
        key = (key ^ (key >> np.uint64(30))) * np.uint64(multiplier)
    return key ^ (key >> np.uint64(31))


def queue(uses: Uses) -> np.ndarray:
    """Places in `uses`: one from each period in turn, at random. Any start of it is a fair sample.

    It is the same for every coder, and in every run of the same design.
    """
    periods, numbers = uses.rows["period"], draws(uses)
    order, turns = np.lexsort((numbers, periods)), np.empty(len(uses), int)
    turns[order] = np.arange(len(uses)) - np.searchsorted(periods[order], periods[order])
    return np.lexsort((numbers, turns))  # The order within a round does not betray the period.
