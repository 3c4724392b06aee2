"""The words that label a sense."""

from collections.abc import Callable

import numpy as np
import polars as pl

from lexshift.senses.phrases import telling_phrase
from lexshift.stats.ranges import spread_out

_REACH, _LABELS = 6, 6  # words on each side, where most that tell a sense stand; and labels
_COMMON = 2e-3  # a word with this share of the text counts a quarter
_COMPARED = 150  # uses inside a sense and outside it, which show its commonest company


def label_rates(words: pl.Series, counts: np.ndarray) -> np.ndarray:
    """Each word's share of the text, or 0 for a number, a mark or a stray letter."""
    rates = counts / max(counts.sum(), 1)
    long, lettered = (
        words.str.contains(pattern).fill_null(False).to_numpy()
        for pattern in (r"^(\p{L}.*\w|[\p{Han}\p{Hangul}])", r"^\p{L}")
    )
    return rates * (long | lettered & (rates > _COMMON))  # So "a" is a word, as in "a lot".


def short_label(
    tokens: np.ndarray,
    rows: np.ndarray,
    members: np.ndarray,
    rates: np.ndarray,
    name: Callable[[int], str],
) -> str:
    """The phrase that shows the marked uses, or else the word with two of their context words."""
    some = [np.flatnonzero(members == inside) for inside in (True, False)]
    chosen = np.concatenate([each[:: len(each) // _COMPARED + 1] for each in some])
    rows, members = rows[chosen], members[chosen]
    if phrase := telling_phrase(tokens, rows, members, rates):
        return " ".join(map(name, phrase))
    near = label_words(tokens, rows, np.column_stack([members, ~members]), rates)[0][:2].tolist()
    word = name(int(tokens[rows["place"][0]]))
    return f"{word} ({', '.join(map(name, near))})" if near else word


def label_words(
    tokens: np.ndarray, rows: np.ndarray, members: np.ndarray, rates: np.ndarray
) -> list[np.ndarray]:
    """For each sense, the words near its uses in more documents than is usual.

    `rates` is each token id's share of the text, or 0 for a word that is no use as a label.
    """
    starts = np.maximum(rows["start"], rows["place"] - _REACH)
    lengths = np.minimum(rows["end"], rows["place"] + _REACH + 1) - starts
    near, use = tokens[spread_out(starts, lengths)], np.repeat(np.arange(len(rows)), lengths)
    usable = (near != tokens[rows[0]["place"]]) & (near < len(rates))
    usable[usable] = rates[near[usable]] > 0
    words, near = np.unique(near[usable], return_inverse=True)
    use, senses = use[usable], members.argmax(axis=1)
    homes, shape = np.unique(rows["group"], return_inverse=True)[1], (members.shape[1], len(words))
    seen = np.sort((senses[use] * len(words) + near) * len(rows) + homes[use])
    once_a_document = seen[np.diff(seen, prepend=-1) > 0] // len(rows)
    counts = np.bincount(once_a_document, minlength=shape[0] * shape[1]).reshape(shape)
    sizes = np.bincount(senses, lengths, len(counts))[:, None]
    elsewhere = (counts.sum(axis=0) - counts) / np.maximum(sizes.sum() - sizes, 1)
    expected = sizes * (rates[words] + elsewhere) + 0.5
    scores = counts * np.log((counts + 1e-9) / expected) / (1 + rates[words] / _COMMON) ** 2
    best = np.argsort(-scores, axis=1, kind="stable")[:, :_LABELS]
    return [words[top[score[top] > 0]] for top, score in zip(best, scores, strict=True)]
