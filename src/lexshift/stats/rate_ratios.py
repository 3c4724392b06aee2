"""Ratios of two rates, from counts that come in bursts.

Each side's count is divided by its design effect, which leaves the number of independent events
that would say as much (Rao and Scott 1992). Thirty uses in one speech are then about one event.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv, ndtri, stdtr, stdtrit, xlogy

_STEPS = 17  # true ratios that are tried, between the one elsewhere and a feature's own


class Side(NamedTuple):
    """Many features, counted on one side of a comparison."""

    counts: np.ndarray
    variances: np.ndarray  # of the counts, between clusters
    exposure: float | np.ndarray  # what the counts are out of
    freedom: float

    @classmethod
    def of(
        cls,
        features: np.ndarray,
        clusters: np.ndarray,
        counts: np.ndarray,
        sizes: np.ndarray,
        n: int,
    ) -> "Side":
        """From a count for each feature and cluster that has any, and each cluster's exposure."""
        shares = sizes / sizes.sum()
        gains = 1 / np.maximum(1 - shares, 1e-3)  # CR2: a large cluster pulls the rate to itself
        totals = np.bincount(features, counts, n)
        expected = totals[features] * shares[clusters]
        variances = np.bincount(features, gains[clusters] * counts * (counts - 2 * expected), n)
        variances = variances + totals**2 * (gains @ shares**2)
        return cls(totals, variances, float(sizes.sum()), max(1 / (shares @ shares) - 1, 1))


class RateRatios:
    """The second side's rate over the first's, for each feature. Logarithms are to base 2."""

    def __init__(self, first: Side, second: Side) -> None:
        sides = first, second
        counts, variances = (np.array([s[part] for s in sides]) for part in (0, 1))
        # A side with few events cannot show how they bunch, so it borrows from the other.
        pooled = np.maximum(variances.sum(axis=0) / np.maximum(counts.sum(axis=0), 1), 1)
        effects = np.maximum(variances / np.maximum(counts, 1), pooled)
        self._events = counts / effects
        self._exposures = np.array([s.exposure / e for s, e in zip(sides, effects, strict=True)])
        doubts = 1 / self._exposures / np.sum(1 / self._exposures, axis=0)
        self._freedom = 1 / (doubts[0] ** 2 / first.freedom + doubts[1] ** 2 / second.freedom)
        self.evidence = self._evidence(1)

    def _evidence(self, ratio: float | np.ndarray) -> np.ndarray:
        """The signed root of the deviance from this ratio, which is about a normal score."""
        exposures = np.array([self._exposures[0], self._exposures[1] * ratio])
        expected = self._events.sum(axis=0) * exposures / exposures.sum(axis=0)
        deviance = 2 * np.sum(xlogy(self._events, self._events / np.maximum(expected, 1e-300)), 0)
        return np.sign(self._events[1] - expected[1]) * np.sqrt(np.maximum(deviance, 0))

    def beyond(self, counts: np.ndarray, exposures: np.ndarray) -> np.ndarray:
        """Against the ratio of other `counts` [side, feature]: the log ratio, and two evidences.

        The first takes their ratio as exact. The second, for a test, allows for its error: it is
        against the likeliest ratio that both might share.
        """
        counts = counts + 2 * exposures / exposures.sum(axis=0)  # With no counts, the ratio is 1.
        usual = np.log(counts[1] / exposures[1] * exposures[0] / counts[0])
        gap, variance = self.log_ratios() * np.log(2) - usual, np.sum(1 / counts, axis=0)
        deviances = [
            self._evidence(np.exp(usual + step * gap)) ** 2 + (step * gap) ** 2 / variance
            for step in np.linspace(0, 1, _STEPS)
        ]
        return np.array(
            [gap / np.log(2), *np.sign(gap) * np.sqrt([deviances[0], np.min(deviances, 0)])]
        )

    def p_values(self, evidence: np.ndarray | None = None) -> np.ndarray:
        """The likelihood ratio test, referred to Student's t."""
        return 2 * stdtr(self._freedom, -np.abs(self.evidence if evidence is None else evidence))

    def log_ratios(self) -> np.ndarray:
        """One event more is shared between the sides, so that a count of 0 has a ratio too."""
        rates = (self._events + self._exposures / self._exposures.sum(axis=0)) / self._exposures
        return np.log2(rates[1] / rates[0])

    def intervals(self) -> tuple[np.ndarray, np.ndarray]:
        """Jeffreys' 95% interval, widened for few clusters (Korn and Graubard 1998)."""
        worth = (ndtri(0.975) / stdtrit(self._freedom, 0.975)) ** 2
        first, second = self._events * worth + 0.5
        offset = np.log2(self._exposures[1] / self._exposures[0])
        low, high = (betaincinv(second, first, level) for level in (0.025, 0.975))
        low, high = (np.log2(share / (1 - share)) - offset for share in (low, high))
        return np.minimum(low, self.log_ratios()), np.maximum(high, self.log_ratios())
