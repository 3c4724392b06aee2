"""Which of a word's uses are wanted: by period, by metadata and by the words beside them."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, TypedDict

import numpy as np
import polars as pl

from lexshift.coding.work import Work
from lexshift.corpus.documents import BIN, PERIOD, YEAR
from lexshift.errors import LexshiftError
from lexshift.notes import some
from lexshift.usages.concordance import WINDOW, Order, beside, ordered, queue
from lexshift.usages.query import Query
from lexshift.usages.quoting import lines
from lexshift.usages.uses import Uses, counted_uses

if TYPE_CHECKING:
    from lexshift.run.result import Result

_YEARS = re.compile(r"(-?\d{1,6})(?:\s*(?:-|–|to)\s*(-?\d{1,6}))?")
Texts = str | Sequence[str] | None


class Filters(TypedDict, total=False):
    where: Texts  # conditions on the documents, as in "year>=1950"
    period: str | None  # one of the run's, a bar of its charts, or years as in "1950-1959"
    near: Texts  # words or phrases that must all be beside it
    window: int  # words on each side that count as beside it
    sense: str | int | None  # its name or its number, as `senses` lists it
    found_sense: int | None  # its number in `explain`, whatever senses you have defined
    sample: int | None  # so many to code: at random, from each period in turn
    sort: Order


def narrowed(
    run: "Result",
    uses: Uses,
    where: Texts = None,
    period: str | None = None,
    near: Texts = None,
    window: int = WINDOW,
    sense: str | int | None = None,
    found_sense: int | None = None,
    sample: int | None = None,
    sort: str = "corpus",
) -> Uses:
    """The keywords are `Filters`."""
    if sample is not None:
        if where or period or near or sense or found_sense or sample < 1:
            raise LexshiftError(
                "--sample takes a number from 1 up and no filter, since a sample that corrects "
                "shares must be of all the uses."
            )
        uses = counted_uses(uses.index, uses.query)
        uses = uses[queue(uses)[:sample]]
    if where or period:
        uses = uses[chosen_documents(run, where, period)[uses.documents]]
    uses = uses[_near_all(uses, near, window)]
    if sense is not None:
        uses = uses[run.codebook(uses.query.word).members(uses, sense)]
    if found_sense is not None:
        own = run.codebook(uses.query.word).own(Work())
        if not 0 < found_sense <= (count := len(own.found.inventory.senses)):
            raise LexshiftError(f"--found-sense is {found_sense}. Give a number from 1 to {count}.")
        uses = uses[own.of(uses)[1] == found_sense - 1]
    return ordered(uses, sort)


def concordance_lines(run: "Result", uses: Uses, senses: bool, to_code: bool) -> pl.DataFrame:
    """With a column `sense` that the model has filled in, or that is left for a coder."""
    found = lines(uses, run.periods)
    if senses:
        book = run.codebook(uses.query.word)
        names = pl.Series([None, *book.names(work := book.work())], dtype=pl.String)
        return found.with_columns(sense=names.gather(book.own(work).of(uses)[0] + 1))
    return found.with_columns(sense=pl.lit(None, pl.String)) if to_code else found


def chosen_documents(run: "Result", where: Texts, period: str | None) -> np.ndarray:
    """Marks rows of the index's documents."""
    documents = run.index.documents
    chosen = np.ones(len(documents), bool)
    if where:
        from lexshift.corpus.design.selection import select  # A plain concordance can spare it.

        chosen = select(documents, run.record, where=where).chosen
    if not period:
        return chosen
    period, periods = str(period).strip(), run.periods
    for column, names in ((PERIOD, periods), (BIN, run.parts["bins"]["name"].to_list())):
        if period in names:
            return chosen & (documents[column] == names.index(period)).to_numpy()
    if not (years := _YEARS.fullmatch(period)) or not documents[YEAR].count():
        dated = ", or years as in 1950-1959" * bool(documents[YEAR].count())
        raise LexshiftError(f"--period is {period!r}. Give one of {some(periods)}{dated}.")
    inside = documents[YEAR].is_between(int(years[1]), int(years[2] or years[1]))
    return chosen & inside.fill_null(False).to_numpy()


def _near_all(uses: Uses, near: Texts, window: int) -> np.ndarray:
    """Marks the uses that have each of these words or phrases beside them."""
    if window < 1:
        raise LexshiftError(f"--window is {window}. Give a number of words from 1 up.")
    found = np.ones(len(uses), bool)
    for typed in [near] if isinstance(near, str) else near or ():
        if not (other := Query.typed(uses.index, typed)).patterns:
            raise LexshiftError(f"--near {typed!r} is not in the corpus. Check its spelling.")
        found &= beside(uses, other, window)
    return found
