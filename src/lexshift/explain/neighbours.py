"""A word's nearest neighbours in each period, and how they changed."""

import difflib
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

_CLOSE, _NEAR = 25, 100  # ranks
_CANDIDATES = 50_000  # the commonest words of a period
_SHOWN = 10
_ALIKE = 0.74  # the share of their letters that two spellings of a word have in common


@dataclass
class Around:
    """A word's surroundings in one period, nearest first."""

    held: list[int]  # among the closest in at least two replicates in three
    near: list[int]  # a wider circle, by mean similarity


def surroundings(table: pl.DataFrame, ids: np.ndarray, period: int) -> list[Around]:
    start, end = np.searchsorted(table["period"].to_numpy(), (period, period + 1))
    rows, found = table[int(start) : int(end)], {}
    known, replicates = rows["id"].to_numpy(), [c.to_numpy() for c in rows.drop("period", "id")]
    candidates = [vectors[:_CANDIDATES].astype(np.float32) for vectors in replicates]
    asked, size = np.flatnonzero(np.isin(known, ids)), min(len(known), _CANDIDATES)
    for first in range(0, len(asked) if replicates else 0, 64):
        some = asked[first : first + 64]
        each = zip(replicates, candidates, strict=True)
        products = np.array([own[some].astype(np.float32) @ all_.T for own, all_ in each])
        for row, alike in zip(some, products.swapaxes(0, 1), strict=True):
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
    old: Around, new: Around, name: Callable[[int], str], growth: Callable[[list[int]], np.ndarray]
) -> dict:
    """`growth` is words' later frequency over their earlier, or NaN where there are no counts."""
    lost = [word for word in old.held if word not in new.near]
    gained = [word for word in new.held if word not in old.near]
    ranked = sorted([*enumerate(old.held), *enumerate(new.held)])
    kept = list(dict.fromkeys(word for _, word in ranked if word not in lost + gained))
    falling, rising = (
        _names(lost, name, ~(growth(lost) >= 1 / 3)),
        _names(new.near, name, ~(growth(new.near) <= 2)),
    )
    matches = (
        (word, difflib.get_close_matches(letters, rising, 1, _ALIKE))
        for letters, word in falling.items()
    )
    respelled = [(word, rising[match[0]]) for word, match in matches if match]
    pairs = {word for pair in respelled for word in pair}
    leading = lost[:_SHOWN] + gained[:_SHOWN]
    lists = {"old": old.held, "new": new.held, "kept": kept} | {
        side: [word for word in words if word not in pairs]
        for side, words in (("lost", lost), ("gained", gained))
    }
    return {side: [name(word) for word in words[:_SHOWN]] for side, words in lists.items()} | {
        "respelled": [[name(a), name(b)] for a, b in respelled[:_SHOWN]],
        "only_spelling": 3 * sum(word in pairs for word in leading) >= 2 * len(leading) > 0,
    }


def _names(words: list[int], name: Callable[[int], str], which: np.ndarray) -> dict[str, int]:
    """Words by their letters, accents apart."""
    chosen = np.array(words, int)[which].tolist()
    return {"".join(filter(str.isalpha, unicodedata.normalize("NFD", name(w)))): w for w in chosen}
