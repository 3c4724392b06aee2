"""What the API returns."""

import os
from dataclasses import dataclass
from typing import Any

import polars as pl

from lexshift.output import staged, write_spreadsheet
from lexshift.run.evaluation import Gold, evaluate
from lexshift.run.folder import FILES, read_run, write_record, write_run
from lexshift.settings import Wording
from lexshift.vectors.word2vec import WordVectors

STABILITY_FILES = ("stability.csv", "stability.svg", "stability.png", "run.json")


@dataclass(frozen=True, repr=False)
class _Outcome:
    table: pl.DataFrame
    record: dict[str, Any]  # settings, versions, inputs and periods, as in run.json

    @property
    def notes(self) -> list[str]:
        """What a reader of the table should know."""
        return self.record["notes"]

    def __repr__(self) -> str:
        return "\n".join([repr(self.table), *self.notes])


@dataclass(frozen=True, repr=False)
class Result(_Outcome):
    """A comparison. `table` is a Polars frame with a row for each word, most changed first."""

    vectors: list[WordVectors]

    def save(self, folder: str | os.PathLike, overwrite: bool = False) -> None:
        with staged(folder, FILES, overwrite) as draft:
            write_run(self.table, self.record, draft)
            for name, space in zip(("old", "new"), self.vectors, strict=False):
                space.save(draft / f"vectors/{name}.bin")

    def evaluate(self, binary: Gold | None = None, graded: Gold | None = None) -> dict[str, Any]:
        """Measure the run against gold files, or dictionaries from word to value."""
        return evaluate(self.table, Wording(**self.record["wording"]), binary, graded)


class Stability(_Outcome):
    """The paper's Figure 1. `table` has a row for each unit and embedding size."""

    def save(self, folder: str | os.PathLike, overwrite: bool = False) -> None:
        from lexshift.report.stability import draw_stability  # Altair is slow to import.

        with staged(folder, STABILITY_FILES, overwrite) as draft:
            write_spreadsheet(self.table, draft / "stability.csv")
            draw_stability(self.table, draft)
            write_record(self.record, draft)


def load(folder: str | os.PathLike) -> Result:
    """Open a saved run."""
    return Result(*read_run(folder), [])
