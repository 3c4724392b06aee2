"""The methods of a run for reading a word's uses, and for sorting them into senses."""

import os
from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, Unpack

import polars as pl

from lexshift.errors import LexshiftError
from lexshift.run.asking import Cuts
from lexshift.run.filters import Filters, concordance_lines, narrowed
from lexshift.run.senses import Senses
from lexshift.usages.query import Query
from lexshift.usages.uses import Uses, find_uses

if TYPE_CHECKING:
    from lexshift.coding.codebook import Codebook

_CODEBOOKS = 3  # that are kept; that of a very common word takes hundreds of megabytes


class CloseReading:
    """Part of `Result`."""

    def uses(
        self: Any,
        word: str,
        vectors: bool = False,
        senses: bool = False,
        **filters: Unpack[Filters],
    ) -> pl.DataFrame:
        """Every use of a word or a phrase, listed or not, in the order of the corpus.

        The columns are `id`, `document`, `period`, `source`, `date`, `copy`, the documents'
        metadata, and the sentence as written: `left`, `word` and `right`. `vectors` adds each
        use's `vector`, from which its period's average use has been subtracted, and `senses` its
        `sense`.
        """
        uses = find_uses(self.index, Query.typed(self.index, self._listed(word) or word))
        uses = narrowed(self, uses, **filters)
        found = concordance_lines(self, uses, senses, bool(filters.get("sample")))
        if vectors:
            return found.with_columns(vector=self.context_model.embed(uses.tokens, uses.rows))
        return found

    def senses(
        self: Any,
        word: str,
        define: str | os.PathLike | Mapping[str, Any] | None = None,
        labels: Any = None,
        *,
        keep: bool = False,
        **cuts: Unpack[Cuts],
    ) -> Senses:
        """A word's senses, with their shares. Senses and codes that the run keeps are used.

        Args:
            word: A word or a phrase.
            define: Your own senses: a TOML or JSON file, or a dictionary from each name to its
                seeds. An empty dictionary gives the found senses.
            labels: Coded uses, in place of any that were imported before: a file, a data frame, a
                dictionary from uses' ids to senses, or a list of those.
            keep: Save both in the run's folder, for later calls and the explorer.
            cuts: The periods or groups, as for `collocates`.
        """
        from lexshift.coding.definitions import read_definitions
        from lexshift.coding.editing import Edit
        from lexshift.coding.imported_codes import read_codes
        from lexshift.questions.senses import senses

        book, selection = self.codebook(word), self._select(cuts)
        tables = [] if labels is None else labels if isinstance(labels, list | tuple) else [labels]
        work, actions = book.work(), []
        if define is not None:
            edit = Edit("Defined the senses anew", read_definitions(define))
            actions += book.tried(work, book.editing(work, edit))
        if tables:
            files = [read_codes(table, book.word) for table in tables]
            actions += book.tried(work, book.importing(work, files, alone=True))
        found = senses(book, work, selection)
        for action in actions if keep else ():
            book.keep(action)
        inputs = [*self.inputs, define, *tables]
        return Senses(found, inputs, self.source, book.own(work), book.names(work), self.periods)

    def find(self: Any, word: str) -> Uses:
        """A word's uses as arrays, which are quick to filter. An unknown word is an error."""
        return find_uses(self.index, self._query(word, self.index))

    def codebook(self: Any, word: str) -> "Codebook":
        """A word's senses, with the means to change them and to code its uses."""
        return self._codebooks(self._query(word, self.index).word)

    @cached_property
    def _codebooks(self: Any) -> Callable[[str], "Codebook"]:
        from lexshift.coding.codebook import Codebook  # Numba is slow to import.

        model = self._explainer.sense_model

        @lru_cache(_CODEBOOKS)
        def codebook(word: str) -> Codebook:
            if found := model.of(self._query(word, self.index)):
                return Codebook(model, found, self.periods, self.journal)
            if "embeddings" in self.parts:
                raise LexshiftError(
                    f"This run's model did not embed {word!r}. Run again with it in --targets."
                )
            self.context_model  # noqa: B018  A run without vectors says so.
            raise LexshiftError(
                f"The run counts no use of {word!r}: any are in copies or inside its phrases."
            )

        return codebook
