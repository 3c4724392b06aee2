"""A word's uses, grouped by sense.

A use is only ever compared with uses from other documents. So a group is something that several
documents share, and a use cannot vote itself into one.
"""

from dataclasses import dataclass

import numpy as np

from lexshift.stats.geometry import unit
from lexshift.stats.two_sample import two_sample
from lexshift.usages.sampling import USE
from lexshift.usages.static_vectors import DOCUMENT_CORRELATION, bundle_up

_MOST, _USES_EACH = 6, 10  # groups before merging, and the uses that each needs
_SOFTNESS = 0.8  # on the log-likelihoods, which come out too sure
_SAME, _SAME_IF_ALIKE = 0.3, 0.7  # distances that merge groups; alike ones have the same trend
_TREND, _SMALLEST = 3.5, 0.08
_BUNDLES = 48  # of documents on each side, as in the test of the verdict
_EVIDENCE = 3.0  # standard deviations by which the sides must differ before any trend is named
_RARE, _ESTABLISHED, _FOLD, _DISTINCT, _SHIFT = 0.1, 0.15, 4, 0.6, 0.15


@dataclass
class Senses:
    members: np.ndarray  # [use, sense], each row adding up to 1
    typical: np.ndarray  # [use, sense]: how like the sense's other uses it is
    shares: np.ndarray  # [side, sense]
    trends: list[str]  # gained, lost, grew, shrank or steady
    lean: np.ndarray  # by use: how much more like the later uses than like the earlier
    weights: np.ndarray


class _Uses:
    def __init__(self, vectors: np.ndarray, later: np.ndarray, documents: np.ndarray) -> None:
        self.vectors, self.later = unit(vectors), later.astype(int)
        _, self._homes, sizes = np.unique(documents, return_inverse=True, return_counts=True)
        self._order, self._firsts = np.argsort(self._homes), np.cumsum(sizes) - sizes
        self.weights = (1 / (1 + DOCUMENT_CORRELATION * (sizes[self._homes] - 1))).astype(
            np.float32
        )
        self.sides = np.eye(2, dtype=np.float32)[self.later]
        # Between uses from different documents. Without the copy, NumPy takes a slower path.
        self.products = self.vectors @ self.vectors.T.copy()
        self.products[documents[:, None] == documents] = 0

    def by_document(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values[self._order], self._firsts, dtype=np.float64)

    def elsewhere(self, values: np.ndarray) -> np.ndarray:
        """For each use, the sum over the uses in other documents."""
        sums = self.by_document(values)
        return (sums.sum(axis=0) - sums).astype(np.float32)[self._homes]

    def likeness(self, members: np.ndarray) -> np.ndarray:
        """[use, group]: its mean similarity to the group's uses."""
        mass = members * self.weights[:, None]
        return (self.products @ mass) / (self.elsewhere(mass) + 1e-3)

    def distances(self, members: np.ndarray) -> np.ndarray:
        """Between groups, on the scale of a word's `distance`."""
        mass = members * self.weights[:, None]
        means = (mass.T @ self.products @ mass) / (mass.T @ self.elsewhere(mass) + 1e-9)
        return 1 - 2 * means / (np.abs(means.diagonal() + means.diagonal()[:, None]) + 1e-9)

    def shares(self, members: np.ndarray, prior: float = 0) -> np.ndarray:
        mass = self.sides.T @ (members * self.weights[:, None]) + prior
        return mass / np.maximum(mass.sum(axis=1, keepdims=True), 1e-9)

    def refine(self, members: np.ndarray, steps: int) -> np.ndarray:
        """Expectation-maximisation: Gaussians over `likeness`, mixed differently on each side."""
        for _ in range(steps):
            points, mass = self.likeness(members), members * self.weights[:, None]
            sizes = mass.sum(axis=0) + 1e-6
            means = (mass.T @ points / sizes[:, None]).astype(np.float64)
            spread = ((points.T * self.weights) @ points - (means.T * sizes) @ means) / sizes.sum()
            axes = np.linalg.solve(
                spread + np.eye(len(sizes)) * (1e-3 * spread.trace() + 1e-7), means.T
            )
            logits = _SOFTNESS * (points @ axes - (means.T * axes).sum(axis=0) / 2)
            logits += np.log(self.shares(members, prior=0.5))[self.later]
            odds = np.exp(logits - logits.max(axis=1, keepdims=True)).astype(np.float32)
            members = odds / odds.sum(axis=1, keepdims=True) + np.float32(1e-9)
        return members

    def split(self, members: np.ndarray) -> np.ndarray:
        """Halve the largest group across its longest axis."""
        largest = (self.weights @ members).argmax()
        mass = members[:, largest] * self.weights
        centred = self.vectors - mass @ self.vectors / mass.sum()
        axis = centred[mass.argmax()]
        for _ in range(8):
            axis = unit((mass * (centred @ axis)) @ centred)
        moved = members[:, largest] * (centred @ axis > 0)
        members = np.column_stack([members, moved])
        members[:, largest] -= moved
        return members

    def merge(self, members: np.ndarray) -> np.ndarray:
        while members.shape[1] > 1:
            shares = self.shares(members)
            trend = np.digitize((shares[1] + 0.005) / (shares[0] + 0.005), (1 / _TREND, _TREND))
            gaps = self.distances(members) - np.where(
                trend == trend[:, None], _SAME_IF_ALIKE, _SAME
            )
            small = (shares.max(axis=0) < _SMALLEST) | (self.weights @ members < 3)
            gaps = np.minimum(gaps, 2) - 5 * small[:, None]
            np.fill_diagonal(gaps, np.inf)
            if gaps.min() > 0:
                break
            a, b = divmod(gaps.argmin(), len(gaps))
            members[:, a] += members[:, b]
            members = np.delete(members, b, axis=1)
        return members

    def evidence(self) -> float:
        """The two-sample test's z-score for a difference between the sides."""
        rows = np.zeros(len(self._order), USE)
        rows["group"], rows["period"] = self._homes[self._order], self.later[self._order]
        sums = np.zeros((1, 2, _BUNDLES, self.vectors.shape[1]), np.float32)
        weights = np.zeros(sums.shape[:3], np.float32)
        bundle_up(self.vectors[self._order], rows, sums[0], weights[0])
        return two_sample(sums, weights)[0, 0]


def group_uses(
    vectors: np.ndarray, later: np.ndarray, documents: np.ndarray, contextual: bool = False
) -> Senses:
    """`later` marks the uses of the later side, and `documents` numbers their documents.

    A contextual model keeps all senses of a word close, so its groups need not be far apart.
    """
    documents = 2 * documents + later
    uses, members = _Uses(vectors, later, documents), np.ones((len(vectors), 1), np.float32)
    centred = _Uses(uses.vectors - uses.vectors.mean(axis=0), later, documents)
    lean = np.diff(centred.likeness(uses.sides))[:, 0]
    both = min(len(np.unique(documents[later == side])) for side in (0, 1)) >= 2
    if len(np.unique(documents)) >= 4:
        if both:
            leaning = np.eye(2, dtype=np.float32)[(lean > 0).astype(int)]
            members = uses.refine(0.8 * leaning + 0.2 * uses.sides, 4)
        while members.shape[1] < min(len(vectors) // _USES_EACH, _MOST):
            members = uses.refine(uses.split(members), 3)
        members = uses.merge(uses.refine(members, 6))
    members = members[:, np.argsort(np.diff(uses.shares(members), axis=0)[0], kind="stable")]
    trends = ["steady"] * members.shape[1]
    if both and uses.evidence() > _EVIDENCE:
        trends = [_trend(uses, sense, _SAME if contextual else _DISTINCT) for sense in members.T]
    if not both:
        lean = uses.likeness(uses.sides.sum(axis=1, keepdims=True))[:, 0] * (2 * uses.later - 1)
    return Senses(members, uses.likeness(members), uses.shares(members), trends, lean, uses.weights)


def _trend(uses: _Uses, sense: np.ndarray, distinct: float) -> str:
    """A sense is gained if it was all but absent, and is far from what there was instead."""
    shares = uses.shares(np.column_stack([sense, 1 - sense]))[:, 0]
    less = int(shares.argmin())
    apart = uses.distances(np.column_stack([sense, (1 - sense) * uses.sides[:, less]]))[0, 1]
    fresh = shares[less] <= _RARE and shares.max() >= max(_ESTABLISHED, _FOLD * shares[less])
    if fresh and apart > distinct:
        return ("gained", "lost")[less]
    return ("grew", "shrank")[less] if np.ptp(shares) >= _SHIFT else "steady"


def shares_within(senses: Senses, later: np.ndarray, parts: np.ndarray) -> np.ndarray:
    """[part, sense]: the shares among each part's uses, freed of the pull of their side's shares.

    `parts` is a number for each use.
    """
    odds = senses.members / (senses.shares[later.astype(int)] + 0.01)
    inside = np.arange(parts.max() + 1)[:, None] == parts
    shares = inside @ senses.members / np.maximum(inside.sum(axis=1, keepdims=True), 1)
    weights = inside * senses.weights
    weights /= np.maximum(weights.sum(axis=1, keepdims=True), 1e-9)
    for _ in range(10):
        members = odds * (shares + 0.01)[parts]
        shares = weights @ (members / members.sum(axis=1, keepdims=True))
    return shares
