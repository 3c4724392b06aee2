"""A word's nearest neighbours in each period, and how they changed."""

import difflib
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

_CLOSE, _NEAR = 25, 100  # ranks
_SHOWN = 10


@dataclass
class Around:
    """A word's surroundings in one period, nearest first."""

    held: list[int]  # among the closest in at least two replicates in three
    near: list[int]  # a wider circle, by mean similarity


def surroundings(table: pl.DataFrame, ids: np.ndarray, period: int) -> Iterator[Around]:
    rows = table.filter(period=period)
    known = rows["id"].to_numpy()
    replicates = [c.to_numpy().astype(np.float32) for c in rows.drop("period", "id")]
    for start in range(0, len(ids), 256):
        some = ids[start : start + 256]
        at = np.searchsorted(known, some).clip(max=max(len(known) - 1, 0))
        if len(known) < 2 or not replicates:
            yield from (Around([], []) for _ in some)
            continue
        alike = np.array([vectors[at] @ vectors.T for vectors in replicates])
        alike[:, np.arange(len(some)), at] = 0
        close = np.partition(alike, -min(_CLOSE, len(known)), axis=2)[..., -min(_CLOSE, len(known))]
        for number, word in enumerate(some):
            mean = alike[:, number].mean(axis=0) * (known[at[number]] == word)
            near = np.argpartition(-mean, min(_NEAR, len(known) - 1))[:_NEAR]
            near = near[np.lexsort((near, -mean[near]))]
            near = near[mean[near] > 0]
            votes = (alike[:, number, near] >= close[:, number, None]).sum(axis=0)
            yield Around(
                known[near[3 * votes >= 2 * len(replicates)]].tolist(), known[near].tolist()
            )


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
    old: Around, new: Around, name: Callable[[int], str], growth: Callable[[int], float | None]
) -> dict:
    """`growth` is a word's later frequency over its earlier one."""
    lost = [word for word in old.held if word not in new.near]
    gained = [word for word in new.held if word not in old.near]
    ranked = sorted([*enumerate(old.held), *enumerate(new.held)])
    kept = list(dict.fromkeys(word for _, word in ranked if word not in lost + gained))
    respelled = [
        (before, after)
        for before in lost
        if (growth(before) or 0) < 1 / 3
        for after in new.near
        if (growth(after) or np.inf) > 2 and _same_word(name(before), name(after))
    ]
    respelled = list(dict(reversed(respelled)).items())[::-1]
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


def _same_word(a: str, b: str) -> bool:
    """Alike in their letters, accents apart."""
    a, b = ("".join(filter(str.isalpha, unicodedata.normalize("NFD", w))) for w in (a, b))
    return difflib.SequenceMatcher(None, a, b).ratio() >= 0.74
