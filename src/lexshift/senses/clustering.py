"""Grouping a word's uses: many small groups, merged until those that remain are far apart.

A use is only ever compared with other witnesses' uses. So a group is something that several
documents share, and a use cannot vote itself into one.
"""

import numpy as np

_FINE, _USES_EACH = 24, 8  # groups before merging, and the uses that each starts with at least
_ROUNDS, _POLISHES = 8, 3  # of k-means, and of reassigning once merged; more move few uses
_MOST = 8  # groups; a chart of more cannot be read
# The distance that keeps groups apart is the first, plus the second over the root of the uses,
# up to the third. Grouping finds gaps in noise too, and the fewer the uses, the wider.
_APART, _NOISE, _FAR = 0.3, 4.7, 0.7
_FEWEST, _SMALLEST = 6, 0.03  # uses and share of a group; with 12 uses, many true senses are lost
_TREND, _TRENDING = 3.5, 0.5  # groups that grew this many times more need only this much distance
_SHARPNESS = 50  # one over the variance of a use's likeness to a group, as it is for most words


class Likeness:
    """The products of a word's uses, which have length 1, between different witnesses."""

    def __init__(self, vectors: np.ndarray, witnesses: np.ndarray) -> None:
        self.vectors, self._homes = vectors, np.unique(witnesses, return_inverse=True)[1]
        self._products = vectors @ vectors.T.copy()  # Without the copy, NumPy takes a slower path.
        self._products[self._homes[:, None] == self._homes] = 0

    def sums(self, members: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """[use, group]: the sum of its products with the group's uses, and their number."""
        own = np.zeros((self._homes.max(initial=0) + 1, members.shape[1]), np.float32)
        np.add.at(own, self._homes, members)
        return self._products @ members, (own.sum(axis=0) - own)[self._homes]

    def between(self, members: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """[group, group]: the sum of the products of their uses, and the number of pairs."""
        products, pairs = self.sums(members)
        return members.T @ products, members.T @ pairs


def cosine_distances(products: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Between the groups' means, from what `Likeness.between` gives."""
    means = products / np.maximum(pairs, 1)
    lengths = np.sqrt(np.abs(means.diagonal()) + 1e-6)
    return 1 - means / lengths / lengths[:, None]


def least_distance(uses: int) -> float:
    return min(_APART + _NOISE / max(uses, 1) ** 0.5, _FAR)


def fewest_members(uses: int) -> float:
    return max(min(_FEWEST, uses / 6), _SMALLEST * uses, 3)


def memberships(groups: np.ndarray) -> np.ndarray:
    """[use, group], without the groups that have no use."""
    return (groups[:, None] == np.unique(groups)).astype(np.float32)


def cluster(
    vectors: np.ndarray, witnesses: np.ndarray, uses: int, later: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Weights [group, axis] and offsets [group]: a use is in the group where it scores highest.

    `vectors` are in random order, and are some of a word's `uses`. `later` marks the later ones of
    a word that is known to have changed, so that the groups which show the change are kept apart.
    """
    if len(vectors) < 2 * _USES_EACH:
        return np.zeros((1, vectors.shape[1]), np.float32), np.zeros(1)
    likeness = Likeness(vectors, witnesses)
    centres = vectors[: min(_FINE, len(vectors) // _USES_EACH * 2)]
    for _ in range(_ROUNDS):
        members = memberships((vectors @ centres.T).argmax(axis=1))
        centres = members.T @ vectors
        centres /= np.linalg.norm(centres, axis=1, keepdims=True) + 1e-9
    members = _merged(likeness, members, uses, later)
    for _ in range(_POLISHES):
        products, pairs = likeness.sums(members)
        scores = _SHARPNESS * products / np.maximum(pairs, 1) + _offsets(likeness, members)
        members = _merged(likeness, memberships(scores.argmax(axis=1)), uses, later, False)
    means = members.T @ vectors / members.sum(axis=0)[:, None]
    return _SHARPNESS * means, _offsets(likeness, members)


def _offsets(likeness: Likeness, members: np.ndarray) -> np.ndarray:
    """Those of round Gaussians of one spread, each weighed by its size."""
    products, pairs = likeness.between(members)
    squares = products.diagonal() / np.maximum(pairs.diagonal(), 1)
    return np.log(members.sum(axis=0)) - _SHARPNESS * squares / 2


def _merged(
    likeness: Likeness, members: np.ndarray, uses: int, later: np.ndarray | None, near: bool = True
) -> np.ndarray:
    """Join each small group to its nearest and then, with `near`, the groups that are close."""
    products, pairs = likeness.between(members)
    sizes, joins = members.sum(axis=0), np.eye(members.shape[1], dtype=np.float32)
    sides = None if later is None else np.array([~later, later], np.float32) @ members
    while joins.shape[1] > 1:
        counts, its_pairs = sizes @ joins, joins.T @ pairs @ joins
        needed = np.full(its_pairs.shape, least_distance(uses))
        if sides is not None:
            old, new = sides @ joins / np.maximum(sides.sum(axis=1, keepdims=True), 1) + 0.01
            growth = np.log(new / old)
            needed[np.abs(growth - growth[:, None]) > 2 * np.log(_TREND)] *= _TRENDING
        gaps = np.minimum(cosine_distances(joins.T @ products @ joins, its_pairs), 2) - needed
        # A group with most of its pairs inside one witness is that witness's habit.
        small = (counts < fewest_members(uses)) | (2 * its_pairs.diagonal() < counts * (counts - 1))
        gaps -= 5 * small[:, None]
        np.fill_diagonal(gaps, np.inf)
        if not small.any() and len(gaps) <= _MOST and (gaps.min() > 0 or not near):
            break
        a, b = divmod(gaps.argmin(), len(gaps))
        joins[:, a] += joins[:, b]
        joins = np.delete(joins, b, axis=1)
    return members @ joins
