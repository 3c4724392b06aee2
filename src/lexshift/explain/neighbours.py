"""A word's nearest neighbours in each period, and how they changed."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from lexshift.embeddings.replicates import STEPS

_CLOSE, _NEAR = 25, 100  # ranks; the gap keeps a small slip in rank from counting as a loss
_CANDIDATES = 50_000  # the commonest words of a period; rarer ones have poor vectors
_SHOWN = 10  # the number that papers on word vectors list
# A common word's vector is near the middle, where the vectors of rare words lie for want of data.
# So a neighbour counts as less alike if it is past this rank, and ten times the word's own.
_COMMON, _RARER, _DISCOUNT = 3000, 10, 0.1  # the last is for each factor of e beyond that


@dataclass
class Around:
    """A word's surroundings in one period, nearest first."""

    held: list[int]  # among the closest in at least two replicates in three
    near: list[int]  # a wider circle, by mean similarity


def surroundings(table: pl.DataFrame, ids: np.ndarray, period: int) -> list[Around]:
    start, end = np.searchsorted(table["period"].to_numpy(), (period, period + 1))
    rows, found = table[int(start) : int(end)], {}
    known, replicates = rows["id"].to_numpy(), [c.to_numpy() for c in rows.drop("period", "id")]
    candidates = [vectors[:_CANDIDATES] / np.float32(STEPS**2) for vectors in replicates]
    asked, size = np.flatnonzero(np.isin(known, ids)), min(len(known), _CANDIDATES)
    ranks = np.log(np.arange(1, size + 1, dtype=np.float32))
    for first in range(0, len(asked) if replicates else 0, 64):
        some = asked[first : first + 64]
        each = zip(replicates, candidates, strict=True)
        products = np.array([own[some].astype(np.float32) @ all_.T for own, all_ in each])
        for row, alike in zip(some, products.swapaxes(0, 1), strict=True):
            alike -= _DISCOUNT * np.maximum(ranks - np.log(max(_COMMON, _RARER * row)), 0)
            alike[:, row : row + 1] = 0
            close, mean = (
                np.partition(alike, -min(_CLOSE, size))[:, -min(_CLOSE, size)],
                alike.mean(axis=0),
            )
            near = np.argpartition(-mean, min(_NEAR, size - 1))[:_NEAR]
            near = near[np.lexsort((near, -mean[near]))]
            near = near[mean[near] > 0]
            held = 3 * (alike[:, near] >= close[:, None]).sum(axis=0) >= 2 * len(replicates)
            found[known[row]] = Around(known[near[held]].tolist(), known[near].tolist())
    return [found.get(word, Around([], [])) for word in ids]


def merged(periods: Sequence[Around]) -> Around:
    """Several periods as one. A neighbour must be near in at least half of them."""
    weights: dict[int, float] = {}
    for around in periods:
        for rank, word in enumerate(around.held):
            weights[word] = weights.get(word, 0) + 1 / (rank + 5)
    attested = [around for around in periods if around.near]
    votes = Counter(word for around in attested for word in around.near)
    near = [word for word, count in votes.items() if 2 * count >= len(attested)]
    held = sorted(weights.keys() & near, key=lambda word: (-weights[word], word))
    return Around(held, near)


def changes(
    old: Around,
    new: Around,
    name: Callable[[int], str],
    replaced: Mapping[str, Sequence[str]],
    changed: bool,
) -> dict:
    """`replaced` has, under each of its forms, each earlier and later spelling of a word.

    Those were found to replace each other across the corpus. Mostly they were then read as one
    word, and so cannot be why a word was found to have `changed`.
    """
    lost = [word for word in old.held if word not in new.near]
    gained = [word for word in new.held if word not in old.near]
    ranked = sorted([*enumerate(old.held), *enumerate(new.held)])
    held = list(dict.fromkeys(word for _, word in ranked))
    kept = [word for word in held if word not in lost + gained]
    pairs = {word: replaced[name(word)] for word in held if name(word) in replaced}
    if pairs:
        circles = [set(map(name, side.near)) for side in (old, new)]
        pairs = {w: p for w, p in pairs.items() if not any(c.isdisjoint(p) for c in circles)}
    leading = lost[:_SHOWN] + gained[:_SHOWN] + [w for w in kept if w in pairs and not changed]
    lists = {"old": old.held, "new": new.held, "kept": kept} | {
        side: [word for word in words if word not in pairs]
        for side, words in (("lost", lost), ("gained", gained))
    }
    respelled = list(dict.fromkeys(map(tuple, pairs.values())))
    return {side: [name(word) for word in words[:_SHOWN]] for side, words in lists.items()} | {
        "respelled": [list(pair) for pair in respelled[:_SHOWN]],
        "only_spelling": 3 * sum(word in pairs for word in leading) >= 2 * len(leading) > 0,
    }
