"""Use vectors for telling senses apart: millions of them, so each is one sum over a table.

They are `static_vectors`' three views in the metric's leading axes. A view is scaled by the length
that it would have if its words were unrelated, so the metric can be applied to the words, once.
"""

from itertools import chain

import numpy as np
from numpy import float32, uint64

from lexshift.jit import kernel
from lexshift.usages import sampling
from lexshift.usages.sampling import REACH
from lexshift.usages.static_vectors import VIEWS, ContextModel

NO_WORD = -1  # in a window: past the sentence's end, or the word itself
_AXES = 64  # of the metric's 128; a row is one line of cache, and 96 find no more planted senses
_BLOCK = 2**11  # words whose 32-bit vectors are held at once, in the processor's cache
_NEAR = 2  # words in each narrow view


@kernel(sampling)
def windows(tokens: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """[use, 2 * `REACH` + 1]: the token ids around each of the `USE` records."""
    found = np.full((len(rows), 2 * REACH + 1), NO_WORD, np.int32)
    for use in range(len(rows)):
        place = rows[use]["place"]
        first, end = (
            max(place - REACH, rows[use]["start"]),
            min(place + REACH + 1, rows[use]["end"]),
        )
        for i in range(first, end):
            token = tokens[uint64(i)]
            found[use, uint64(i - place + REACH)] = NO_WORD if token == tokens[place] else token
    return found


class SenseSpace:
    """One context gives one vector, in any period."""

    def __init__(self, model: ContextModel) -> None:
        known = np.flatnonzero(model.contexts.any(axis=1))
        # Row 0 is for a word without a vector, and the last slot is that of `NO_WORD`.
        self._slots = np.zeros(len(model.contexts) + 1, np.int32)
        self._slots[known] = np.arange(1, len(known) + 1)
        projections = np.array(np.split(model.projection[:, -_AXES:], VIEWS))
        rows = (model.contexts[known[n : n + _BLOCK]] for n in range(0, len(known), _BLOCK))
        parts = (
            (np.einsum("wk,wk->w", b, b)[None], *_in_bytes(b @ projections), *_in_bytes(b[None]))
            for b in chain([np.zeros_like(model.contexts[:1])], rows)
        )
        squares, *tables = (np.concatenate(each, axis=1) for each in zip(*parts, strict=True))
        self._squares, self._views, self._wide = squares[0], tables[:2], tables[2:]
        self._centre = model.centres.mean(axis=0)[-_AXES:]

    def vectors(self, around: np.ndarray) -> np.ndarray:
        """[use, axis], each of length 1, from `windows`."""
        return _summed(around, self._slots, self._squares, *self._views, self._centre)

    def topics(self, around: np.ndarray) -> np.ndarray:
        """The wide view alone, without the metric, which plays topic down."""
        centre = np.zeros(self._wide[0].shape[2], float32)
        return _summed(around, self._slots, self._squares, *self._wide, centre)


def _in_bytes(tables: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row in 8 bits, and its step. Fetching rows from memory takes most of the time."""
    steps = np.abs(tables).max(axis=2) / 127
    return np.rint(tables / (steps[..., None] + 1e-30)).astype(np.int8), steps


@kernel(sampling, fastmath=True)
def _summed(
    around: np.ndarray,
    slots: np.ndarray,
    squares: np.ndarray,
    tables: np.ndarray,
    steps: np.ndarray,
    centre: np.ndarray,
) -> np.ndarray:
    """`tables` is [view, slot, axis], for the wide view alone or for all. It comes last."""
    axes, views = tables.shape[2], len(tables)
    vectors, vector = np.empty((len(around), axes), float32), np.empty(axes, float32)
    table, places = tables.reshape(-1, axes), np.zeros(2 * REACH + 2 * _NEAR + 4, uint64)
    weights, own = np.zeros(len(places), float32), np.empty(2 * REACH + 1, np.int32)
    for use in range(len(around)):
        for i in range(2 * REACH + 1):
            own[i] = slots[around[use, i]]
        count = 0
        for view in range(views):
            reach = REACH if view == views - 1 else _NEAR
            first = REACH + 1 if view == 1 else REACH - reach
            end = REACH if view == 0 and views > 1 else REACH + reach + 1
            start, square = count, float32(1e-12)
            for i in range(first, end):
                weight = float32(reach + 1 - abs(i - REACH))
                places[count] = view * tables.shape[1] + own[i]
                weights[count] = weight * steps[view, own[i]]
                square += weight * weight * squares[own[i]]
                count += own[i] > 0
            scale = float32(1) / np.sqrt(square)
            for i in range(start, count):
                weights[i] *= scale
        weights[count : count + 3] = 0
        for k in range(axes):
            vector[k] = -centre[k]
        # Four words a pass, or storing the sum takes most of the time.
        for i in range(0, count, 4):
            a, b, c, d = places[i], places[i + 1], places[i + 2], places[i + 3]
            wa, wb, wc, wd = weights[i], weights[i + 1], weights[i + 2], weights[i + 3]
            for k in range(axes):
                first_two = wa * float32(table[a, k]) + wb * float32(table[b, k])
                vector[k] += first_two + wc * float32(table[c, k]) + wd * float32(table[d, k])
        square = float32(1e-12)
        for k in range(axes):
            square += vector[k] * vector[k]
        scale = float32(1) / np.sqrt(square)
        for k in range(axes):
            vectors[use, k] = vector[k] * scale
    return vectors
