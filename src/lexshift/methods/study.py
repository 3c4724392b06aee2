"""What a method is given, and what it gives back."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lexshift.corpus.index import Index
from lexshift.corpus.subcorpus import Subcorpus
from lexshift.embeddings.replicates import Replicates
from lexshift.embeddings.space import Space
from lexshift.embeddings.training_job import Train, train_all
from lexshift.errors import LexshiftError
from lexshift.execution.runner import Runner
from lexshift.methods.caveats import Confusion
from lexshift.methods.listing import reportable
from lexshift.settings import Judging, Options, Training


@dataclass
class Findings:
    table: pl.DataFrame  # `id`, `verdict`, `score` and more, for each word that could be scored
    details: dict[str, Any] = field(default_factory=dict)  # for run.json
    notes: list[str] = field(default_factory=list)  # for the reader
    metric: Path | None = None  # the output of `Learn`, if the method needed one
    embeddings: pl.DataFrame | None = None  # `id`, `use` and `vector`, from a contextual model
    senses: pl.DataFrame | None = None  # those gained or lost beyond chance: the run's part


class Subject(ABC):
    """Anything that gives pairs of spaces. That is all that the paper's methods need."""

    targets: np.ndarray | None  # token ids, or None for the whole vocabulary
    options: Options
    replicates: Replicates

    @abstractmethod
    def shared(self) -> np.ndarray:
        """The token ids that get a vector in both periods."""

    @abstractmethod
    def reportable(self) -> np.ndarray:
        """The token ids that a run without targets scores."""

    @abstractmethod
    def pairs(self, settings: Sequence[Training]) -> Iterator[tuple[Space, Space]]:
        """A model of each period for each of the settings, valid until the next pair is taken."""

    def wanted(self) -> np.ndarray:
        """The token ids to score."""
        if self.targets is not None:
            return np.intersect1d(self.targets, self.shared())
        if not len(ids := self.reportable()):
            raise LexshiftError(
                f"No word has {self.options[Judging].min_uses} uses, in several documents, in both "
                "periods. Add text, lower --min-uses, or give --targets."
            )
        return ids

    def seed(self, *purpose: int) -> int:
        return seed_for(self.options, *purpose)


@dataclass
class Study(Subject):
    """Two periods of text."""

    old: Subcorpus
    new: Subcorpus
    targets: np.ndarray | None
    options: Options
    runner: Runner
    replicates: Replicates = field(default_factory=Replicates)
    names: Sequence[str] = ("the old period", "the new period")
    confusion: Confusion = Confusion()
    index: Index | None = None  # of both periods, for a method that reads the text as written

    def shared(self) -> np.ndarray:
        least = self.options[Training].min_count
        return np.flatnonzero(np.minimum(self.old.counts, self.new.counts) >= least)

    def reportable(self) -> np.ndarray:
        return np.flatnonzero(
            reportable(self.old, self.options) & reportable(self.new, self.options)
        )

    def pairs(self, settings: Sequence[Training]) -> Iterator[tuple[Space, Space]]:
        jobs = [
            Train(period, replace(each, seed=self.seed(side, each.dim or 0, each.window or 0)))
            for each in settings
            for side, period in enumerate((self.old, self.new))
        ]
        outputs = train_all(self.runner, jobs)
        for old, new in zip(outputs, outputs, strict=True):
            yield Space.load(old), Space.load(new)
            self.runner.discard(old)
            self.runner.discard(new)


def seed_for(options: Options, *purpose: int) -> int:
    """A seed of its own for each purpose."""
    entropy = [options[Training].seed, len(purpose), *purpose]
    return int(np.random.SeedSequence(entropy).generate_state(1, np.uint64)[0] >> 1)


def check_dictionary(size: int, dim: int) -> None:
    """A map in `dim` dimensions fits any `dim` words perfectly, and so would tell nothing."""
    if size <= dim:
        raise LexshiftError(
            f"Too few shared words to align: {size:,}, and {dim} dimensions need more than {dim}. "
            "Add text, lower --dim or --min-count, or raise --dictionary-size if you set it."
        )


def verdicts(changed: np.ndarray) -> np.ndarray:
    return np.where(changed, "changed", "stable")
