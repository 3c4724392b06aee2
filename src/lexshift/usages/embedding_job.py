"""The job of embedding one word's uses with a contextual model."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lexshift.execution.job import Job, Tick
from lexshift.usages.backend import Backend
from lexshift.usages.contextual_vectors import Quote, embed


@dataclass
class Embed(Job):
    """Its output is `vectors.npy`."""

    model: str
    identity: str
    backend: Backend
    pooling: str | None
    quotes: Sequence[Quote]
    cores = 2**20  # PyTorch takes them all.

    def __post_init__(self) -> None:
        self.cost = len(self.quotes)

    def inputs(self) -> object:
        return self.identity, self.backend, self.pooling, self.quotes

    def write(self, folder: Path, tick: Tick) -> None:
        np.save(
            folder / "vectors.npy",
            embed(self.model, self.identity, self.pooling, self.quotes, tick),
        )
