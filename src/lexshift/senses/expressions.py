"""Fixed expressions, such as "a lot" and "security council". Each is a sense of its own."""

import numpy as np

from lexshift.senses.clustering import Likeness, cosine_distances, fewest_members, least_distance
from lexshift.senses.phrases import PAIRS, phrase_keys

_SMALLEST = 0.05  # of the uses; most words have many rarer collocations
_BOUND = 10  # times as often beside the word as elsewhere; "the" is seldom that, and "a" in "a lot"
_MOST = 3  # so that they leave room for other senses


def fixed_expressions(
    tokens: np.ndarray, rows: np.ndarray, vectors: np.ndarray, uses: int, rates: np.ndarray
) -> list[tuple[int, int]]:
    """Each one's row and value in `phrase_keys`, commonest first.

    An expression is the word with a neighbour that is bound to it, in uses that are unlike the
    rest. `rows` are some of the word's `uses`, and `rates` each token id's share of the text.
    """
    keys, candidates = phrase_keys(tokens, rows), []
    for span in PAIRS:
        values, counts = np.unique(keys[span][keys[span] >= 0], return_counts=True)
        common = counts >= max(fewest_members(uses), _SMALLEST * uses)
        for value, count in zip(values[common].tolist(), counts[common].tolist(), strict=True):
            beside = value >> 31
            if beside < len(rates) and 0 < _BOUND * rates[beside] < count / uses:
                candidates.append((-count, span, value))
    if not candidates:
        return []
    likeness, rest, found = Likeness(vectors, rows["group"]), np.ones(len(rows), bool), []
    for _, span, value in sorted(candidates):
        inside = rest & (keys[span] == value)
        members = np.column_stack([inside, rest & ~inside]).astype(np.float32)
        products, pairs = likeness.between(members)
        shared = 2 * pairs.diagonal() >= members.sum(axis=0) ** 2  # and so no one witness's habit
        large = shared.all() and members.sum(axis=0).min() >= fewest_members(uses)
        if large and cosine_distances(products, pairs)[0, 1] > least_distance(uses):
            found.append((span, value))
            rest &= ~inside
    return found[:_MOST]
