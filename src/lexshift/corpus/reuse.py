"""Text reuse: the sentences that repeat an earlier one, through misread letters and small edits.

A sentence is a copy if most of its words stand in one earlier place, in the same order. Places
worth comparing come from MinHash (Broder, 1997) over runs of three words. One pass gives a
sentence all its keys, so time is linear in the words, and memory in the sentences.
"""

from typing import Any

import numba
import numpy as np
from numpy import uint64

from lexshift.jit import kernel

ORIGINAL = -1  # in place of a source

# Two copies with 3% of their letters misread share a round's key one time in four. Six rounds
# then match five in six, and a third copy has twice the chances.
_ROUNDS = 6
# The share of a copy's words that its source has. Two such copies agree in about 73%.
_SHARED = 0.6
# The shared words must be too unlikely to meet by chance or in a stock phrase. A word of running
# text carries about 10 bits, so this is some eight words.
_SHARED_BITS = 80.0
_SHARED_IF_SHORT = 0.7  # with half as many bits, as in a short post after "RT @name"
_SHARED_IN_PASSAGE = 0.4  # the same, where the sentences beside the two are copy and source
# A short sentence of such a passage has too few words for that. It needs one word of so many bits.
_SHORT, _RARE_WORD = 12, 12.0
# Before two sentences are read, their sketches must share so much more than chance. Misread copies
# have about a half.
_SKETCHED = 0.25
_ANCHOR = 3  # words; a shorter copy, such as a paragraph's number, opens no passage
_BRIDGED = 3  # sentences, across which a passage is followed
_CHUNK = 2**19  # sentences in one call of a kernel, so that Ctrl-C is heard
_NO_KEY = 2**32 - 1  # above every hash, and so the minimum of none
_PAIR_BITS = 13  # of the slots for the pairs of words of one place; few sentences fill a fiftieth


def find_sources(
    tokens: np.ndarray,
    offsets: np.ndarray,
    hashes: np.ndarray,
    sentences: np.ndarray,
    counts: np.ndarray,
) -> np.ndarray:
    """For each of `sentences`, the place among them of the first one of its family, or `ORIGINAL`.

    `tokens`, `offsets` and `hashes` are a store's, and `counts` the uses of each token id.
    """
    words = max(int(counts.sum()), 1)
    bits = np.log2(words / np.maximum(counts, 1)).astype(np.float32)
    text = tokens, offsets, sentences, bits
    sources, pairs = np.full(len(sentences), ORIGINAL, np.int32), np.zeros(2**_PAIR_BITS, np.uint32)
    _match_exactly(hashes, sentences, np.full(len(sentences) * 3 // 2 + 1, -1, np.int32), sources)
    keys = np.full((_ROUNDS, len(sentences)), _NO_KEY, np.uint32)
    sketches = np.zeros(len(sentences), np.uint64)
    for first in range(0, len(sentences), _CHUNK):
        # A run of three words that chance would print even once is too common to point to a source.
        _find_keys(text, first, np.log2(words) + 2, sources, keys, sketches)
    for its in keys:
        places = np.flatnonzero(its != _NO_KEY).view(np.uint64)
        places |= its[places].astype(np.uint64) << uint64(32)
        places.sort()
        for first in range(0, len(places), _CHUNK):
            _match_nearly(text, places[first : first + _CHUNK + 1], sketches, pairs, sources)
    _extend_passages(text, pairs, sources)
    return sources


@numba.njit(inline="always")
def _mix(key: Any, value: Any) -> Any:
    key = (key + uint64(value) + uint64(1)) * uint64(0x9E3779B97F4A7C15)
    return key ^ (key >> uint64(29))


@kernel()
def _match_exactly(
    hashes: np.ndarray, sentences: np.ndarray, holders: np.ndarray, sources: np.ndarray
) -> None:
    size = uint64(len(holders))
    for s, sentence in enumerate(sentences):
        slot = hashes[sentence] % size
        while holders[slot] >= 0 and hashes[sentences[holders[slot]]] != hashes[sentence]:
            slot = (slot + uint64(1)) % size
        if holders[slot] < 0:
            holders[slot] = s
        else:
            sources[s] = holders[slot]


@numba.njit(inline="always")
def _pair(token: int, before: int, gap: int, salt: Any) -> tuple:
    """The slot and the key of a word, with the one `gap` places before it."""
    both = uint64(token) << uint64(33) | uint64(before) << uint64(1)
    key = ((both | uint64(gap - 1)) ^ salt) * uint64(0x9E3779B97F4A7C15)
    return key >> uint64(64 - _PAIR_BITS), np.uint32(key >> uint64(19))


@numba.njit
def _shared(text: tuple, copy: int, source: int, pairs: np.ndarray) -> tuple[float, float]:
    """The share of a sentence's words that an earlier one has too, and their information in bits.

    A word counts if it has the same word one or two places away in both. Where the source is
    the shorter, the sentences beside it count too, as a scan may have lost a full stop.
    """
    tokens, offsets, sentences, bits = text
    start, end = offsets[sentences[copy]], offsets[sentences[copy] + 1]
    length = offsets[sentences[source] + 1] - offsets[sentences[source]]
    reach = int(length < 0.75 * (end - start))
    salt = _mix(_mix(uint64(0), copy), source)
    for s in range(max(source - reach, 0), min(source + reach + 1, copy)):
        first = offsets[sentences[s]]
        for i in range(first + 1, offsets[sentences[s] + 1]):
            for gap in (1, 2):
                if i - gap >= first:
                    slot, key = _pair(tokens[uint64(i)], tokens[uint64(i - gap)], gap, salt)
                    pairs[slot] = key
    count, information, recent = 0, 0.0, 0  # `recent` has a bit for each word already counted
    for i in range(start + 1, end):
        recent = (recent << 1) & 7
        for gap in (1, 2):
            if i - gap < start:
                continue
            slot, key = _pair(tokens[uint64(i)], tokens[uint64(i - gap)], gap, salt)
            if pairs[slot] == key:
                for back in (0, gap):
                    if not recent & (1 << back):
                        recent |= 1 << back
                        count += 1
                        information += bits[uint64(tokens[uint64(i - back)])]
    return count / max(end - start, 1), information


@kernel()
def _find_keys(
    text: tuple,
    first: int,
    rare: float,
    sources: np.ndarray,
    keys: np.ndarray,
    sketches: np.ndarray,
) -> None:
    """Each run of three words is hashed once, into one round. There the least hash is the key.

    A sentence's sketch has a bit for each two words that follow each other, bar the last.
    """
    tokens, offsets, sentences, bits = text
    least = np.empty(_ROUNDS, np.uint32)
    for s in range(first, min(first + _CHUNK, len(sentences))):
        if sources[s] != ORIGINAL:
            continue
        least[:], sketch = _NO_KEY, uint64(0)
        for i in range(offsets[sentences[s]] + 2, offsets[sentences[s] + 1]):
            a, b, c = tokens[uint64(i - 2)], tokens[uint64(i - 1)], tokens[uint64(i)]
            two = _mix(uint64(a) << uint64(32), b)
            key, sketch = _mix(two, c), sketch | uint64(1) << (two >> uint64(58))
            telling = bits[uint64(a)] + bits[uint64(b)] + bits[uint64(c)] >= rare
            turn = (key >> uint64(32)) * uint64(_ROUNDS) >> uint64(32)
            least[turn] = min(least[turn], np.uint32(key) | np.uint32(telling - 1))
        sketches[s] = sketch
        for turn in range(_ROUNDS):
            keys[turn, s] = least[turn]


@numba.njit(inline="always")
def _ones(sketch: Any) -> int:
    count = 0
    while sketch:  # The compiler knows this loop, and makes one instruction of it.
        sketch, count = sketch & (sketch - uint64(1)), count + 1
    return count


@kernel()
def _match_nearly(
    text: tuple, places: np.ndarray, sketches: np.ndarray, pairs: np.ndarray, sources: np.ndarray
) -> None:
    """Compare each sentence with the latest that has its key. `places` are sorted, keys first."""
    for at in range(1, len(places)):
        if (places[at] ^ places[at - 1]) >> uint64(32):
            continue
        s, source = np.int64(np.uint32(places[at])), np.int64(np.uint32(places[at - 1]))
        a, b, both = _ones(sketches[s]), _ones(sketches[source]), sketches[s] & sketches[source]
        chance = a * b / 64
        if _ones(both) >= chance + _SKETCHED * (min(a, b) - chance) and sources[s] == ORIGINAL:
            share, information = _shared(text, s, source, pairs)
            needed = _SHARED if information >= _SHARED_BITS else _SHARED_IF_SHORT
            if share >= needed and information >= _SHARED_BITS / 2:
                sources[s] = source


@numba.njit
def _continues(text: tuple, copy: int, source: int, pairs: np.ndarray) -> bool:
    """Whether a sentence is like the one that has its place in the passage that it follows."""
    tokens, offsets, sentences, bits = text
    start, end = offsets[sentences[copy]], offsets[sentences[copy] + 1]
    if end - start > _SHORT:
        share, information = _shared(text, copy, source, pairs)
        return share >= _SHARED_IN_PASSAGE and information >= _SHARED_BITS / 2
    count, rarest = 0, 0.0
    for token in tokens[start:end]:
        for s in range(max(source - 1, 0), min(source + 2, copy)):
            if token in tokens[offsets[sentences[s]] : offsets[sentences[s] + 1]]:
                count, rarest = count + 1, max(rarest, bits[token])
                break
    return count >= _SHARED * (end - start) and rarest >= _RARE_WORD


@kernel()
def _extend_passages(text: tuple, pairs: np.ndarray, sources: np.ndarray) -> None:
    """Follow each match forwards and backwards, and then point each copy to its family's first."""
    (_, offsets, sentences, _), count = text, len(sources)
    for step in (1, -1):
        for turn in range(1, count):
            s = turn if step == 1 else count - 1 - turn
            for back in range(step, step * (min(turn, _BRIDGED) + 1), step):
                if sources[s] == ORIGINAL and sources[s - back] != ORIGINAL:
                    source = np.int64(sources[s - back] + back)
                    anchor = offsets[sentences[s - back] + 1] - offsets[sentences[s - back]]
                    if anchor >= _ANCHOR and 0 <= source < s and _continues(text, s, source, pairs):
                        sources[s] = source
    for s in range(count):
        if sources[s] != ORIGINAL and sources[sources[s]] != ORIGINAL:
            sources[s] = sources[sources[s]]
