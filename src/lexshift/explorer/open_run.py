"""The run that is being explored, with what was last worked out from it."""

import os
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any

import polars as pl

from lexshift.corpus.design.metadata import user_columns
from lexshift.corpus.documents import YEAR
from lexshift.errors import LexshiftError
from lexshift.report import compared
from lexshift.run.result import load

_LISTED = 300  # the most values of a column that a menu offers
_STEPS = 1, 2, 5, 10, 20, 25, 50, 100, 250, 500  # years in a period, that people choose
_BARS = 2, 100  # the fewest and the most periods that are worth offering
_EXPLAINED, _FOUND = 200, 3  # words to remember; the uses of a common one take 100 MB


class OpenRun:
    def __init__(self, folder: str | os.PathLike) -> None:
        self.folder, self.result = os.fspath(folder), load(folder)
        self.name, self.source = compared.corpus_name(self.result.record), self.result.source
        self.has_text = self.result.record["index"]["kept"] in ("run", "cache")
        self.has_vectors = self.has_text and "metric" in self.result.parts
        self.explanation = lru_cache(_EXPLAINED)(lambda word: self.result.explain(word).to_dict())
        self.uses = lru_cache(_FOUND)(self.result.find)

    @cached_property
    def columns(self) -> dict[str, list[str] | None]:
        """The documents' metadata that varies, with each column's values if they are few."""
        documents, found = self.result.index.documents, dict[str, Any]()
        for name in user_columns(documents):
            values = documents[name].drop_nulls().unique()
            if len(values) > 1:
                numbers = values.cast(pl.Float64, strict=False)
                order = (values if numbers.has_nulls() else numbers).arg_sort()
                found[name] = values.gather(order).to_list() if len(values) <= _LISTED else None
        return found

    @cached_property
    def kinds(self) -> dict[str, list[str]]:
        """Those columns that sort documents into groups, the coarsest first."""
        count, columns = len(self.result.index.documents), self.columns.items()
        few = [(name, values) for name, values in columns if values and len(values) < count]
        return dict(sorted(few, key=lambda column: len(column[1])))

    @cached_property
    def steps(self) -> list[int]:
        """The lengths of period that suit its dates. None if it has no dates."""
        years = self.result.index.documents[YEAR].drop_nulls().sort()
        if years.is_empty():
            return []
        return [s for s in _STEPS if _BARS[0] <= years[-1] // s - years[0] // s + 1 <= _BARS[1]]

    def completions(self, start: str, count: int) -> list[str]:
        """The commonest words that start so."""
        starts = pl.col("word").str.to_lowercase().str.starts_with(start.lower())
        if not self.has_text:
            return self.result.table.filter(starts)["word"].head(count).to_list()
        found = self.result.index.vocabulary.filter(starts)
        return found.sort("count", descending=True)["word"].head(count).to_list()

    def warm_up(self) -> None:
        """Load what a word's page needs while the reader looks at the first page."""
        words = self.result.table["word"]
        explained = list(self.result.parts.get("explanations", ()))
        with suppress(LexshiftError):
            for word in words.filter(~words.is_in(explained))[-1:]:
                self.explanation(word)
