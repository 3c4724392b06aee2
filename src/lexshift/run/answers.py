"""What the questions of a run return."""

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import polars as pl

from lexshift.io.guard import Inputs
from lexshift.report.charts import credited
from lexshift.run.figures import Figure
from lexshift.usages.quoting import lines

if TYPE_CHECKING:
    from lexshift.questions.cooccurrence import Company
    from lexshift.questions.findings import Findings


@dataclass(frozen=True, repr=False, eq=False)
class Answer:
    """`table` is the main frame. All the frames are in `to_dict()`, under their own names."""

    question: ClassVar[str]
    findings: "Findings"
    inputs: Inputs  # files that `save` may not replace
    source: str  # the corpus, as a figure credits it

    @property
    def table(self) -> pl.DataFrame:
        return next(iter(self.findings.tables.values()))

    @property
    def notes(self) -> list[str]:
        return self.findings.notes

    @property
    def design(self) -> dict[str, Any]:
        """What was asked: the words, the groups or periods, and what errors are clustered by."""
        return self.findings.design

    def summary(self) -> str:
        """The result in words, starting with the own effect."""
        return "\n".join(self.findings.summary)

    def figure(self) -> dict[str, Any]:
        """A Vega-Lite specification, with its data."""
        from lexshift.report.answer_charts import FIGURES

        return credited(FIGURES[self.question](self.findings), self.source)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        tables = {name: frame.to_dicts() for name, frame in self.findings.tables.items()}
        about = {"question": self.question, "summary": self.summary(), "design": self.design}
        return about | tables | {"notes": self.notes}

    def save(self, path: str | os.PathLike, overwrite: bool = False) -> None:
        """Write `table` to a .csv file, or the figure to a .svg, .png or .pdf file."""
        Figure(self.figure(), self.flat(), self.inputs).save(path, overwrite)

    def flat(self) -> pl.DataFrame:
        """`table`, as a spreadsheet can hold it."""
        return self.table

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Answer) and self.to_dict() == other.to_dict()

    def __repr__(self) -> str:
        from lexshift.report.answers import answer_parts
        from lexshift.report.console import as_text

        return as_text(answer_parts(self.question, self.findings))

    def _repr_html_(self) -> str:
        from lexshift.report.answers import answer_html

        return answer_html(self.question, self.findings, self.figure())


@dataclass(frozen=True, repr=False, eq=False)
class Collocates(Answer):
    """`table` has a row for each collocate, from those that rose most to those that fell most."""

    question = "collocates"
    _company: "Company"
    _periods: list[str]

    @property
    def collocates(self) -> pl.DataFrame:
        return self.table

    @property
    def groups(self) -> pl.DataFrame:
        """The word's `uses` and `clusters` in each `group` or period."""
        return self.findings.tables["groups"]

    def sentences(self, collocate: str) -> pl.DataFrame:
        """The uses that were counted for a collocate, with the columns of `Result.uses`."""
        return lines(self._company.uses_with(collocate), self._periods)

    def flat(self) -> pl.DataFrame:
        return self.table.with_columns(
            pl.col("counts").name.map_fields(lambda name: f"count: {name}")
        ).unnest("counts")


class _Tested(Answer):
    @property
    def tests(self) -> pl.DataFrame:
        """A row for each word and contrast: the whole `effect`, and the `own_effect`."""
        return self.findings.tables["tests"]


class _Measured(_Tested):
    @property
    def levels(self) -> pl.DataFrame:
        """Each word's `value` in each `group` or period, with its 95% interval."""
        return self.table


class Axis(_Measured):
    """Where words' uses lie on an axis. A higher value is nearer `toward`. `table` is `levels`."""

    question = "axis"

    @property
    def sensitivity(self) -> pl.DataFrame:
        """The tests again, `without` each pole word in turn."""
        return self.findings.tables["sensitivity"]


class Breadth(_Measured):
    """How varied words' uses are. A higher value is broader. `table` is `levels`."""

    question = "breadth"


class Regression(_Tested):
    """How words' uses depend on columns. `table` is `tests`."""

    question = "regress"

    @property
    def leanings(self) -> pl.DataFrame:
        """The collocates that lean to each `side` of each term."""
        return self.findings.tables["leanings"]

    @property
    def sentences(self) -> pl.DataFrame:
        """The uses that lean furthest to each `side`."""
        return self.findings.tables["sentences"]
