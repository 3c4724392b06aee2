"""What `Result.senses` returns."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from lexshift.io.output import staged_file
from lexshift.run.answers import Answer
from lexshift.usages.quoting import lines

if TYPE_CHECKING:
    from lexshift.coding.own_senses import OwnSenses


@dataclass(frozen=True, repr=False, eq=False)
class Senses(Answer):
    """A word's senses. `table` is `shares`."""

    question = "senses"
    _own: "OwnSenses"
    _names: list[str]  # of its senses, as the tables have them
    _periods: list[str]

    @property
    def shares(self) -> pl.DataFrame:
        """Each `sense`'s `share` of each `group` or period, between `low` and `high`.

        With coded uses these are corrected, and `model_share` and `sample_share` are their sources.
        """
        return self.table

    @property
    def senses(self) -> pl.DataFrame:
        """The same of all the uses, with each sense's `labels` and `examples`."""
        return self.findings.tables["senses"]

    @property
    def uptake(self) -> pl.DataFrame | None:
        """Among dated groups, the `year` in which each took up each sense that rose, if any did."""
        return self.findings.tables.get("uptake")

    @property
    def agreement(self) -> pl.DataFrame | None:
        """Between the coders, and of each with the model. None if no use is coded."""
        return self.findings.tables.get("agreement")

    @property
    def codes(self) -> pl.DataFrame | None:
        """Each coder's `sense` for each coded use, in the form that `labels=` takes."""
        return self.findings.tables.get("codes")

    @property
    def uses(self) -> pl.DataFrame:
        """All the uses that the run counts, as `Result.uses` gives them, each with its `sense`."""
        sense = pl.Series(self._names).gather(self._own.senses)
        return lines(self._own.uses, self._periods).with_columns(sense=sense)

    def save(self, path: str | os.PathLike, overwrite: bool = False) -> None:
        """Write `shares` (.csv), the figure (.svg, .png, .pdf) or the definitions (.toml)."""
        from lexshift.coding.definitions import as_toml

        if Path(path).suffix.lower() != ".toml":
            return super().save(path, overwrite)
        with staged_file(path, overwrite, self.inputs) as draft:
            draft.write_text(as_toml(self._own.definitions), "utf-8")
        return None
