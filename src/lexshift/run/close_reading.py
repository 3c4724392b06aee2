"""The methods of a run for reading a word's uses."""

from typing import Any, Unpack

import polars as pl

from lexshift.run.filters import Filters, narrowed
from lexshift.usages.query import Query
from lexshift.usages.quoting import lines
from lexshift.usages.uses import Uses, find_uses


class CloseReading:
    """Part of `Result`."""

    def uses(
        self: Any, word: str, vectors: bool = False, **filters: Unpack[Filters]
    ) -> pl.DataFrame:
        """Every use of a word or a phrase, listed or not, in the order of the corpus.

        The columns are `id`, `document`, `period`, `source`, `date`, `copy`, the documents'
        metadata, and the sentence as written: `left`, `word` and `right`. `vectors` adds each
        use's `vector`, from which its period's average use has been subtracted.
        """
        uses = find_uses(self.index, Query.typed(self.index, self._listed(word) or word))
        uses = narrowed(self, uses, **filters)
        found = lines(uses, self.periods)
        if vectors:
            return found.with_columns(vector=self.context_model.embed(uses.tokens, uses.rows))
        return found

    def find(self: Any, word: str) -> Uses:
        """The same uses as arrays, which are quick to filter. An unknown word is an error."""
        return find_uses(self.index, self._query(word, self.index))
