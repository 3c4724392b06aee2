"""Linear maps from one space into another, fitted on a dictionary of shared words."""

from collections.abc import Callable

import numpy as np

from lexshift.stats.geometry import unit

Fit = Callable[[np.ndarray, np.ndarray], np.ndarray]


def orthogonal(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The rotation W that brings `source @ W` closest to `target`."""
    return _nearest_rotation(source.T @ target)


def cca(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The map W through the canonical space of two centred matrices and back out into `target`'s.

    That is: whiten both, rotate, and undo the target's whitening.
    """
    source, target = source.astype(np.float64), target.astype(np.float64)
    whiten_source, _ = _whitening(source)
    whiten_target, colour_target = _whitening(target)
    rotation = _nearest_rotation(whiten_source.T @ (source.T @ target) @ whiten_target)
    return whiten_source @ rotation @ colour_target


class Aligned:
    """The map between two spaces, given the vectors of the same words in each.

    Vectors are scaled to length 1 and centred on the dictionary. The earlier space moves into the
    later, or with `reverse` the later into the earlier.
    """

    def __init__(self, old: np.ndarray, new: np.ndarray, fit: Fit, reverse: bool = False) -> None:
        sides = [unit(old), unit(new)]
        self._centres = [side.mean(axis=0) for side in sides]
        self._moved = int(reverse)
        centred = [side - centre for side, centre in zip(sides, self._centres, strict=True)]
        self._matrix = fit(centred[self._moved], centred[1 - self._moved]).astype(np.float32)

    def place(self, side: int, vectors: np.ndarray) -> np.ndarray:
        """Vectors of the earlier (0) or later (1) space, in the common space."""
        centred = unit(vectors) - self._centres[side]
        return centred @ self._matrix if side == self._moved else centred


def _nearest_rotation(matrix: np.ndarray) -> np.ndarray:
    left, _, right = np.linalg.svd(matrix.astype(np.float64), full_matrices=False)
    return left @ right


def _whitening(centred: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The map that makes the columns orthonormal, and its pseudo-inverse."""
    variances, axes = np.linalg.eigh(centred.T @ centred)
    kept = variances > variances[-1] * 1e-12
    axes, spreads = axes[:, kept], np.sqrt(variances[kept])
    return axes / spreads, (axes * spreads).T
