"""Which documents count as one witness: the paragraphs of a speech, or the posts of an author.

The tests take witnesses as independent. Rows that share a column's value are not, if two things
hold: they share their vocabulary, and they tend to fall in the same period. Where only the first
holds, as with a genre or a country, the periods get like shares of it, and blocking would only
cost power.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl

from lexshift import schema
from lexshift.corpus import counting
from lexshift.corpus.design.dating import names_a_date
from lexshift.corpus.design.metadata import column, comparable, user_columns
from lexshift.corpus.design.runs import find_runs
from lexshift.corpus.documents import DATE, END, FIRST, PERIOD, VOICES, WORDS, YEAR
from lexshift.corpus.likeness import Vocabularies, lift
from lexshift.corpus.store import Store
from lexshift.io.passages import FILE, WHOLE
from lexshift.settings.design import NO_COLUMN, Design

_FRAGMENT = 1000  # words; a shorter document is likely a part of something
_ROWS, _PAIRS = 300_000, 5000  # a column is judged on so many rows, and so many pairs of them
# How much more alike two rows of one value are than two of different values. The paragraphs of a
# speech or a novel have about 1.5, and so have the speeches of a president.
_LIFT = 1.1
# Time is what a study compares, so a column that follows it must stand for single works. The
# speeches of one session of the UN have 1.2.
_LIFT_OF_DATES = 1.35
_NESTED = 1 / 3  # on a scale from periods dealt at random (0) to each value in one period (1)
FEWEST_OF_WHOLES, _FEWEST_OF_FRAGMENTS = 5, 3  # values in a period; fewer are kinds, not sources
_MANY = 20  # values; more than a column of genres has


@dataclass
class Witnesses:
    labels: pl.Series  # for each document, a number from 1, or null if it stands alone
    how: Literal["documents", "runs", "column", "given"]
    column: str | None = None

    def record(self) -> schema.Witnesses:
        count = self.labels.drop_nulls().n_unique() + self.labels.null_count()
        return {"how": self.how, "column": self.column, "count": count}

    def notes(self) -> list[str]:
        sizes = f"{len(self.labels):,} documents make {self.record()['count']:,} witnesses"
        undo = f"--block-by names a column instead, and --block-by {NO_COLUMN} counts each alone."
        if self.how == "column":
            why = f"Documents with the same {self.column} share their vocabulary and their period"
            return [f"{why}, so they count together: {sizes}. {undo}"]
        if self.how == "runs":
            why = "Rows that follow each other share their vocabulary, as parts of one work do"
            return [f"{why}, so each run of them counts together: {sizes}. {undo}"]
        return []


def find_witnesses(store: Store, documents: pl.DataFrame, design: Design) -> Witnesses:
    """`documents` are in the store's order, with their periods and dates."""
    alone = Witnesses(pl.repeat(None, len(documents), dtype=pl.Int64, eager=True), "documents")
    if design.block_by:
        if design.block_by.lower() == NO_COLUMN and NO_COLUMN not in documents:
            return alone
        cells = column(documents, design.block_by, "--block-by")
        return Witnesses(numbered(cells), "given", cells.name)
    fragments = np.median(documents[WORDS].to_numpy()) < _FRAGMENT
    found = alone
    if name := _Columns(store, documents, bool(fragments)).best():
        found = Witnesses(numbered(documents[name]), "column", name)
    # The order of rows is the corpus's own, but that of files follows only from their names.
    in_rows = 2 * documents[FILE].n_unique() < len(documents)
    # Ten thousand posts beside a hundred speeches do not make the speeches parts of anything.
    short = pl.col(WORDS).filter(pl.col(WORDS) < _FRAGMENT).sum() > pl.sum(WORDS) / 2
    pieces = documents.select((short | pl.col(WHOLE).all()).over(PERIOD)).to_series()
    sought = in_rows and pieces.any() and (not name or _are_pages(found.labels, documents))
    if sought and (runs := find_runs(store, documents.filter(pieces))) is not None:
        return Witnesses(alone.labels.scatter(pieces.arg_true(), runs), "runs")
    return found


def numbered(cells: pl.Series) -> pl.Series:
    return comparable(cells).rank("dense").cast(pl.Int64)


def is_date(labels: pl.Series, documents: pl.DataFrame) -> bool:
    """Whether a column is the date, the year or the decade under another name."""
    years = documents[YEAR]
    return any(
        labels.n_unique() == dates.n_unique() == pl.DataFrame([labels, dates]).n_unique()
        for dates in (documents[DATE], years, years // 10)
    )


def _are_pages(labels: pl.Series, documents: pl.DataFrame) -> bool:
    """Whether each label is one short run of rows, and so may itself be part of a work."""
    count = labels.n_unique()
    return bool(labels.rle().len() < 1.1 * count and documents[WORDS].sum() < _FRAGMENT * count)


class _Columns:
    """A sample of the documents, in an order that follows from their words alone."""

    def __init__(self, store: Store, documents: pl.DataFrame, fragments: bool) -> None:
        firsts, ends = documents[FIRST].to_numpy(), documents[END].to_numpy()
        rows = np.unique(counting.add_ranges(store.hashes, firsts, ends), return_index=True)[1]
        self._documents, self._fragments = documents[rows[:_ROWS]], fragments
        self._words = Vocabularies(store, self._documents)
        self._periods = self._documents[PERIOD].to_numpy()

    def best(self) -> str | None:
        """From the finest column up: a paragraph's speech, and then that speech's author."""
        values = {
            name: cells
            for name in user_columns(self._documents)
            if self._could_be_sources(cells := numbered(self._documents[name]))
        }
        chosen, units, harm = None, np.arange(len(self._documents)), 0.0
        order = sorted(values, key=lambda n: (-values[n].n_unique(), names_a_date(n), n))
        for name in order:
            if names_a_date(name) and (chosen or not self._fragments):
                continue  # A date serves only where it is all that tells a fragment's work.
            least = _LIFT_OF_DATES if is_date(values[name], self._documents) else _LIFT
            labels = values[name].fill_null(-1 - pl.int_range(len(units), eager=True)).to_numpy()
            its_harm = self._harm(labels, units, least)
            # A column that cuts across the last, as authors do threads, has to matter more.
            holds_last = len(np.unique(units << 32 ^ labels)) < 1.1 * len(np.unique(units))
            if its_harm > (0 if holds_last else harm):
                chosen, units, harm = name, labels, its_harm
        return chosen

    def _could_be_sources(self, labels: pl.Series) -> bool:
        periods, values = len(np.unique(self._periods)), labels.drop_nulls().n_unique()
        if 2 * labels.count() < len(labels) or values > 0.9 * labels.count():
            return False
        if self._fragments:
            return values >= max(2 * _FEWEST_OF_FRAGMENTS, 2 * periods)
        each = (
            labels.to_frame("label").group_by(pl.Series(self._periods)).agg(n=pl.n_unique("label"))
        )
        return bool(np.median(each["n"].to_numpy()) >= FEWEST_OF_WHOLES)

    def _harm(self, labels: np.ndarray, units: np.ndarray, least: float) -> float:
        """How much taking `units` as independent would overstate the evidence, or 0 for little.

        It follows Moulton's factor: likeness within a value, times nesting, times a value's size.
        """
        order = np.argsort(labels, kind="stable")
        these, those = order[:-1], order[1:]
        paired = np.flatnonzero((labels[these] == labels[those]) & (units[these] != units[those]))
        paired = paired[np.argsort(these[paired])[:_PAIRS]]
        these, those = these[paired], those[paired]
        together = self._periods[these] == self._periods[those]
        within = self._lift(these[together], those[together])
        if within < least:
            return 0
        chance = np.sum((np.bincount(self._periods) / len(labels)) ** 2)
        nested = 1.0 if chance == 1 else (together.mean() - chance) / (1 - chance)
        if nested < _NESTED:
            # Two tables may each number their speeches from 1. Those values only seem to cross.
            across = self._lift(these[~together], those[~together], sure=False)
            many = self._fragments and len(np.unique(labels)) >= _MANY
            if not many or across - 1 > 0.6 * (within - 1):
                return 0
            nested = 1.0
        return (within - 1) * nested * len(labels) / len(np.unique(labels))

    def _lift(self, these: np.ndarray, those: np.ndarray, sure: bool = True) -> float:
        return lift(self._words, these, those, self._periods, sure)


def unblocked_signs(documents: pl.DataFrame, design: Design, sentences: bool) -> list[str]:
    """Signs of dependence where the text showed none. `sentences`: most documents are just one."""
    for voice in VOICES:
        cells = documents.get_column(voice, default=pl.Series([])).drop_nulls()
        if voice != design.by and 2 < 2 * cells.n_unique() <= len(cells):
            return [
                f"Many documents share their {voice}, whose habits may pass for change. "
                f"--block-by {voice} counts each as one witness."
            ]
    return [
        "Many documents are single sentences, and each counts as independent evidence. If they "
        "share a work or an author, name that column with --block-by."
    ] * sentences
