"""An effect set against the same effect in like words: a random-effects model of words."""

import numpy as np
from scipy.special import fdtrc, stdtr, stdtrit

from lexshift.stats.regression import SumOfSquares

FEWEST_LIKE_WORDS = 10  # fewer say too little about how words vary
_TAILS = 10  # the degrees of freedom of words' true effects, whose tails are heavier than normal
_GRID = 48  # values of the spread between words that are averaged over


def own_estimate(
    value: float, error: float, freedom: float, values: np.ndarray, errors: np.ndarray
) -> tuple[float, float, float, float]:
    """A word's effect less the usual one, with its 95% interval and its p-value.

    `values` and `errors` are the like words'. The interval covers sampling error only. The test
    asks more: whether the word lies outside the spread of like words' true effects. That spread
    is uncertain, so the p-value is averaged over its likelihood.
    """
    known = np.isfinite(errors)
    values, squares = values[known], errors[known] ** 2
    if len(values) < FEWEST_LIKE_WORDS or not np.isfinite(error):
        return np.nan, np.nan, np.nan, np.nan
    # An error from few clusters may be tiny by luck, and its word would then outweigh the rest.
    squares = np.maximum(squares, np.median(squares) / 2) + 1e-30
    spreads = (np.arange(_GRID) + 0.5) / _GRID * 2 * values.std()
    weights = 1 / (spreads[:, None] ** 2 + squares)
    precisions = weights.sum(axis=1)
    means = weights @ values / precisions
    misfit = np.sum(weights * (values - means[:, None]) ** 2, axis=1)
    logs = (np.log(weights).sum(axis=1) - np.log(precisions) - misfit) / 2  # REML
    chances = np.exp(logs - logs.max())
    chances /= chances.sum()
    variances = error**2 + spreads**2 + 1 / precisions
    degrees = variances**2 / (error**4 / freedom + spreads**4 / _TAILS + 1e-300)
    p = 2 * chances @ stdtr(degrees, -np.abs(value - means) / np.sqrt(variances))
    own = value - chances @ means
    reach = stdtrit(freedom, 0.975) * np.sqrt(error**2 + chances @ (1 / precisions))
    return float(own), float(own - reach), float(own + reach), min(float(p), 1.0)


def own_sum_of_squares(
    word: SumOfSquares, like: list[SumOfSquares]
) -> tuple[float, float, float, float]:
    """The same for a squared distance, which is skewed, and tested for being larger only."""
    if len(like) < FEWEST_LIKE_WORDS:
        return np.nan, np.nan, np.nan, np.nan
    values = np.array([each.value for each in like])
    usual = max(float(values.mean()), 0)
    noise = np.mean([each.variance(usual) for each in like])
    spread = max(values.var(ddof=1) - noise, 0) + values.var(ddof=1) / len(values)
    # With its noise put back, the word's value is near a gamma variable of this mean and variance.
    mean = usual + word.noise
    variance = 2 * word.noise**2 / word.axes + word.slope * usual + spread
    doubt = word.noise**2 / (word.axes * word.freedom) + spread / len(values)
    shape, freedom = 2 * mean**2 / max(variance, 1e-300), mean**2 / max(doubt, 1e-300)
    p = fdtrc(shape, freedom, (word.value + word.noise) / max(mean, 1e-300))
    low, high = word.interval()
    return word.value - usual, low - usual, high - usual, max(float(p), word.p_value())
