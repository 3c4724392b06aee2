"""The methods of a run that ask about a word."""

import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from lexshift.errors import LexshiftError
from lexshift.run.answers import Axis, Breadth, Collocates, Regression

if TYPE_CHECKING:
    from lexshift.corpus.design.selection import Selection
    from lexshift.questions.source import Source

Words = str | Sequence[str]


class Cuts(TypedDict, total=False):
    """With none of `by`, `every`, `split` and `periods`, a question uses the run's own periods."""

    by: str | None  # a column, whose values are the groups
    groups: Words | None  # some of those values, in the order wanted
    every: int | None  # years in each period
    split: str | int | None  # the year or date that opens the later period
    periods: str | Sequence | None  # ranges, as in "1810-1860,1960-2010"
    where: Words | None  # conditions on the documents, as in "year>=1950"
    block_by: str | None  # a column to cluster the errors by, or "none" for single documents


class Asking:
    """Part of `Result`. Each method imports its question when it is first asked."""

    def collocates(self: Any, word: str, *, window: int = 5, **cuts: Unpack[Cuts]) -> Collocates:
        """The words and pairs that rose or fell within `window` words of a word or a phrase.

        `by`, `every`, `split` or `periods` cuts the documents, `where` and `groups` choose among
        them, and `block_by` names what is independent.
        """
        from lexshift.questions.collocates import collocates

        found, company = collocates(self._source, self._select(cuts), word, window)
        return Collocates(found, self.inputs, self.source, company, self.periods)

    def axis(
        self: Any,
        words: Words,
        toward: Words | None = None,
        away: Words | None = None,
        *,
        lexicon: str | os.PathLike | Mapping[str, float] | None = None,
        control: Words | None = None,
        **cuts: Unpack[Cuts],
    ) -> Axis:
        """How near words' uses are to the words `toward`, or where they lie from `away` to those.

        A `lexicon` of words and scores, as a file or a dictionary, may take the place of both.
        `control` names columns to hold fixed. The other keywords are those of `collocates`, and
        `by` may go with a cut in time.
        """
        from lexshift.questions.axis import axis, lexicon_poles, typed_poles
        from lexshift.questions.terms import read_terms

        if lexicon is not None and (toward or away):
            raise LexshiftError("--lexicon is an axis by itself. Leave out --toward and --away.")
        source, selection = self._source, self._select(cuts)
        poles = (
            typed_poles(source, toward, away) if lexicon is None else lexicon_poles(source, lexicon)
        )
        controls = read_terms(
            selection, control, "--control", self.record["settings"]["date_order"]
        )
        return Axis(
            axis(source, selection, _each(words), poles, controls),
            [*self.inputs, lexicon],
            self.source,
        )

    def regress(
        self: Any,
        words: Words,
        on: Words,
        *,
        where: Words | None = None,
        block_by: str | None = None,
    ) -> Regression:
        """Whether words' uses depend on the columns `on`, each with the others held fixed.

        A column holds categories, numbers or dates. `"region:category"` reads numbers as labels.
        """
        from lexshift.questions.regress import regress
        from lexshift.questions.terms import read_terms

        selection = self._select({"where": where, "block_by": block_by})
        terms = read_terms(selection, on, "--on", self.record["settings"]["date_order"])
        return Regression(
            regress(self._source, selection, _each(words), terms), self.inputs, self.source
        )

    def breadth(self: Any, words: Words, **cuts: Unpack[Cuts]) -> Breadth:
        """Whether words' uses grew more or less varied, whatever their frequency."""
        from lexshift.questions.breadth import breadth

        return Breadth(
            breadth(self._source, self._select(cuts), _each(words)), self.inputs, self.source
        )

    def _select(self: Any, cuts: Cuts) -> "Selection":
        from lexshift.corpus.design.selection import select

        return select(self.index.documents, self.record, **cuts)

    @cached_property
    def _source(self: Any) -> "Source":
        from lexshift.questions.source import Source

        def query(typed: str) -> Any:
            return self._query(typed, self.index)

        return Source(self.index, self.record, self.parts, query, lambda: self.context_model)


def _each(words: Words) -> list[str]:
    if not (found := list(dict.fromkeys([words] if isinstance(words, str) else words))):
        raise LexshiftError("There is no word to ask about. Give at least one.")
    return found
