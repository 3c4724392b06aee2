"""Documents -> the periods or groups that a study compares."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from lexshift.corpus.design.dates import EARLIEST, LATEST, Span, typed_date, year_of
from lexshift.corpus.design.dating import OUTSIDE, UNDATED, VAGUE, Dates, assign_periods, candidates
from lexshift.corpus.design.metadata import column, comparable, describe_documents
from lexshift.corpus.design.where import listed_values, matching
from lexshift.corpus.documents import BLOCK, CORPUS, DATE, NUMBER, PERIOD, VOICES, WORDS, YEAR
from lexshift.corpus.store import Store
from lexshift.corpus.subcorpus import Subcorpus
from lexshift.errors import LexshiftError
from lexshift.io.passages import FILE
from lexshift.notes import SourceNote, some
from lexshift.settings import Design


@dataclass
class Periods:
    documents: pl.DataFrame  # those in a period, with all their columns
    names: list[str] = field(default_factory=list)
    texts: list[Subcorpus] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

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


def date_spans(design: Design) -> dict[str, Span]:
    """The periods that `--split` or `--periods` ask for, by name."""
    if design.split is not None:
        if not (start := typed_date(str(design.split), design.date_order, "--split")):
            raise LexshiftError(
                f"--split is {design.split!r}. Give a year, or a date as in 1989-11-09."
            )
        return {
            f"before {design.split}": (EARLIEST, start[0] - 1),
            f"from {design.split}": (start[0], LATEST),
        }
    given: Sequence = (
        design.periods.split(",") if isinstance(design.periods, str) else design.periods or []
    )
    spans: dict[str, Span] = {}
    for period in given:
        name = (
            "..".join(map(str, period)) if isinstance(period, tuple | list) else str(period).strip()
        )
        written = name.removesuffix("-") + ".." * name.endswith("-")
        found = typed_date(written, design.date_order, "--periods")
        if not found or any(found[0] <= end for _, end in spans.values()):
            raise LexshiftError(
                f"--periods has {name!r}. Give ranges in order and without overlap, as in "
                "1810-1860,1960-2010 or 1914-07-28..1918-11-11,1939..1945."
            )
        spans[name] = found
    return spans


def _every(found: Periods, design: Design) -> dict[str, Span]:
    """Periods of equal length that start on round years. Those without a document are left out."""
    documents, step = found.documents, design.every or 1
    dates = assign_periods(documents, [(EARLIEST, LATEST)], design)[1]
    first, last = (year_of(days) // step * step for days in (dates.first, dates.last))
    starts = np.unique(first[(first == last) & (documents[WORDS].to_numpy() > 0)]).tolist()
    if not starts:
        raise LexshiftError(f"No date is exact enough for --every {step}. Give a larger number.")
    if len(empty := np.setdiff1d(np.arange(starts[0], starts[-1], step), starts)):
        found.notes.append(
            f"No text falls in the periods that start in {some(list(map(str, empty)))}."
        )
    return {
        f"{year}{' to ' if year < 0 else '-'}{year + step - 1}" if step > 1 else str(year): (
            year * 10000,
            (year + step) * 10000 - 1,
        )
        for year in starts
    }


def find_periods(store: Store, corpora: Sequence[str], design: Design) -> Periods:
    """Without `--split`, `--periods` or `--by`, each corpus is a period."""
    documents = describe_documents(store.documents, design)
    same_file = pl.int_range(1, pl.len() + 1).over(CORPUS, FILE), pl.len().over(CORPUS, FILE)
    documents = documents.with_columns(pl.when(same_file[1] > 1).then(same_file[0]).alias(NUMBER))
    found = Periods(matching(documents, design))
    if dropped := len(documents) - len(found.documents):
        found.notes.append(f"--where left out {dropped:,} of {len(documents):,} documents.")
    if spans := _every(found, design) if design.every else date_spans(design):
        numbers = _by_date(found, spans, design)
    elif design.by:
        numbers = _by_group(found, design)
    else:
        found.names, numbers = list(corpora), found.documents[CORPUS].to_numpy()
    found.documents = found.documents.with_columns(pl.Series(PERIOD, numbers)).filter(numbers >= 0)
    if empty := (found.documents[WORDS] == 0).sum():
        found.notes.append(f"{empty:,} documents have no words.")
    found.documents = found.documents.filter(pl.col(WORDS) > 0)
    found.documents = found.documents.with_columns(_blocks(found.documents, design).alias(BLOCK))
    for number, name in enumerate(found.names):
        rows = found.documents.filter(pl.col(PERIOD) == number)
        if rows.is_empty():
            raise LexshiftError(
                f"No text falls in {name!r}. `lexshift inspect` shows the corpus's dates and "
                "columns."
            )
        alone = -pl.int_range(len(rows), eager=True)  # for documents without a label
        found.texts.append(Subcorpus.of(store, rows, rows[BLOCK].fill_null(alone)))
    if not design.block_by:
        found.notes += _unblocked(found, design)
    if design.balance:
        _balance(found, design.balance)
    return found


def _unblocked(found: Periods, design: Design) -> list[str]:
    """Signs that the documents are not independent."""
    for voice in VOICES:
        cells = found.documents.get_column(voice, default=pl.Series([])).drop_nulls()
        if voice != design.by and 2 < 2 * cells.n_unique() <= len(cells):
            return [
                f"Many documents share their {voice}, whose habits may pass for change. "
                f"--block-by {voice} counts each as one witness."
            ]
    return [
        "Many documents are single sentences, and each counts as independent evidence. If they "
        "share a work or an author, name that column with --block-by."
    ] * any(text.group_count > max(1000, len(text) / 1.5) for text in found.texts)


def _blocks(rows: pl.DataFrame, design: Design) -> pl.Series:
    if not design.block_by:
        return pl.repeat(None, len(rows), dtype=pl.Int64, eager=True)
    return comparable(column(rows, design.block_by, "--block-by")).rank("dense").cast(pl.Int64)


def with_dates(documents: pl.DataFrame, design: Design) -> pl.DataFrame:
    """Add the dates where the periods did not need them, if there is no doubt about them."""
    if DATE in documents:
        return documents
    try:
        ways = candidates(documents, design)
    except LexshiftError:
        ways = []
    if ways and all(np.array_equal(year_of(way.first), year_of(ways[0].first)) for way in ways):
        return _dated(documents, ways[0])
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
    cells = comparable(written)
    groups = (
        listed_values(cells, design.groups, "--groups")
        if design.groups
        else cells.drop_nulls().unique().sort().to_list()
    )
    if len(groups) != 2 or groups[0] == groups[1]:
        raise LexshiftError(
            f"--by {design.by} needs two groups, and has: {some(groups)}. Choose two with --groups "
            "A,B."
        )
    found.names = [written.filter(cells == group).sort()[0] for group in groups]
    numbers = cells.replace_strict(groups, [0, 1], default=OUTSIDE).fill_null(OUTSIDE).to_numpy()
    if count := np.sum(numbers == OUTSIDE):
        found.notes.append(f"Left out: {count:,} documents with another {design.by}, or none.")
    return numbers


def _balance(found: Periods, name: str) -> None:
    """Thin the periods until each value of a column has the same share of the words in all."""
    kinds = (
        comparable(column(found.documents, name, "--balance"))
        .fill_null("")
        .rank("dense")
        .to_numpy()
    )
    of_sentences = [kinds[text.rows_in(found.documents)] for text in found.texts]
    shares = np.array(
        [
            np.bincount(k, t.lengths, kinds.max() + 1) / t.words
            for k, t in zip(of_sentences, found.texts, strict=True)
        ]
    )
    if not (common := shares.min(axis=0)).any():
        raise LexshiftError(
            f"No value of {name} is in every period, so --balance would leave nothing."
        )
    kept = []
    for number, (text, kind) in enumerate(zip(found.texts, of_sentences, strict=True)):
        rates = common / np.maximum(shares[number], 1e-300)
        # Multiples of the golden ratio spread the kept sentences evenly over the documents.
        found.texts[number] = text[
            np.arange(len(text)) * 0.6180339887 % 1 < (rates / rates.max())[kind]
        ]
        kept.append(f"{found.texts[number].words / text.words:.0%} of {found.names[number]}")
    found.notes.append(f"Balancing {name} kept {' and '.join(kept)}.")
