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
from lexshift.embeddings.simd import prefetch_span
from lexshift.embeddings.tile import OUTPUTS, SLOTS, prefetch, score, update
from lexshift.jit import kernel

_BATCH = 2048  # centre words whose random choices are drawn together
_AHEAD = 4  # centre words or sentences, by which a prefetch comes before the use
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
def _six(outputs: np.ndarray, first: Any, centre: Any) -> Any:
    k, i = uint64(first), uint64(centre)
    return (
        outputs[k, i], outputs[k + uint64(1), i], outputs[k + uint64(2), i],
        outputs[k + uint64(3), i], outputs[k + uint64(4), i], outputs[k + uint64(5), i],
    )  # fmt: skip


@numba.njit
def _subsample(
    tokens: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    keep: np.ndarray,
    window: int,
    state: Any,
    rows: np.ndarray,
    lows: np.ndarray,
    highs: np.ndarray,
) -> tuple[int, int, Any]:
    """Fill `rows` with a batch of kept words, whose windows run from `lows` to `highs`.

    Gives the numbers of sentences read and of words kept, and the next state.
    """
    sentence = count = 0
    lasts = np.empty(len(lows), int64)  # at a sentence's first word, its last
    while sentence < len(starts) and count < _BATCH:
        first, coming = count, min(sentence + _AHEAD, len(starts) - 1)
        prefetch_span(tokens, starts[coming], ends[coming])
        for position in range(starts[sentence], ends[sentence]):
            state, bits = _random(state)
            token, i = uint64(tokens[uint64(position)]), uint64(count)
            rows[i], lows[i], highs[i] = keep[token, 0], first, bits & uint64(0xFFFFFFFF)
            count += int64(bits >> uint64(33)) < keep[token, 1]
        lasts[first] = count - 1
        sentence += 1
    for word in range(count):
        i = uint64(word)
        reach, first = 1 + (highs[i] * window >> 32), lows[i]
        lows[i], highs[i] = max(word - reach, first), min(word + reach, lasts[uint64(first)])
    return sentence, count, state


@numba.njit(inline="always")
def _output_row(word: Any, words: int, busy: int, home: int) -> Any:
    return word + (home + busy if word < busy else words)


@numba.njit
def _choose_outputs(
    centres: np.ndarray,
    noise: np.ndarray,
    lag: int,
    state: Any,
    busy: int,
    home: int,
    outputs: np.ndarray,
) -> Any:
    """Fill `outputs[:, i]` with the rows of `centres[i]` and its negatives, the newest first.

    Gives the next state. Negatives that equal their centre word are few, and are mended in a pass
    of their own, so that the other loops compile to vector instructions.
    """
    count, negatives, words, own = uint64(len(centres)), len(outputs) - 1, len(noise), outputs[0]
    queue, clash = np.empty(len(centres) + lag * (negatives - 1), int64), np.zeros(count, int64)
    for i in range(uint64(len(queue))):
        state, drawn = _draw(state, noise)
        queue[i] = _output_row(drawn, words, busy, home)
    for i in range(count):
        own[i] = _output_row(centres[i], words, busy, home)
    for k in range(1, negatives + 1):
        waiting, served = queue[lag * (negatives - k) :], outputs[k]
        for i in range(count):
            served[i] = waiting[i]
            clash[i] |= waiting[i] == own[i]
    for i in range(count):
        for k in range(1, 1 + negatives * clash[i]):
            while outputs[k, i] == own[i]:
                state, drawn = _draw(state, noise)
                outputs[k, i] = _output_row(drawn, words, busy, home)
    return state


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
    capacity = _BATCH + (ends - starts).max()
    rows = np.zeros(capacity + window + _AHEAD + 1, int64)
    lows, highs = np.empty(capacity, int64), np.empty(capacity, int64)
    outputs = np.full((groups * OUTPUTS, capacity + _AHEAD), 2 * words, int64)
    steps = np.zeros(_SHARED // 2 * SLOTS, float32)
    goals = np.zeros(groups * 2 * SLOTS, float32)
    goals[0] = goals[OUTPUTS] = 1

    sentence = 0
    while sentence < len(starts):
        rate = first_rate + (last_rate - first_rate) * sentence / len(starts)
        for output in range(negatives + 1):
            slot = (2 * (output // OUTPUTS) + 1) * SLOTS + output % OUTPUTS
            goals[slot] = goals[slot + OUTPUTS] = rate

        read, count, state = _subsample(
            tokens, starts[sentence:], ends[sentence:], keep, window, state, rows, lows, highs
        )
        sentence += read
        lag, used = 2 * window + 1, outputs[: negatives + 1]
        state = _choose_outputs(rows[:count], noise, lag, state, busy, home, used)
        for i in range(uint64(count)):
            rows[i] += home if rows[i] < busy else 0

        for i in range(count):
            low, high = lows[uint64(i)], highs[uint64(i)]
            entering = (rows[uint64(i + window + _AHEAD)],)
            centre_and_newest = _six(outputs, 0, i + _AHEAD)[:2]
            prefetch(weights, entering, centre_and_newest)
            for group in range(groups):
                six, goal = _six(outputs, group * OUTPUTS, i), group * 2 * SLOTS
                for begin in range(low, high, _SHARED):
                    end = min(begin + _SHARED, high)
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
