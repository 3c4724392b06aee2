"""A vector for each use of a word, made from the words around it.

All periods share one space of context words, so these vectors need no alignment.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy import float32, uint64

from lexshift.embeddings import simd
from lexshift.embeddings.simd import prefetch_span
from lexshift.embeddings.space import Space
from lexshift.jit import kernel
from lexshift.stats.geometry import unit, weighted_mean
from lexshift.usages import sampling
from lexshift.usages.sampling import AHEAD, DOCUMENT_CORRELATION, REACH
from lexshift.usages.scanning import Samples

VIEWS = 3  # the two words before, the two after, and the ten on either side
_COMMON = 3e-3  # a context word with this share of the text counts half
_KEPT_AXES = 128  # of 300; the others are mostly noise
_STEP = 1e-4  # of a stored context vector, whose values 16 bits then hold


def context_vectors(space: Space, counts: np.ndarray) -> np.ndarray:
    """By token id: whitened vectors, shorter for commoner words; zeros for untrained ones."""
    shares = counts[space.ids] / counts.sum()
    weights = (_COMMON / (_COMMON + shares)).astype(float32)
    mass = (shares * weights / (shares @ weights)).astype(float32)
    vectors = unit(np.asarray(space.vectors))
    vectors -= mass @ vectors
    variances, axes = np.linalg.eigh((vectors.T * mass) @ vectors)
    vectors = unit(vectors @ (axes / np.sqrt(np.maximum(variances, variances[-1] * 1e-5))))
    table = np.zeros((len(counts), vectors.shape[1]), float32)
    table[space.ids] = (vectors - mass @ vectors) * weights[:, None]
    return table


@kernel(sampling, simd, fastmath=True)
def use_vectors(tokens: np.ndarray, rows: np.ndarray, contexts: np.ndarray) -> np.ndarray:
    """For each use, its views side by side, each of length 1. Nearer words weigh more."""
    dim = uint64(contexts.shape[1])
    vectors = np.empty((len(rows), VIEWS, contexts.shape[1]), float32)
    words, weights = np.zeros(2 * REACH + 4, uint64), np.zeros(2 * REACH + 4, float32)
    for use in range(len(rows)):
        coming = rows[min(use + AHEAD, len(rows) - 1)]["place"]
        prefetch_span(tokens, coming - REACH, coming + REACH)
        place, start, end = rows[use]["place"], rows[use]["start"], rows[use]["end"]
        for view, (before, after) in enumerate(((2, 0), (0, 2), (REACH, REACH))):
            count = 0
            for i in range(max(place - before, start), min(place + after + 1, end)):
                words[count] = tokens[uint64(i)]
                weights[count] = max(before, after) + 1 - abs(i - place)
                count += tokens[uint64(i)] != tokens[place]
            for i in range(count, count + 4):
                words[i], weights[i] = words[0], 0
            for k in range(dim):
                vectors[use, view, k] = 0
            for i in range(0, count, 4):  # Four words a pass, or storing the sum takes most time.
                a, b, c, d = words[i], words[i + 1], words[i + 2], words[i + 3]
                p, q, r, s = weights[i], weights[i + 1], weights[i + 2], weights[i + 3]
                for k in range(dim):
                    pair = p * contexts[a, k] + q * contexts[b, k]
                    vectors[use, view, k] += pair + r * contexts[c, k] + s * contexts[d, k]
            square = float32(1e-12)
            for k in range(dim):
                square += vectors[use, view, k] * vectors[use, view, k]
            scale = float32(1) / np.sqrt(square)
            for k in range(dim):
                vectors[use, view, k] *= scale
    return vectors.reshape(len(rows), VIEWS * contexts.shape[1])


@kernel(sampling, fastmath=True)
def bundle_up(vectors: np.ndarray, rows: np.ndarray, sums: np.ndarray, weights: np.ndarray) -> None:
    """Add one word's use vectors to its `bundles`."""
    use, groups = 0, np.zeros(len(sums), np.int64)
    while use < len(rows):
        period, end = rows[use]["period"], use + 1
        while (
            end < len(rows)
            and rows[end]["group"] == rows[use]["group"]
            and rows[end]["period"] == period
        ):
            end += 1
        bundle, weight = (
            groups[period] % sums.shape[1],
            float32(1 / (1 + DOCUMENT_CORRELATION * (end - use - 1))),
        )
        groups[period] += 1
        weights[period, bundle] += weight * (end - use)
        for member in range(use, end):
            for k in range(vectors.shape[1]):
                sums[period, bundle, k] += weight * vectors[member, k]
        use = end


def bundles(
    tokens: np.ndarray,
    uses: Samples,
    words: np.ndarray,
    contexts: np.ndarray,
    periods: int,
    most: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Weighted sums of use vectors [word, period, bundle, axis], and their weights.

    A bundle is one group of sentences, or several where a word is in more than `most`. However
    often one group repeats a word, it weighs no more than five uses.
    """
    sums = np.zeros((len(words), periods, most, VIEWS * contexts.shape[1]), float32)
    weights = np.zeros(sums.shape[:3], float32)
    for word, its_sums, its_weights in zip(words, sums, weights, strict=True):
        rows = uses[word]
        bundle_up(use_vectors(tokens, rows, contexts), rows, its_sums, its_weights)
    return sums, weights


class ContextModel(NamedTuple):
    """All that it takes to turn uses into comparable vectors."""

    contexts: np.ndarray
    projection: np.ndarray
    centres: np.ndarray  # of each period

    def embed(self, tokens: np.ndarray, rows: np.ndarray) -> np.ndarray:
        vectors = use_vectors(tokens, rows, self.contexts)
        return vectors @ self.projection - self.centres[rows["period"]]

    def directions(self, tokens: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Vectors of length 1. One context gives one, in any period."""
        views = use_vectors(tokens, rows, self.contexts)
        return unit(views @ self.projection - self.centres.mean(axis=0))

    def tables(self) -> dict[str, pl.DataFrame]:
        """The parts `contexts` and `metric` of a run."""
        ids = np.flatnonzero(self.contexts.any(axis=1))
        vectors = np.rint(self.contexts[ids] / _STEP).astype(np.int16)
        axes = {"projection": self.projection.T.copy(), "centres": self.centres.T.copy()}
        return {
            "contexts": pl.DataFrame({"id": ids, "vector": vectors}),
            "metric": pl.DataFrame(axes),
        }

    @classmethod
    def of_run(cls, parts: Mapping[str, Any], words: int) -> "ContextModel":
        """`words` is the size of the vocabulary. The id after its last has a vector of zeros."""
        vectors = parts["contexts"]["vector"].to_numpy()
        contexts = np.zeros((words + 1, vectors.shape[1]), float32)
        contexts[parts["contexts"]["id"].to_numpy()] = vectors * float32(_STEP)
        return cls(contexts, *(parts["metric"][c].to_numpy().T for c in ("projection", "centres")))

    def save(self, folder: Path) -> None:
        for name, array in self._asdict().items():
            np.save(folder / name, array)

    @classmethod
    def load(cls, folder: Path) -> "ContextModel":
        return cls(*(np.asarray(np.load(folder / f"{n}.npy", mmap_mode="r")) for n in cls._fields))


class Metric:
    """Learns the axes on which different words differ more than two documents' uses of one word.

    It also learns each period's average use, so that what all words share is no word's change.
    """

    def __init__(self) -> None:
        self._noise: list[np.ndarray] = []
        self._halves: list[np.ndarray] = []
        self._means: list[np.ndarray] = []

    def learn(self, sums: np.ndarray, weights: np.ndarray) -> None:
        self._means.append(weighted_mean(sums, weights))
        sums, weights = sums.reshape(len(sums), -1, sums.shape[-1]), weights.reshape(len(sums), -1)
        self._halves.append(
            np.stack([weighted_mean(sums[:, h::2], weights[:, h::2]) for h in (0, 1)], 1)
        )
        residuals = sums - weights[..., None] * weighted_mean(sums, weights)[:, None]
        filled = weights > 0
        residuals = (
            residuals[filled]
            / np.sqrt((weights * filled.sum(1, keepdims=True, dtype=float32))[filled])[:, None]
        )
        self._noise = [sum(self._noise, residuals.T @ residuals)]

    def solve(self) -> tuple[np.ndarray, np.ndarray]:
        """The projection, and each period's centre after it."""
        from scipy.linalg import eigh  # Slow to import, and no use to a saved run.

        halves, noise = np.concatenate(self._halves), self._noise[0].astype(np.float64)
        halves -= halves.mean(axis=0)
        signal = halves[:, 0].T @ halves[:, 1]
        noise += np.eye(len(noise)) * (1e-4 * noise.diagonal().mean() + 1e-12)
        ratios, axes = eigh(signal + signal.T, noise)
        projection = (axes * np.maximum(ratios, 0) ** 0.4)[:, -_KEPT_AXES:]
        projection = (projection / (np.abs(projection).max() or 1)).astype(float32)
        return projection, np.concatenate(self._means).mean(axis=0) @ projection
