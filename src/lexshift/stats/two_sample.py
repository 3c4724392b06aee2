"""Do a word's uses differ between two periods, by how much, and how surely?

Each function takes many words at once: `sums[word, period, bundle, axis]` and
`weights[word, period, bundle]`, where an unused bundle weighs 0. Bundles are independent of each
other. No statistic multiplies a bundle by itself, which is what keeps noise from counting as
distance.
"""

import numpy as np
from scipy.special import gammaln, ndtri_exp, stdtrit

from lexshift.stats.geometry import unit, weighted_mean

STATISTICS = ("evidence", "distance", "distance_low", "distance_high", "noise")
_CAUTION = 1.4  # on the skewness, because three moments alone give a far tail that is too thin


def two_sample(sums: np.ndarray, weights: np.ndarray, test: bool = True) -> np.ndarray:
    """A row of `STATISTICS` for each word. They need two bundles in each period.

    Without `test` the evidence, which is half of the work, is left as NaN.
    """
    words, axes = len(sums), sums.shape[-1]
    mean = weighted_mean(sums.reshape(words, -1, axes), weights.reshape(words, -1))
    residuals = sums - weights[..., None] * mean[:, None, None]
    with np.errstate(divide="ignore", invalid="ignore"):
        evidence = _evidence(residuals, weights > 0) if test else np.full(words, np.nan)
        columns = np.array([evidence, *_distance(sums, residuals, weights)])
    columns[:, (weights > 0).sum(axis=2).min(axis=1) < 2] = np.nan
    columns[~np.isfinite(columns)] = np.nan
    return columns.T


def _products(vectors: np.ndarray) -> np.ndarray:
    """The dot products between each word's different bundles."""
    vectors = vectors.reshape(len(vectors), -1, vectors.shape[-1])
    products = (vectors @ vectors.transpose(0, 2, 1)).astype(np.float64)
    np.einsum("wii->wi", products)[:] = 0
    return products


def _evidence(residuals: np.ndarray, filled: np.ndarray) -> np.ndarray:
    """A permutation test of whether bundles lean the same way within a period, as a normal score.

    The statistic is a quadratic form in the period labels. Its variance and skewness over random
    labels have closed forms, and the Wilson-Hilferty cube root turns it into a normal score.
    """
    sizes = filled.sum(axis=2)
    total = sizes.sum(axis=1)
    share = (sizes[:, 1] / total)[:, None, None]
    labels = ((np.array([[0], [1]]) - share) / np.sqrt(share * (1 - share)) * filled).reshape(
        len(sizes), -1
    )
    products = _products(unit(residuals))
    filled = filled.reshape(labels.shape)
    # Centre rows and columns without the diagonal, so that the form has mean 0 over permutations.
    rows = products.sum(axis=2)
    rows = (rows - (rows.sum(axis=1) / (2 * total - 2))[:, None]) / (total - 2)[:, None]
    products = (products - rows[:, :, None] - rows[:, None]) * (
        filled[:, :, None] & filled[:, None]
    )
    np.einsum("wii->wi", products)[:] = 0

    statistic = np.einsum("wi,wij,wj->w", labels, products, labels)
    squares = products * products
    old, new = sizes.T
    finite = (
        total**2
        * (old - 1)
        * (new - 1)
        / (old * new * (total - 2.0) * (total - 3))
        * total
        / (total - 1)
    )
    variance = 2 * squares.sum(axis=(1, 2)) * finite
    lopsided = ((labels**3).sum(axis=1) / total) ** 2
    third = 8 * np.einsum("wij,wij->w", products @ products, products)
    third += 4 * lopsided * np.einsum("wij,wij->w", squares, products)
    skew = np.maximum(third / variance**1.5, 0.05) * _CAUTION
    score = 6 / skew * (np.cbrt(1 + skew * statistic / np.sqrt(variance) / 2) - 1) + skew / 6
    # No p-value can be smaller than the chance of this very deal.
    chance = gammaln(old + 1) + gammaln(new + 1) - gammaln(total + 1) + np.log(2) * (old == new)
    return np.clip(score, -4, -ndtri_exp(chance))


def _distance(sums: np.ndarray, residuals: np.ndarray, weights: np.ndarray) -> list[np.ndarray]:
    """|old - new|² / (|old|² + |new|²), its 95% jackknife interval, and its noise at no change."""
    words, _, most = weights.shape
    weights = weights.astype(np.float64)
    totals = weights.sum(axis=2, keepdims=True)
    scales = np.broadcast_to(totals**-2, weights.shape).reshape(words, -1)
    noise = np.sqrt(2 * np.einsum("wi,wij,wj->w", scales, _products(residuals) ** 2, scales))[
        :, None, None
    ]

    partners = _products(sums).reshape(words, 2, most, 2, most).sum(axis=4)
    own = np.stack([partners[:, 0, :, 0], partners[:, 1, :, 1]], axis=1)
    other = np.stack([partners[:, 0, :, 1], partners[:, 1, :, 0]], axis=1)
    pairs = weights * (totals - weights)

    def squared_length(left_out: int) -> np.ndarray:
        above = own.sum(axis=2, keepdims=True) - 2 * left_out * own
        return above / (pairs.sum(axis=2, keepdims=True) - 2 * left_out * pairs)

    def distance(left_out: int) -> np.ndarray:
        """With `left_out` 1, one value for each bundle that is left out."""
        lengths = squared_length(left_out) + squared_length(0)[:, ::-1]
        across = other.sum(axis=2, keepdims=True) - left_out * other
        across /= (totals - left_out * weights) * totals[:, ::-1]
        # The noise in the divisor keeps a word with no distinct use from getting a wild ratio.
        return np.stack([lengths - 2 * across, np.broadcast_to(noise, lengths.shape)]) / (
            np.abs(lengths) + 2 * noise
        )

    (estimate, scaled_noise), filled = distance(0)[:, :, 0, 0], weights > 0
    sizes, leaving = filled.sum(axis=2), distance(1)[0]
    leaving -= ((leaving * filled).sum(axis=2) / sizes)[..., None]
    variance = ((leaving**2 * filled).sum(axis=2) * (sizes - 1) / sizes).sum(axis=1)
    variance[sizes.min(axis=1) < 3] = np.nan
    margin = stdtrit(sizes.min(axis=1) - 1, 0.975) * np.sqrt(np.maximum(variance, scaled_noise**2))
    # The noise in the divisor pulls a large distance down, so the upper end is reckoned without it.
    plain = np.maximum(estimate, estimate / np.maximum(1 - 2 * scaled_noise, 0.5))
    return [estimate, estimate - margin, plain + margin, scaled_noise]
