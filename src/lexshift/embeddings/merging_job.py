"""The job of making one space out of aligned ones."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lexshift.embeddings.space import Space
from lexshift.execution.job import Job, Tick


@dataclass
class Merge(Job):
    """A word's vector is its mean over the periods, by its uses. It opens with `Space.load`."""

    spaces: Sequence[Space]
    counts: Sequence[np.ndarray]

    def inputs(self) -> object:
        arrays = (*(a for space in self.spaces for a in (space.ids, space.vectors)), *self.counts)
        return [hashlib.sha256(np.ascontiguousarray(array).data).hexdigest() for array in arrays]

    def write(self, folder: Path, tick: Tick) -> None:
        ids = np.unique(np.concatenate([space.ids for space in self.spaces]))
        each = zip(self.spaces, self.counts, strict=True)
        vectors = sum(space.of(ids) * uses[ids, None].astype(np.float32) for space, uses in each)
        Space(ids, np.asarray(vectors), np.zeros(0)).save(folder)
