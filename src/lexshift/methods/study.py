"""What a method is given, and what it gives back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import polars as pl

from lexshift.corpus.selection import Selection
from lexshift.errors import LexshiftError
from lexshift.jobs.runner import Runner
from lexshift.jobs.training import Train
from lexshift.settings import Options, Training
from lexshift.vectors.space import Space


@dataclass
class Findings:
    table: pl.DataFrame  # `id`, `verdict`, `score` and more, for each word that could be scored
    details: dict[str, Any] = field(default_factory=dict)  # for run.json
    notes: list[str] = field(default_factory=list)  # for the reader


@dataclass
class Study:
    old: Selection
    new: Selection
    targets: np.ndarray | None  # token ids, or None for the whole vocabulary
    options: Options
    runner: Runner

    def shared(self) -> np.ndarray:
        """The token ids that get a vector in both periods."""
        least = self.options[Training].min_count
        return np.flatnonzero(np.minimum(self.old.counts, self.new.counts) >= least)

    def seed(self, *purpose: int) -> int:
        """A seed of its own for each purpose."""
        entropy = [self.options[Training].seed, len(purpose), *purpose]
        return int(np.random.SeedSequence(entropy).generate_state(1, np.uint64)[0] >> 1)

    def train_pairs(self, settings: Sequence[Training]) -> Iterator[tuple[Space, Space]]:
        """A model of each period for each of the settings, valid until the next pair is taken."""
        jobs = [
            Train(period, replace(each, seed=self.seed(side, each.dim or 0, each.window or 0)))
            for each in settings
            for side, period in enumerate((self.old, self.new))
        ]
        outputs = self.runner.run("Training", jobs)
        for old, new in zip(outputs, outputs, strict=True):
            yield Space.load(old), Space.load(new)
            self.runner.discard(old)
            self.runner.discard(new)


def check_dictionary(size: int, dim: int) -> None:
    """A map in `dim` dimensions fits any `dim` words perfectly, and so would tell nothing."""
    if size <= dim:
        raise LexshiftError(
            f"Too few shared words to align: {size:,}, and {dim} dimensions need more than {dim}. "
            "Add text, lower --dim or --min-count, or raise --dictionary-size if you set it."
        )


def verdicts(changed: np.ndarray) -> np.ndarray:
    return np.where(changed, "changed", "stable")
