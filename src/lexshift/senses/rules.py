"""A tested sense as a rule, which says of any use of the word whether it has that sense."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from lexshift.usages.sampling import REACH

RULE_SCHEMA: dict[str, Any] = {
    "direction": pl.List(pl.Float32),
    "neighbours": pl.List(pl.Int64),
    "weights": pl.List(pl.Float32),
    "threshold": pl.Float64,
}


def neighbour_keys(around: np.ndarray) -> np.ndarray:
    """[2, use], from `windows`: twice the token id before each use, and twice that after plus 1."""
    return 2 * around[:, (REACH - 1, REACH + 1)].T.astype(np.int64) + np.array([[0], [1]])


class Rule(NamedTuple):
    """A use scores its product with `direction`, plus the `weights` of its `neighbours`."""

    direction: np.ndarray  # [axis]
    neighbours: np.ndarray  # some `neighbour_keys`, in order
    weights: np.ndarray
    threshold: float = 0  # the least score of a use that has the sense

    @classmethod
    def of_row(cls, row: Mapping[str, Any]) -> "Rule":
        direction, weights = (np.array(row[name], np.float32) for name in ("direction", "weights"))
        return cls(direction, np.array(row["neighbours"], np.int64), weights, row["threshold"])

    def row(self) -> dict[str, Any]:
        return {name: np.asarray(value).tolist() for name, value in self._asdict().items()}

    def scores(self, vectors: np.ndarray, around: np.ndarray) -> np.ndarray:
        scores = vectors @ self.direction
        if len(self.neighbours):
            keys = neighbour_keys(around)
            places = np.searchsorted(self.neighbours[:-1], keys)
            scores += (self.weights[places] * (self.neighbours[places] == keys)).sum(axis=0)
        return scores
