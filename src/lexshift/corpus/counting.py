"""Kernels that count over token ids."""

import numpy as np
from numpy import uint64

from lexshift.jit import kernel


@kernel()
def hash_sentences(tokens: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    hashes = np.empty(len(offsets) - 1, uint64)
    for sentence in range(len(hashes)):
        key = uint64(0)
        for i in range(offsets[sentence], offsets[sentence + 1]):
            key = (key + uint64(tokens[uint64(i)] + 1)) * uint64(0x9E3779B97F4A7C15)
            key ^= key >> uint64(29)
        hashes[sentence] = key
    return hashes


@kernel()
def count_tokens(
    tokens: np.ndarray, offsets: np.ndarray, sentences: np.ndarray, counts: np.ndarray
) -> None:
    """Add each word's uses in these sentences to `counts`."""
    for sentence in sentences:
        for i in range(offsets[sentence], offsets[sentence + 1]):
            counts[uint64(tokens[uint64(i)])] += 1


@kernel()
def count_groups(
    tokens: np.ndarray,
    offsets: np.ndarray,
    sentences: np.ndarray,
    groups: np.ndarray,
    last: np.ndarray,
    counts: np.ndarray,
) -> None:
    """Add to `counts` the groups that each word occurs in. A group's sentences are adjacent."""
    for s, sentence in enumerate(sentences):
        for i in range(offsets[sentence], offsets[sentence + 1]):
            token = uint64(tokens[uint64(i)])
            counts[token] += last[token] != groups[s]
            last[token] = groups[s]


@kernel()
def add_ranges(values: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    sums = np.zeros(len(starts), values.dtype)
    for number in range(len(starts)):
        for i in range(starts[number], ends[number]):
            sums[number] += values[i]
    return sums
