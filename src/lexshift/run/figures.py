"""A run's figures, as files."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from lexshift.errors import LexshiftError
from lexshift.io.guard import Inputs
from lexshift.io.output import staged_file, write_spreadsheet
from lexshift.report.charts import LOOKS, Spec, credited, drawn, word_charts

if TYPE_CHECKING:
    from lexshift.run.result import Result

KINDS = "senses", "frequency", "path"  # of a word's figures; the first that it has is the default
_ENDINGS = ".csv", ".json", ".svg", ".png", ".pdf"


@dataclass(frozen=True, repr=False, eq=False)
class Figure:
    spec: Spec  # Vega-Lite, with the data inside
    table: pl.DataFrame  # what it draws
    inputs: Inputs  # files that `save` may not replace

    def save(self, path: str | os.PathLike, overwrite: bool = False) -> None:
        """Write the picture (.svg, .png, .pdf), its `table` (.csv) or its `spec` (.json)."""
        if (ending := Path(path).suffix.lower()) not in _ENDINGS:
            raise LexshiftError(
                f"Cannot tell what to write to {path}. End its name in .svg, .png or .pdf for the "
                "figure, in .csv for its table, or in .json for Vega-Lite."
            )
        with staged_file(path, overwrite, self.inputs) as draft:
            if ending == ".csv":
                write_spreadsheet(self.table, draft)
            elif ending == ".json":
                draft.write_text(json.dumps(self.spec, ensure_ascii=False), "utf-8")
            else:
                draft.write_bytes(drawn(self.spec, ending))

    def __repr__(self) -> str:
        return f"<Figure: {self.spec['description']}>"

    def _repr_svg_(self) -> str:
        return drawn(self.spec, ".svg").decode()


def figure_of(run: "Result", word: str | None, kind: str | None) -> Figure:
    from lexshift.report.overview_chart import overview

    if word is not None:
        charts = word_charts(run.explain(word).to_dict(), fewest=1)
        if not (kinds := [each for each in KINDS if each in charts]):
            raise LexshiftError("This run compared vectors, and has no figure of a single word.")
        if not (spec := charts.get(kind or kinds[0])):
            raise LexshiftError(f"--kind is {kind!r}. Here {word!r} has {', '.join(kinds)}.")
    elif kind:
        raise LexshiftError("--kind chooses among a word's figures. Name the word too.")
    elif "distance" not in run.table or not (spec := overview(run.table)):
        raise LexshiftError("No word of this run has a distance to draw. Name a word instead.")
    table = pl.DataFrame(spec["data"]["values"], infer_schema_length=None).drop(LOOKS, strict=False)
    filled = table.select(cells for cells in table if cells.count())
    return Figure(credited(spec, run.source), filled, run.inputs)
