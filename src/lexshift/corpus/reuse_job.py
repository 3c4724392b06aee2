"""The job of finding a text's reused sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lexshift.corpus.subcorpus import Subcorpus
from lexshift.execution.job import Job, Tick
from lexshift.execution.runner import Runner

_MEMORY = 60  # bytes for each sentence: its keys, and those of one round as they are sorted


def find_reuse(texts: Sequence[Subcorpus], runner: Runner) -> None:
    """Give each text its `sources`, which it would otherwise find alone, and on every run."""
    outputs = list(runner.run("Finding reused text", [FindReuse(text) for text in texts]))
    for text, output in zip(texts, outputs, strict=True):
        text.sources = np.load(output / "sources.npy")


@dataclass
class FindReuse(Job):
    """Its output is `sources.npy`."""

    text: Subcorpus

    def __post_init__(self) -> None:
        self.cost, self.memory = len(self.text), _MEMORY * len(self.text)

    def inputs(self) -> object:
        return self.text.key

    def write(self, folder: Path, tick: Tick) -> None:
        np.save(folder / "sources.npy", self.text.sources)
