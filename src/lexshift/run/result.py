"""What the API returns."""

import os
from collections import ChainMap
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from lexshift.coding.journal import Journal
from lexshift.corpus.design.sides import OTHER_WORDS, cuts_by_id, many_groups
from lexshift.corpus.index import Index
from lexshift.errors import LexshiftError
from lexshift.explain.lookup import listed_word, unknown_word, unlisted_row
from lexshift.io.guard import Inputs, recorded_inputs
from lexshift.io.output import staged_file, staged_run, write_spreadsheet
from lexshift.run.asking import Asking
from lexshift.run.close_reading import CloseReading
from lexshift.run.durel import write_usages
from lexshift.run.evaluation import Gold, evaluate
from lexshift.run.explanation import Explanation
from lexshift.run.figures import Figure, figure_of
from lexshift.run.folder import (
    FILES,
    read_run,
    write_changes,
    write_parts,
    write_record,
    write_respellings,
)
from lexshift.run.indexes import cached_index, rebuilt_index
from lexshift.run.timeline_table import long_table
from lexshift.schema import Record
from lexshift.settings import Tokenization
from lexshift.usages.query import Query
from lexshift.usages.quoting import SIDES, lines
from lexshift.usages.sampling import quota
from lexshift.usages.uses import counted_uses, find_uses

if TYPE_CHECKING:
    from lexshift.embeddings.word2vec import WordVectors
    from lexshift.explain.explainer import Explainer
    from lexshift.usages.static_vectors import ContextModel


@dataclass(frozen=True, repr=False, eq=False)
class _Outcome:
    table: pl.DataFrame
    record: Record  # settings, versions, inputs and periods, as in run.json

    @property
    def notes(self) -> list[str]:
        """What a reader of the table should know."""
        return self.record["notes"]

    @property
    def inputs(self) -> Inputs:
        """The paths that the run read, which nothing that it writes may replace or add to."""
        return recorded_inputs(self.record)

    def _staged(self, folder: str | os.PathLike, overwrite: bool) -> AbstractContextManager[Path]:
        return staged_run(folder, FILES[self.record["command"]], overwrite, self.inputs)

    def __eq__(self, other: object) -> bool:
        same_run = isinstance(other, type(self)) and self.record == other.record
        return same_run and self.table.equals(vars(other)["table"])

    def __repr__(self) -> str:
        return "\n".join([repr(self.table), *self.notes])


@dataclass(frozen=True, repr=False, eq=False)
class Result(_Outcome, CloseReading, Asking):
    """A run: a comparison, a timeline or an index.

    `table` is a Polars frame of words: the most changed first or, in an index, the commonest.
    """

    parts: Mapping[str, Any]  # as `lexshift.schema` describes them
    journal: Journal | None = None  # of the senses and codes that people made, which `save` copies

    @property
    def source(self) -> str:
        """The corpus with its years and sizes, in one line."""
        from lexshift.report.compared import source

        return source(self.record)

    @property
    def periods(self) -> list[str]:
        """The names of the periods or groups."""
        return [period["name"] for period in self.record["periods"]]

    @property
    def vectors(self) -> list["WordVectors"]:
        """The two periods' vectors in one space. A timeline and an index have none."""
        spaces = [self.parts[name] for name in ("old", "new") if name in self.parts]
        return [replace(space, inputs=self.inputs) for space in spaces]

    @property
    def timeline(self) -> pl.DataFrame | None:
        """For a timeline, a row for each word and period."""
        timed = "paths" in self.parts and not many_groups(self.record)
        return long_table(self.table, self.record, self.parts) if timed else None

    @property
    def groups(self) -> pl.DataFrame | None:
        """With many groups, a row for each word and group: its uses, and distance from the rest."""
        if "paths" not in self.parts or not many_groups(self.record):
            return None
        return long_table(self.table, self.record, self.parts).rename({"period": "group"})

    @cached_property
    def index(self) -> Index:
        """The whole text, with its metadata. A run that lacks it says what to do."""
        if (kept := self.record["index"]["kept"]) in ("run", "cache"):
            return Index(self._with_text, self._tokenization)
        if "words" not in self.record["periods"][0]:
            raise LexshiftError("This run compared vectors, and has no text. Compare the texts.")
        if kept == "sample":
            raise LexshiftError(
                "This run is from an earlier lexshift, which kept only a sample of the text. Make "
                "it again. With the corpus at hand, a concordance with --full works as it is."
            )
        raise LexshiftError(
            "This run keeps no text. Make it again without --no-text. With the corpus at hand, a "
            "concordance with --full works as it is."
        )

    @cached_property
    def context_model(self) -> "ContextModel":
        """What turns a use into a vector."""
        from lexshift.usages.static_vectors import ContextModel  # Numba is slow to import.

        words = len(self.index.vocabulary)
        if "metric" not in self.parts:
            raise LexshiftError(
                "This run's method trained no vectors. Use a run of the default method, or of "
                "`lexshift index`."
            )
        return ContextModel.of_run(self.parts, words)

    def explain(self, word: str) -> Explanation:
        """A word's or a phrase's neighbours, senses and most telling sentences."""
        listed = self._listed(word)
        if found := self.parts.get("explanations", {}).get(listed):
            return Explanation(**found)
        if listed and "verdict" in self.table:
            rows = self.table.filter(word=listed)
        elif self.record["index"]["kept"] in ("run", "cache"):
            cut = cuts_by_id(self.parts, len(self.periods))[OTHER_WORDS]
            rows = unlisted_row(listed or word, self.index, self.table, cut)
        else:
            raise unknown_word(word, self.table, self._tokenization, self.parts["words"])
        return Explanation(**next(self._explainer.of(rows)))

    def concordance(self, word: str, full: bool = False, corpora: Any = ()) -> pl.DataFrame:
        """A line for each use in the run's sample or, with `full`, in the corpus.

        A run without an index reads the corpus again for that. `corpora` says where it is now,
        if it has moved or was a data frame.
        """
        found = self._lines(word, full, corpora if isinstance(corpora, list | tuple) else [corpora])
        first = "period", "source", "date", *SIDES
        by_period = pl.col("period").cast(pl.Enum(self.periods))
        return found.select(*first, pl.exclude(first)).sort(by_period, maintain_order=True)

    def export_uses(
        self,
        folder: str | os.PathLike,
        words: Sequence[str],
        count: int = 50,
        overwrite: bool = False,
    ) -> None:
        """Write `count` uses of each word from each period, in the layout that DURel annotates."""
        index, found = self._any_index, {}
        find = counted_uses if self.record["index"]["kept"] == "sample" else find_uses
        for query in (self._query(word, index) for word in words):
            found[query.word] = lines(find(index, query).sample(count), self.periods)
        write_usages(found, self.periods, folder, overwrite, self.inputs)

    def save(self, folder: str | os.PathLike, overwrite: bool = False) -> None:
        with self._staged(folder, overwrite) as draft:
            if "verdict" in self.table:
                write_changes(self.table, draft)
                self._write_report(draft / "report.html", ())
            else:
                write_spreadsheet(self.table, draft / "words.csv")
            for name, long in (("timeline", self.timeline), ("groups", self.groups)):
                if long is not None:
                    write_spreadsheet(long, draft / f"{name}.csv")
            write_respellings(self.record, draft)
            write_parts({**self.parts, "table": self.table}, self.record, draft)
            write_record(self.record, draft)
        if self.journal:
            Journal.of_run(folder).take_from(self.journal)

    def figure(self, word: str | None = None, kind: str | None = None) -> Figure:
        """The chart of all words, or a word's `senses`, `frequency` or, in a timeline, `path`."""
        return figure_of(self, word, kind)

    def write_report(
        self, path: str | os.PathLike, words: Sequence[str] = (), overwrite: bool = False
    ) -> None:
        """Write the report alone, with a page for each of `words` too."""
        with staged_file(path, overwrite, self.inputs) as draft:
            self._write_report(draft, words)

    def _write_report(self, path: Path, words: Sequence[str]) -> None:
        from lexshift.report.page import write_report

        self._check_compared("report")
        more = {found.word: found.to_dict() for found in map(self.explain, words)}
        explained = self.parts.get("explanations", {}) | more
        index = self.index if self.record["index"]["kept"] in ("run", "cache") else None
        write_report(self.table, self.record, self.parts, explained, index, path)

    def evaluate(self, binary: Gold | None = None, graded: Gold | None = None) -> dict[str, Any]:
        """Measure the run against gold files, or dictionaries from word to value."""
        self._check_compared("evaluate")
        return evaluate(self.table, self._tokenization, binary, graded)

    def _repr_html_(self) -> str:
        from lexshift.report.notebook import result_html

        if "verdict" not in self.table:
            return self.table._repr_html_()
        return result_html(self.table, self.record)

    def _check_compared(self, wanted: str) -> None:
        if "verdict" not in self.table:
            raise LexshiftError(
                f"An index has no verdicts to {wanted}. Make a run with `compare` or `timeline`."
            )

    def _lines(self, word: str, full: bool, corpora: Sequence[Any]) -> pl.DataFrame:
        if not full and not corpora:
            index, most = self._any_index, quota(len(self.periods))
            return lines(counted_uses(index, self._query(word, index), most), self.periods)
        lacking = self.record["index"]["kept"] in ("sample", "nowhere")
        if (corpora or lacking) and "words" in self.record["periods"][0]:
            index = Index(rebuilt_index(self.record, self.parts, corpora), self._tokenization)
        else:
            index = self.index
        return lines(find_uses(index, self._query(word, index)), self.periods)

    def _listed(self, typed: str) -> str | None:
        return listed_word(typed, self.table, self._tokenization, self.parts["words"])

    def _query(self, typed: str, index: Index) -> Query:
        """A word that neither the table nor the corpus has is an error."""
        listed = self._listed(typed)
        if not (query := Query.typed(index, listed or typed)).patterns and not listed:
            raise unknown_word(typed, self.table, self._tokenization)
        return query

    @cached_property
    def _tokenization(self) -> Tokenization:
        return Tokenization(**self.record["wording"])

    @cached_property
    def _with_text(self) -> Mapping[str, Any]:
        """The parts, with the index that the cache keeps for them."""
        if self.record["index"]["kept"] != "cache" or "text" in self.parts:
            return self.parts
        found = cached_index(self.record) or rebuilt_index(self.record, self.parts, ())
        return ChainMap(self.parts, found)  # type: ignore[arg-type]

    @property
    def _any_index(self) -> Index:
        """The index, if only of a sample."""
        sampled = self.record["index"]["kept"] == "sample"
        return Index(self.parts, self._tokenization) if sampled else self.index

    @cached_property
    def _explainer(self) -> "Explainer":
        from lexshift.explain.explainer import Explainer  # Numba is slow to import.

        return Explainer(self.record, self._with_text)


class Stability(_Outcome):
    """The paper's Figure 1. `table` has a row for each unit and embedding size."""

    def save(self, folder: str | os.PathLike, overwrite: bool = False) -> None:
        from lexshift.report.stability import draw_stability

        with self._staged(folder, overwrite) as draft:
            write_spreadsheet(self.table, draft / "stability.csv")
            draw_stability(self.table, draft)
            write_record(self.record, draft)


def load(folder: str | os.PathLike) -> Result:
    """Open a saved run."""
    record, parts = read_run(folder)
    return Result(parts["table"], record, parts, Journal.of_run(folder))
