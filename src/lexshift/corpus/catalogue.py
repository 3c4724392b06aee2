"""What a run keeps about its documents: their metadata, witnesses, bins of time and credits."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from lexshift.corpus.design.metadata import column, user_columns
from lexshift.corpus.design.periods import Periods, with_dates
from lexshift.corpus.documents import (
    BIN,
    CITATION,
    DATE,
    DOCUMENT,
    END,
    FIRST,
    NUMBER,
    PERIOD,
    SOURCE,
    VOICES,
    WITNESS,
    YEAR,
)
from lexshift.io.passages import FILE, WHOLE
from lexshift.settings import Design

_BINS = 14  # the most that a comparison's time is cut into, which a small chart can label
_LONGEST_CREDIT = 120  # characters from one column


@dataclass(frozen=True)
class Catalogue:
    documents: pl.DataFrame  # with their sentences numbered as in the index
    bins: pl.DataFrame  # `period`, `name` and `words`
    counts: np.ndarray  # [bin, word id]


def catalogue(
    periods: Periods, design: Design, cite: str | Sequence[str] | None = None, finer: bool = True
) -> Catalogue:
    """With `finer`, periods that follow each other are cut into shorter bins."""
    documents, bins = _binned(periods, design, finer and not design.by)
    witnesses, counts = np.zeros(len(documents), np.int64), []
    for period, (text, numbers) in enumerate(zip(periods.texts, periods.witnesses(), strict=True)):
        rows = text.rows_in(documents)
        witnesses[rows], homes = numbers[text.groups], documents[BIN].to_numpy()[rows]
        counts += [text[homes == number].counts for number in (bins["period"] == period).arg_true()]
    sentences = pl.col(END) - pl.col(FIRST)
    documents = documents.with_columns(
        _numbers(periods),
        sentences.cum_sum().alias(END),
        (sentences.cum_sum() - sentences).alias(FIRST),
        pl.Series(WITNESS, np.unique(witnesses, return_inverse=True)[1]),
        _source(documents.columns).alias(SOURCE),
        _citation(documents, design, cite).alias(CITATION),
    )
    return Catalogue(documents, bins.with_columns(words=np.sum(counts, axis=1)), np.array(counts))


def design_fingerprint(periods: Periods) -> str:
    """Changes with any document's period or metadata, wherever that came from."""
    documents = periods.documents
    described = documents.select(*sorted(user_columns(documents)), _numbers(periods), PERIOD)
    return hashlib.sha256(described.write_csv().encode()).hexdigest()


def _numbers(periods: Periods) -> pl.Series:
    ends = periods.texts[0].store.documents[END].to_numpy()
    return pl.Series(DOCUMENT, np.searchsorted(ends, periods.documents[END].to_numpy()) + 1)


def _binned(periods: Periods, design: Design, finer: bool) -> tuple[pl.DataFrame, pl.DataFrame]:
    documents = with_dates(periods.documents, design)
    period, year = documents[PERIOD].to_numpy(), documents[YEAR].fill_null(0).to_numpy()
    spans = documents.group_by(PERIOD).agg(a=pl.min(YEAR), b=pl.max(YEAR)).sort(PERIOD)
    in_order = not documents[YEAR].has_nulls() and (spans["b"][:-1] <= spans["a"][1:]).all()
    steps = (size * 10**power for power in range(6) for size in (1, 2, 5))
    step = next(s for s in steps if year.max() // s - year.min() // s < _BINS)
    keys = period * 10**6 + year // step * bool(finer and in_order)
    documents = documents.with_columns(pl.Series(BIN, np.unique(keys, return_inverse=True)[1]))
    first, last = pl.min(YEAR), pl.max(YEAR)
    years = (
        pl.when(first == last).then(first.cast(str)).otherwise(pl.format("{} to {}", first, last))
    )
    table = documents.group_by(BIN).agg(period=pl.first(PERIOD), name=years).sort(BIN)
    whole = pl.Series(periods.names).gather(table["period"])
    name = pl.col("name").str.replace(r"^(\d+) to ", "$1-")
    table = table.select(
        "period", name=pl.when(pl.len().over("period") > 1).then(name).otherwise(whole)
    )
    return documents, table


def _joined(*parts: pl.Expr) -> pl.Expr:
    return pl.concat_str(parts, separator=", ", ignore_nulls=True)


def _place() -> pl.Expr:
    kind = pl.when(WHOLE).then(pl.lit("part ")).otherwise(pl.lit("text "))
    return _joined(pl.col(FILE).str.extract(r"[^/]+$", 0), kind + pl.col(NUMBER).cast(str))


def _source(columns: list[str]) -> pl.Expr:
    """An author, and a title, an id or a place in a file."""

    def first_of(*names: str) -> pl.Expr:
        cells = (pl.col(name).str.head(_LONGEST_CREDIT) for name in names if name in columns)
        return pl.coalesce(*cells, pl.lit(None, pl.String))

    work = pl.coalesce(first_of("title", "id", "doc_id", "identifier", "url"), _place())
    return _joined(first_of(*VOICES), work)


def cited_columns(documents: pl.DataFrame, cite: str | Sequence[str] | None) -> list[str]:
    names = cite.split(",") if isinstance(cite, str) else cite or ()
    return [column(documents, name, "--cite").name for name in names]


def _citation(documents: pl.DataFrame, design: Design, cite: str | Sequence[str] | None) -> pl.Expr:
    """The columns that were asked for, else those of the design and a place in a file."""
    used = [name for name in (design.block_by, design.by) if name and name in documents]
    names = cited_columns(documents, cite) or dict.fromkeys(used)
    parts = [pl.col(name).str.head(_LONGEST_CREDIT) for name in names] + [_place()] * (not cite)
    credit = _joined(*parts)
    if design.cuts and not design.by:
        said = credit.str.contains(pl.col(DATE), literal=True)
        return pl.when(said).then(credit).otherwise(_joined(credit, pl.col(DATE)))
    return credit
