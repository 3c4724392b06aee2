"""Documents -> the periods or groups that a study compares."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from lexshift.corpus.design.cuts import date_spans, even_spans, groups_in
from lexshift.corpus.design.dates import EARLIEST, Span, year_of
from lexshift.corpus.design.dating import OUTSIDE, UNDATED, VAGUE, Dates, assign_periods, candidates
from lexshift.corpus.design.metadata import column, describe_documents
from lexshift.corpus.design.strata import like_with_like
from lexshift.corpus.design.where import matching
from lexshift.corpus.design.witnesses import find_witnesses, unblocked_signs
from lexshift.corpus.documents import BLOCK, CORPUS, DATE, NUMBER, PERIOD, WORDS, YEAR
from lexshift.corpus.store import Store
from lexshift.corpus.subcorpus import Subcorpus
from lexshift.errors import LexshiftError
from lexshift.io.passages import FILE
from lexshift.notes import SourceNote, some
from lexshift.schema import Choices
from lexshift.settings import Design


@dataclass
class Periods:
    documents: pl.DataFrame  # those in a period, with all their columns
    names: list[str] = field(default_factory=list)
    texts: list[Subcorpus] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    facts: Choices = field(default_factory=lambda: Choices())

    def witnesses(self) -> list[np.ndarray]:
        """For each period, its groups' numbers among all periods', which an author may span."""
        found, labels, count = [], self.documents[BLOCK].fill_null(0).to_numpy(), 0
        for text in self.texts:
            numbers = np.zeros(text.groups[-1] + 1, np.int64)
            numbers[text.groups] = labels[text.rows_in(self.documents)]
            found.append(np.where(numbers > 0, -numbers, count + np.arange(len(numbers))))
            count += len(numbers)
        return found

    def record(self) -> list[dict]:
        return [
            {
                "name": name,
                "documents": int((self.documents[PERIOD] == number).sum()),
                "groups": text.group_count,
                "sentences": len(text),
                "words": text.words,
            }
            for number, (name, text) in enumerate(zip(self.names, self.texts, strict=True))
        ]


def find_periods(store: Store, corpora: Sequence[str], design: Design) -> Periods:
    """Without `--split`, `--periods` or `--by`, each corpus is a period."""
    documents = describe_documents(store.documents, design)
    same_file = pl.int_range(1, pl.len() + 1).over(CORPUS, FILE), pl.len().over(CORPUS, FILE)
    documents = documents.with_columns(pl.when(same_file[1] > 1).then(same_file[0]).alias(NUMBER))
    found = Periods(matching(documents, design))
    if dropped := len(documents) - len(found.documents):
        found.notes.append(f"--where left out {dropped:,} of {len(documents):,} documents.")
    spans = even_spans(found.documents, design, found.notes) if design.every else date_spans(design)
    if spans:
        numbers = _by_date(found, spans, design)
    elif design.by:
        numbers = _by_group(found, design)
    else:
        found.names, numbers = list(corpora), found.documents[CORPUS].to_numpy()
    found.documents = found.documents.with_columns(pl.Series(PERIOD, numbers)).filter(numbers >= 0)
    if empty := (found.documents[WORDS] == 0).sum():
        found.notes.append(f"{empty:,} documents have no words.")
    found.documents = found.documents.filter(pl.col(WORDS) > 0)
    for number in np.setdiff1d(np.arange(len(found.names)), found.documents[PERIOD].to_numpy()):
        raise LexshiftError(
            f"No text falls in {found.names[number]!r}. `lexshift inspect` shows the corpus's "
            "dates and columns."
        )
    found.documents = with_dates(found.documents, design)
    _gather_witnesses(found, store, design)
    _match_strata(found, design)
    return found


def recut(periods: Periods, numbers: np.ndarray, design: Design) -> Periods:
    """The same documents and witnesses in other periods. A negative number leaves one out."""
    documents = periods.documents.with_columns(pl.Series(PERIOD, numbers)).filter(numbers >= 0)
    found = Periods(documents, periods.names)
    _gather_texts(found, periods.texts[0].store)
    _match_strata(found, design)
    return found


def _gather_texts(found: Periods, store: Store) -> None:
    for number in range(len(found.names)):
        rows = found.documents.filter(pl.col(PERIOD) == number)
        alone = -pl.int_range(len(rows), eager=True)  # for documents without a label
        found.texts.append(Subcorpus.of(store, rows, rows[BLOCK].fill_null(alone)))


def _gather_witnesses(found: Periods, store: Store, design: Design) -> None:
    """Make the periods' texts, with a group for each witness."""
    witnesses = find_witnesses(store, found.documents, design)
    found.documents = found.documents.with_columns(witnesses.labels.alias(BLOCK))
    _gather_texts(found, store)
    found.facts["witnesses"] = witnesses.record()
    found.notes += witnesses.notes()
    if witnesses.how == "documents" and not design.block_by:
        sentences = any(text.group_count > max(1000, len(text) / 1.5) for text in found.texts)
        found.notes += unblocked_signs(found.documents, design, sentences)


def _match_strata(found: Periods, design: Design) -> None:
    dates = _sure_dates(found.documents, design) if design.by else None
    strata = like_with_like(found.texts, found.names, found.documents, dates, design)
    found.facts["strata"] = strata.record()
    found.notes += strata.notes
    if strata.by:
        found.texts = strata.texts
        rows = np.unique(np.concatenate([text.rows_in(found.documents) for text in found.texts]))
        found.documents = found.documents[rows]


def _sure_dates(documents: pl.DataFrame, design: Design) -> Dates | None:
    """The dates, if there is no doubt about their years."""
    try:
        ways = candidates(documents, design)
    except LexshiftError:
        return None
    sure = all(np.array_equal(year_of(way.first), year_of(ways[0].first)) for way in ways)
    return ways[0] if ways and sure else None


def with_dates(documents: pl.DataFrame, design: Design) -> pl.DataFrame:
    """Add the dates where the periods did not need them, if there is no doubt about them."""
    if DATE in documents:
        return documents
    if dates := _sure_dates(documents, design):
        return _dated(documents, dates)
    return documents.with_columns(
        pl.lit(None, pl.String).alias(DATE), pl.lit(None, pl.Int64).alias(YEAR)
    )


def _dated(documents: pl.DataFrame, dates: Dates) -> pl.DataFrame:
    years = pl.Series(YEAR, year_of(np.where(dates.first > EARLIEST, dates.first, dates.last)))
    return documents.with_columns(
        dates.written.alias(DATE), pl.when(pl.Series(dates.known)).then(years)
    )


def _by_date(found: Periods, spans: dict[str, Span], design: Design) -> np.ndarray:
    numbers, dates = assign_periods(found.documents, list(spans.values()), design)
    found.names = list(spans)
    found.documents = _dated(found.documents, dates)
    years = found.documents[YEAR].filter(numbers >= 0).drop_nulls().to_numpy()
    span = f", and run from {years.min()} to {years.max()}" if len(years) else ""
    found.notes.append(SourceNote(f"Dates are from the {dates.source}{span}."))
    reasons = {
        UNDATED: "have no date",
        VAGUE: "have a date too vague to place",
        OUTSIDE: "fall in no period",
    }
    for code, reason in reasons.items():
        if count := int(np.sum(numbers == code)):
            first = int(np.argmax(numbers == code))
            example = dates.written[first] or found.documents[FILE][first]
            found.notes.append(
                f"Left out: {count:,} documents that {reason}"
                + (f", such as {example}." if example else ".")
            )
    return numbers


def _by_group(found: Periods, design: Design) -> np.ndarray:
    written = column(found.documents, design.by or "", "--by")
    found.names, numbers = groups_in(written, design.groups)
    if len(found.names) < 2:
        raise LexshiftError(
            f"--by {design.by} needs two groups or more, and has: {some(found.names) or 'none'}."
        )
    if count := np.sum(numbers == OUTSIDE):
        found.notes.append(f"Left out: {count:,} documents with another {design.by}, or none.")
    return numbers
