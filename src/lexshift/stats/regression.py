"""Weighted least squares with errors that stay honest when clusters are few.

The errors are CR2, and the degrees of freedom Satterthwaite's (Bell and McCaffrey 2002). Each row
is multiplied by the root of its weight, after which an estimate is `contrast @ outcomes`.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc, stdtr, stdtrit

_TINY = 1e-9  # a smaller share of a sum of squares is rounding
_HEAVIEST = 200  # clusters; how lighter ones depend on each other barely moves the freedom


class Estimates(NamedTuple):
    """NaN marks a contrast whose error the clusters cannot show."""

    values: np.ndarray  # [contrast, outcome]
    errors: np.ndarray
    freedom: np.ndarray  # [contrast, 1]: degrees of freedom

    def interval(self) -> tuple[np.ndarray, np.ndarray]:
        reach = stdtrit(self.freedom, 0.975) * self.errors
        return self.values - reach, self.values + reach

    def p_values(self) -> np.ndarray:
        return 2 * stdtr(self.freedom, -np.abs(self.values) / np.maximum(self.errors, 1e-300))


class SumOfSquares(NamedTuple):
    """The squared length of some estimates for many outcomes, less what noise adds to it."""

    value: float  # unbiased, and so sometimes negative
    noise: float  # what was subtracted
    axes: float  # the effective number of independent directions of that noise
    slope: float  # how the variance of `value` grows with its true size
    freedom: float  # of the noise's estimate, in each direction

    def scaled(self, factor: float) -> "SumOfSquares":
        return self._replace(
            value=self.value * factor, noise=self.noise * factor, slope=self.slope * factor
        )

    def variance(self, truth: float) -> float:
        return 2 * self.noise**2 / self.axes * (1 + 1 / self.freedom) + self.slope * max(truth, 0)

    def p_value(self) -> float:
        """Box's (1954) approximation, in which the noise has `axes` equal directions."""
        ratio = 1 + self.value / max(self.noise, 1e-300)
        return float(fdtrc(self.axes, self.axes * self.freedom, ratio))

    def interval(self) -> tuple[float, float]:
        """The true sizes from which `value` is within t standard errors."""
        t, floor = stdtrit(self.freedom, 0.975), self.variance(0)
        half = t**2 * self.slope / 2
        root = np.sqrt(max(half**2 + 2 * half * self.value + t**2 * floor, 0))
        reach = t * np.sqrt(floor)
        low = self.value - reach if self.value < reach else self.value + half - root
        return float(low), float(max(self.value + half + root, self.value + reach))


def basis_of(columns: np.ndarray, beyond: np.ndarray) -> np.ndarray:
    """Orthonormal columns for what `columns` add to the orthonormal `beyond`, largest first."""
    lengths = np.linalg.norm(columns, axis=0)
    rest = remainder(columns[:, lengths > 0] / lengths[lengths > 0], beyond)
    squares, axes = np.linalg.eigh(rest.T @ rest)
    return (rest @ (axes[:, squares > _TINY] / np.sqrt(squares[squares > _TINY])))[:, ::-1]


def remainder(columns: np.ndarray, basis: np.ndarray) -> np.ndarray:
    """What the orthonormal `basis` leaves unexplained."""
    return columns - basis @ (basis.T @ columns)


def coefficient_contrasts(columns: np.ndarray, held: np.ndarray) -> np.ndarray:
    """For each column, the contrast that gives its coefficient with the basis `held` fixed.

    This is the Frisch-Waugh-Lovell theorem. A column that `held` explains gets zeros.
    """
    rest = remainder(columns, held)
    squares = np.sum(rest**2, axis=0)
    return rest / np.where(squares > _TINY * np.sum(columns**2, axis=0), squares, np.inf)


class ClusteredFit:
    """`basis` is [row, column] and orthonormal, and `outcomes` is [row, outcome].

    The rows are in the order of their `clusters`. Contrasts are [row, contrast], within `basis`.
    """

    def __init__(self, basis: np.ndarray, outcomes: np.ndarray, clusters: np.ndarray) -> None:
        self._basis, self._outcomes = basis, outcomes
        self.residuals = remainder(outcomes, basis.astype(outcomes.dtype))
        self._starts = np.flatnonzero(np.diff(clusters, prepend=clusters[0] - 1))
        self._sizes = np.diff(self._starts, append=len(clusters))

    def estimates(self, contrasts: np.ndarray, freedom: bool = True) -> Estimates:
        """Each contrast of each outcome. Without `freedom`, which is slower, that is infinite."""
        adjusted, shown = self._adjusted(contrasts)
        squares = np.zeros((contrasts.shape[1], self.residuals.shape[1]))
        for rows in self._classes:
            if rows.shape[1] == 1:
                squares += adjusted[rows[:, 0]].T ** 2 @ self.residuals[rows[:, 0]] ** 2
            else:
                squares += np.sum((adjusted[rows].mT @ self.residuals[rows]) ** 2, axis=0)
        errors = np.sqrt(squares * _unshown(contrasts, shown)[:, None])
        degrees = self._freedom(adjusted, shown) if freedom else np.full(len(errors), np.inf)
        return Estimates(contrasts.T @ self._outcomes, errors, degrees[:, None])

    def sum_of_squares(self, contrasts: np.ndarray) -> SumOfSquares | None:
        """Over orthonormal contrasts and all outcomes. None if the clusters show no error."""
        adjusted, shown = self._adjusted(contrasts)
        if not contrasts.shape[1] or (seen := shown.sum() / contrasts.shape[1]) < 0.5:
            return None
        few = np.argsort(-shown.sum(axis=0))[:3]  # enough to learn the freedom from
        freedom = float(self._freedom(adjusted[:, few], shown[:, few]).mean())
        adjusted = (adjusted / np.sqrt(seen)).astype(self.residuals.dtype)
        values, noise = contrasts.astype(adjusted.dtype).T @ self._outcomes, 0.0
        for rows in self._classes:
            a, e = adjusted[rows], self.residuals[rows]
            products = (a @ a.mT) * (e @ e.mT) if a.shape[1] <= a.shape[2] else (a.mT @ e) ** 2
            noise += float(products.sum(dtype=np.float64))
        total = float(np.sum(values**2, dtype=np.float64))
        along = self._summed(np.sum(adjusted * (self.residuals @ values.T), axis=1))
        axes = _effective_axes(self._summed(adjusted[:, few[:1]] * self.residuals))
        slope = 4 * float(along @ along) / max(total, 1e-300)
        return SumOfSquares(total - noise, noise, axes * contrasts.shape[1], slope, freedom)

    def _summed(self, rows: np.ndarray) -> np.ndarray:
        return rows if len(rows) == len(self._starts) else np.add.reduceat(rows, self._starts)

    @cached_property
    def _classes(self) -> list[np.ndarray]:
        """For each size of cluster, the rows [cluster, member] of those of that size."""
        starts, sizes = self._starts, self._sizes
        return [starts[sizes == size, None] + np.arange(size) for size in np.unique(sizes)]

    def _leverages(self) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """By class: its rows, and each cluster's eigenvectors and eigenvalues in the hat matrix."""
        for rows in self._classes:
            block = self._basis[rows]
            if rows.shape[1] == 1:
                yield rows, np.ones((len(rows), 1, 1)), np.sum(block**2, axis=2)
            elif rows.shape[1] <= block.shape[2]:
                values, vectors = np.linalg.eigh(block @ block.mT)
                yield rows, vectors, values
            else:
                vectors, roots, _ = np.linalg.svd(block, full_matrices=False)
                yield rows, vectors, roots**2

    def _adjusted(self, contrasts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The contrasts times (I - H)^-1/2 in each cluster, which undoes how residuals shrink.

        Also the variance [cluster, contrast] that then shows in each cluster. None shows along a
        direction that the model fits exactly.
        """
        adjusted, fitted = contrasts.copy(), np.zeros_like(contrasts)
        for rows, vectors, values in self._leverages():
            exact = (values > 1 - 1e-7)[..., None]
            gains = np.where(exact, 0, np.maximum(1 - values[..., None], _TINY) ** -0.5)
            along = vectors.mT @ contrasts[rows]
            adjusted[rows] += vectors @ ((gains - 1) * along)
            if exact.any():
                fitted[rows] = vectors @ (exact * along)
        return adjusted, self._summed((contrasts - fitted) ** 2)

    def _freedom(self, adjusted: np.ndarray, shown: np.ndarray) -> np.ndarray:
        """The square of the trace over the trace of the square, of the scores' covariance."""
        found = []
        for contrast, variances in zip(adjusted.T, shown.T, strict=True):
            basis, starts = self._basis, self._starts
            if len(starts) > _HEAVIEST:
                heavy = np.zeros(len(starts), bool)
                heavy[np.argpartition(variances, -_HEAVIEST)[-_HEAVIEST:]] = True
                rows, sizes = np.repeat(heavy, self._sizes), self._sizes[heavy]
                basis, contrast, starts = basis[rows], contrast[rows], np.cumsum(sizes) - sizes
            shared = np.add.reduceat(basis * contrast[:, None], starts)
            gram = shared.T @ shared
            between = np.sum(gram**2) - np.sum(np.sum(shared**2, axis=1) ** 2)
            found.append(variances.sum() ** 2 / max(variances @ variances + between, 1e-300))
        return np.maximum(found, 1)


def _unshown(contrasts: np.ndarray, shown: np.ndarray) -> np.ndarray:
    """The factor that makes up for variance which no residual shows. NaN if that is a tenth."""
    seen = shown.sum(axis=0) / np.maximum(np.sum(contrasts**2, axis=0), 1e-300)
    return 1 / np.where(seen > 0.9, seen, np.nan)


def _effective_axes(scores: np.ndarray) -> float:
    """tr(V)² / tr(V²), from products of different clusters' scores [cluster, outcome]."""
    squares = np.einsum("ij,ij->i", scores, scores).astype(np.float64)
    gram = scores @ scores.T if len(scores) < scores.shape[1] else scores.T @ scores
    crossed = np.sum(gram**2, dtype=np.float64) - squares @ squares
    axes = (squares.sum() ** 2 - squares @ squares) / max(crossed, 1e-300)
    return float(np.clip(axes, 1, scores.shape[1]))
