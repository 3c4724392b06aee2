"""Lengths, angles and means of vectors."""

import numpy as np


def unit(vectors: np.ndarray) -> np.ndarray:
    """Vectors scaled to length 1. Zeros stay zeros."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return vectors / np.where(lengths > 0, lengths, 1)


def cosine_distance(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """1 - cosine, row by row."""
    return np.clip(1 - np.einsum("...i,...i->...", unit(a), unit(b)), 0, 2)


def weighted_mean(sums: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return sums.sum(axis=-2) / np.maximum(weights.sum(axis=-1), 1e-9)[..., None]
