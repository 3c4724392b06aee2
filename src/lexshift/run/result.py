"""What the API returns."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import polars as pl

from lexshift.errors import LexshiftError
from lexshift.explain.lookup import find_word
from lexshift.io.output import staged, staged_file, write_spreadsheet
from lexshift.run.durel import write_usages
from lexshift.run.evaluation import Gold, evaluate
from lexshift.run.explanation import Explanation
from lexshift.run.folder import FILES, Saved, write_changes, write_parts, write_record
from lexshift.run.timeline_table import long_table
from lexshift.settings import Tokenization

if TYPE_CHECKING:
    from lexshift.embeddings.word2vec import WordVectors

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
    """A comparison or a timeline. `table` is a Polars frame of words, most changed first."""

    _parts: Mapping[str, Any]

    @property
    def vectors(self) -> list["WordVectors"]:
        """The two periods' vectors in one space. A timeline has none."""
        return [self._parts[name] for name in ("old", "new") if name in self._parts]

    @property
    def timeline(self) -> pl.DataFrame | None:
        """For a timeline, a row for each word and period."""
        return long_table(self.table, self.record, self._parts) if "paths" in self._parts else None

    def explain(self, word: str) -> Explanation:
        """A word's neighbours, senses and most telling sentences."""
        rows = self.table.filter(word=(word := self._find(word)))
        if found := self._parts.get("explanations", {}).get(word):
            return Explanation(**found)
        from lexshift.explain.explainer import Explainer  # Numba is slow to import.

        return Explanation(**next(iter(Explainer(rows, self.record, self._parts))))

    def concordance(self, word: str, full: bool = False, corpora: Any = ()) -> pl.DataFrame:
        """A line for each use in the run's sample or, with `full`, in the corpus.

        `corpora` says where the corpus is now, if it has moved or was a data frame.
        """
        from lexshift.run.concordance import from_corpus, from_sample

        corpora = corpora if isinstance(corpora, list | tuple) else [corpora]
        if full or corpora:
            return from_corpus(self._find(word, unlisted=True), self.record, corpora)
        return from_sample(self._find(word), self.record, self._parts)

    def export_uses(
        self,
        folder: str | os.PathLike,
        words: Sequence[str],
        count: int = 50,
        overwrite: bool = False,
    ) -> None:
        """Write `count` uses of each word from each period, in the layout that DURel annotates."""
        lines = {word: self.concordance(word) for word in map(self._find, words)}
        write_usages(
            lines, [period["name"] for period in self.record["periods"]], count, folder, overwrite
        )

    def save(self, folder: str | os.PathLike, overwrite: bool = False) -> None:
        with staged(folder, FILES, overwrite) as draft:
            write_changes(self.table, draft)
            if (timeline := self.timeline) is not None:
                write_spreadsheet(timeline, draft / "timeline.csv")
            self.write_report(draft / "report.html")
            files = write_parts({**self._parts, "table": self.table}, draft)
            write_record(self.record | {"files": files}, draft)

    def write_report(
        self, path: str | os.PathLike, words: Sequence[str] = (), overwrite: bool = False
    ) -> None:
        """Write the report alone, with a page for each of `words` too."""
        from lexshift.report.page import write_report

        more = {found.word: found.to_dict() for found in map(self.explain, words)}
        explained = self._parts.get("explanations", {}) | more
        with staged_file(path, overwrite) as draft:
            write_report(self.table, self.record, explained, draft)

    def _find(self, typed: str, unlisted: bool = False) -> str:
        if "words" not in self._parts:
            raise LexshiftError("This run keeps nothing to explain words with. Make it again.")
        tokenization = Tokenization(**self.record["wording"])
        return find_word(typed, self.table, tokenization, self._parts["words"], unlisted)

    def _repr_html_(self) -> str:
        from lexshift.report.notebook import result_html

        return result_html(self.table, self.record)

    def evaluate(self, binary: Gold | None = None, graded: Gold | None = None) -> dict[str, Any]:
        """Measure the run against gold files, or dictionaries from word to value."""
        return evaluate(self.table, Tokenization(**self.record["wording"]), binary, graded)


class Stability(_Outcome):
    """The paper's Figure 1. `table` has a row for each unit and embedding size."""

    def save(self, folder: str | os.PathLike, overwrite: bool = False) -> None:
        from lexshift.report.stability import draw_stability

        with staged(folder, STABILITY_FILES, overwrite) as draft:
            write_spreadsheet(self.table, draft / "stability.csv")
            draw_stability(self.table, draft)
            write_record(self.record, draft)


def load(folder: str | os.PathLike) -> Result:
    """Open a saved run."""
    saved = Saved(folder)
    return Result(saved["table"], saved.record, saved)
