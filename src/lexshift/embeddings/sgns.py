"""The skip-gram kernel with negative sampling, on plain arrays.

A centre word and its negatives are the outputs, and the words around it are the contexts. The
contexts share the negatives (Ji et al. 2016), so a step is a small matrix product.

Negatives wait in a queue, and each serves as many centre words as a centre word has negatives.
Those stand more than a window apart, so no context meets a draw twice, and near enough that the
row is still in the CPU's cache. So a centre word loads one new negative, however many it has.

For a vocabulary of n words, rows 0..n of the weights are input vectors, rows n..2n are output
vectors, and a row of zeros fills up a tile that is short of outputs.
"""

from typing import Any

import numba
import numpy as np
from numpy import float32, int64, uint64

from lexshift.embeddings import simd, tile
from lexshift.embeddings.tile import OUTPUTS, SLOTS, prefetch, score, update
from lexshift.jit import kernel

_BATCH = 2048  # centre words whose random choices are drawn together
_AHEAD = 4  # rows are prefetched this many centre words before their use
_SHARED = 10  # most contexts that are scored before any is updated; more can overshoot


@numba.njit(inline="always")
def _random(state: Any) -> tuple[Any, Any]:
    """SplitMix64: the next state and 64 random bits."""
    state += uint64(0x9E3779B97F4A7C15)
    bits = (state ^ (state >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> uint64(27))) * uint64(0x94D049BB133111EB)
    return state, bits ^ (bits >> uint64(31))


@numba.njit(inline="always")
def _below(bits: Any, limit: int) -> Any:
    return ((bits >> uint64(32)) * uint64(limit)) >> uint64(32)


@numba.njit(inline="always")
def _draw(state: Any, noise: np.ndarray) -> tuple[Any, Any]:
    """The next state and a row from the alias table, without a branch."""
    state, bits = _random(state)
    bucket = _below(bits, len(noise))
    other = int64(noise[bucket, 1])
    stay = int64(bits & uint64(0x7FFFFFFF)) < noise[bucket, 0]
    return state, other ^ ((other ^ int64(bucket)) & -int64(stay))


@numba.njit(inline="always")
def _six(rows: np.ndarray, at: Any) -> Any:
    a = uint64(at)
    return (
        rows[a], rows[a + uint64(1)], rows[a + uint64(2)],
        rows[a + uint64(3)], rows[a + uint64(4)], rows[a + uint64(5)],
    )  # fmt: skip


@kernel(simd, tile)
def train_sentences(
    weights: np.ndarray,
    tokens: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    keep: np.ndarray,
    noise: np.ndarray,
    window: int,
    negatives: int,
    first_rate: float,
    last_rate: float,
    seed: Any,
    busy: int,
    home: int,
) -> None:
    """Train on the sentences `tokens[starts[s]:ends[s]]`, in order.

    `keep[token]` is (its row, its chance in 2**31 to survive subsampling). `noise` is an alias
    table of (chance in 2**31, other row). The first `busy` words are trained in this thread's
    own copy of their rows, which starts at row `home`: inputs, then outputs.
    """
    words, state = len(noise), uint64(seed)
    groups = negatives // OUTPUTS + 1
    stride = groups * OUTPUTS
    capacity = _BATCH + (ends - starts).max()
    rows = np.zeros(capacity + window + _AHEAD + 1, int64)
    lows, sizes = np.empty(capacity, int64), np.empty(capacity, int64)
    outputs = np.full((capacity + _AHEAD) * stride, 2 * words, int64)
    lag = 2 * window + 1
    queue = np.zeros(capacity + lag * negatives, int64)
    steps = np.zeros(_SHARED // 2 * SLOTS, float32)
    goals = np.zeros(groups * 2 * SLOTS, float32)
    goals[0] = goals[OUTPUTS] = 1

    sentence = 0
    while sentence < len(starts):
        rate = first_rate + (last_rate - first_rate) * sentence / len(starts)
        for output in range(negatives + 1):
            slot = (2 * (output // OUTPUTS) + 1) * SLOTS + output % OUTPUTS
            goals[slot] = goals[slot + OUTPUTS] = rate

        # Subsample a batch of sentences, and give each word its window.
        count = 0
        while sentence < len(starts) and count < _BATCH:
            first = count
            for position in range(starts[sentence], ends[sentence]):
                state, bits = _random(state)
                token = uint64(tokens[uint64(position)])
                rows[uint64(count)] = keep[token, 0]
                count += int64(bits >> uint64(33)) < keep[token, 1]
            for i in range(first, count):
                state, bits = _random(state)
                reach: Any = 1 + int64(_below(bits, window))
                lows[uint64(i)] = i - min(reach, i - first)
                sizes[uint64(i)] = min(reach, i - first) + min(reach, count - 1 - i)
            sentence += 1

        for i in range(count + lag * (negatives - 1)):
            state, queue[uint64(i)] = _draw(state, noise)
        for i in range(count):
            centre = rows[uint64(i)]
            outputs[uint64(i * stride)] = centre + (home + busy if centre < busy else words)
            rows[uint64(i)] = centre + (home if centre < busy else 0)
            for k in range(1, negatives + 1):
                drawn = queue[uint64(i + lag * (negatives - k))]
                while drawn == centre:
                    state, drawn = _draw(state, noise)
                outputs[uint64(i * stride + k)] = drawn + (home + busy if drawn < busy else words)

        for i in range(count):
            low, size = lows[uint64(i)], sizes[uint64(i)]
            entering = (rows[uint64(i + window + _AHEAD)],)
            centre_and_newest = _six(outputs, (i + _AHEAD) * stride)[:2]
            prefetch(weights, entering, centre_and_newest)
            for group in range(groups):
                at, goal = i * stride + group * OUTPUTS, group * 2 * SLOTS
                six = _six(outputs, at)
                for begin in range(low, low + size, _SHARED):
                    end = min(begin + _SHARED, low + size)
                    slot = 0
                    for j in range(begin, end - 1, 2):
                        pair = rows[uint64(j + (j >= i))], rows[uint64(j + 1 + (j + 1 >= i))]
                        score(weights, pair, six, steps, slot, goals, goal)
                        slot += SLOTS
                    last = (rows[uint64(end - 1 + (end - 1 >= i))],)
                    if (end - begin) & 1:
                        score(weights, last, six, steps, slot, goals, goal)
                    slot = 0
                    for j in range(begin, end - 1, 2):
                        pair = rows[uint64(j + (j >= i))], rows[uint64(j + 1 + (j + 1 >= i))]
                        update(weights, pair, six, steps, slot)
                        slot += SLOTS
                    if (end - begin) & 1:
                        update(weights, last, six, steps, slot)


@kernel()
def share_progress(
    common: np.ndarray, own: np.ndarray, before: np.ndarray, weight: np.ndarray
) -> None:
    """Add what a thread learnt since `before` to the common rows, and take theirs in return."""
    for row in range(len(weight)):
        for i in range(own.shape[1]):
            merged = common[row, i] + weight[row] * (own[row, i] - before[row, i])
            common[row, i] = own[row, i] = before[row, i] = merged


@kernel()
def alias_table(chances: np.ndarray) -> np.ndarray:
    """Walker's table for drawing from `chances` with one look-up."""
    mass = chances * (len(chances) / chances.sum())
    table = np.empty((len(mass), 2), np.uint32)
    small, large = np.empty(len(mass), int64), np.empty(len(mass), int64)
    smalls = larges = 0
    for i in range(len(mass)):
        table[i, 0], table[i, 1] = 2**31, i
        if mass[i] < 1:
            small[smalls] = i
            smalls += 1
        else:
            large[larges] = i
            larges += 1
    while smalls and larges:
        taker, giver = small[smalls - 1], large[larges - 1]
        table[taker, 0], table[taker, 1] = mass[taker] * 2**31, giver
        mass[giver] -= 1 - mass[taker]
        if mass[giver] < 1:
            small[smalls - 1] = giver
            larges -= 1
        else:
            smalls -= 1
    return table
