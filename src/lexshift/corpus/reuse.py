"""Text reuse: the sentences that repeat an earlier one, through misread letters and small edits.

A sentence is a copy if most of its words stand in one earlier place, in the same order. Places
worth comparing come from MinHash (Broder, 1997) over runs of three words. Each round keeps one
key for each sentence, so time is linear in the words and memory in the sentences.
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
_BRIDGED = 3  # sentences, across which a passage is followed
_CHUNK = 2**19  # sentences in one call of a kernel, so that Ctrl-C is heard
_PAIR_SLOTS = 2**13  # for the pairs of words of one place; few sentences fill a fiftieth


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
    # A run of three words that chance would print even once is too common to point to a source.
    rare = np.log2(words) + 2
    sources = np.full(len(sentences), ORIGINAL, np.int32)
    holders = np.empty(len(sentences) * 3 // 2 + 1, np.int32)
    keys, pairs = np.empty(len(holders), np.uint32), np.zeros(_PAIR_SLOTS, np.uint64)
    chunks = [(at, min(at + _CHUNK, len(sentences))) for at in range(0, len(sentences), _CHUNK)]
    holders[:] = ORIGINAL
    _match_exactly(hashes, sentences, holders, sources)
    exact = sources != ORIGINAL
    for seed in range(1, _ROUNDS + 1):
        holders[:] = ORIGINAL
        for first, end in chunks:
            _match_nearly(text, first, end, seed, rare, exact, holders, keys, pairs, sources)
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
    salt, mask = _mix(_mix(uint64(0), copy), source), uint64(len(pairs) - 1)
    for s in range(max(source - reach, 0), min(source + reach + 1, copy)):
        first = offsets[sentences[s]]
        for i in range(first + 1, offsets[sentences[s] + 1]):
            own = _mix(salt, tokens[uint64(i)])
            for gap in range(1, min(i - first, 2) + 1):
                key = _mix(own + uint64(gap << 32), tokens[uint64(i - gap)])
                pairs[key & mask] = key
    count, information, recent = 0, 0.0, 0  # `recent` has a bit for each word already counted
    for i in range(start + 1, end):
        own, recent = _mix(salt, tokens[uint64(i)]), (recent << 1) & 7
        for gap in range(1, min(i - start, 2) + 1):
            key = _mix(own + uint64(gap << 32), tokens[uint64(i - gap)])
            if pairs[key & mask] == key:
                for back in (0, gap):
                    if not recent & (1 << back):
                        recent |= 1 << back
                        count += 1
                        information += bits[uint64(tokens[uint64(i - back)])]
    return count / max(end - start, 1), information


@kernel()
def _match_nearly(
    text: tuple,
    first: int,
    end: int,
    seed: int,
    rare: float,
    exact: np.ndarray,
    holders: np.ndarray,
    keys: np.ndarray,
    pairs: np.ndarray,
    sources: np.ndarray,
) -> None:
    """One round: compare each sentence with the latest one that had the same key."""
    tokens, offsets, sentences, bits = text
    size, none = uint64(len(holders)), uint64(2**64 - 1)
    salt = _mix(uint64(0), seed)
    for s in range(first, end):
        if exact[s]:
            continue
        least = none
        for i in range(offsets[sentences[s]] + 2, offsets[sentences[s] + 1]):
            a, b, c = tokens[uint64(i - 2)], tokens[uint64(i - 1)], tokens[uint64(i)]
            key = _mix(_mix(salt + (uint64(a) << uint64(32)), b), c)
            telling = bits[uint64(a)] + bits[uint64(b)] + bits[uint64(c)] >= rare
            least = min(least, key if telling else none)
        if least == none:
            continue
        least = _mix(least, seed)  # The least of many keys has no random high bits.
        slot, check = least % size, np.uint32(least >> uint64(32))
        while holders[slot] >= 0 and keys[slot] != check:
            slot = slot + uint64(1) if slot + uint64(1) < size else uint64(0)
        if holders[slot] >= 0 and sources[s] == ORIGINAL:
            share, information = _shared(text, s, np.int64(holders[slot]), pairs)
            needed = _SHARED if information >= _SHARED_BITS else _SHARED_IF_SHORT
            if share >= needed and information >= _SHARED_BITS / 2:
                sources[s] = holders[slot]
        holders[slot], keys[slot] = s, check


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
    count = len(sources)
    for step in (1, -1):
        for turn in range(1, count):
            s = turn if step == 1 else count - 1 - turn
            for back in range(step, step * (min(turn, _BRIDGED) + 1), step):
                if sources[s] == ORIGINAL and sources[s - back] != ORIGINAL:
                    source = np.int64(sources[s - back] + back)
                    if 0 <= source < s and _continues(text, s, source, pairs):
                        sources[s] = source
    for s in range(count):
        if sources[s] != ORIGINAL and sources[sources[s]] != ORIGINAL:
            sources[s] = sources[sources[s]]
