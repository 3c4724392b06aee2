"""A space: one vector for each word of a vocabulary."""

from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np


@dataclass(frozen=True)
class Space:
    """Row i of each array belongs to the word whose token id is `ids[i]`, most frequent first."""

    ids: np.ndarray
    vectors: np.ndarray
    outputs: np.ndarray  # skip-gram's second vector of each word

    def exchanged(self) -> "Space":
        """The same words, with their two vectors exchanged."""
        return Space(self.ids, self.outputs, self.vectors)

    def rows(self, ids: np.ndarray) -> np.ndarray:
        """The row of each token id, or -1 where the word has no vector."""
        lookup = np.full(max(self.ids.max(), ids.max(initial=0)) + 1, -1)
        lookup[self.ids] = np.arange(len(self.ids))
        return lookup[ids]

    def of(self, ids: np.ndarray) -> np.ndarray:
        """The vectors of these token ids; zeros for a word that has none."""
        rows = self.rows(ids)
        vectors = np.asarray(self.vectors[rows])
        vectors[rows < 0] = 0
        return vectors

    def save(self, folder: Path) -> None:
        for name, array in vars(self).items():
            np.save(folder / f"{name}.npy", array)

    @classmethod
    def load(cls, folder: Path) -> "Space":
        return cls(*(np.load(folder / f"{f.name}.npy", mmap_mode="r") for f in fields(cls)))
