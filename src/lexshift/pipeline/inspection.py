"""How a corpus is read, before any training."""

import contextlib
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from rich.console import Group

from lexshift.corpus.design.dates import EARLIEST, LATEST, year_of
from lexshift.corpus.design.dating import assign_periods
from lexshift.corpus.design.metadata import user_columns
from lexshift.corpus.design.periods import Periods
from lexshift.corpus.documents import WORDS
from lexshift.corpus.opening import Opened
from lexshift.corpus.reprints import add_reuse
from lexshift.corpus.subcorpus import Subcorpus
from lexshift.errors import LexshiftError
from lexshift.io.passages import COLUMN
from lexshift.methods.table import target_rows
from lexshift.notes import SourceNote
from lexshift.report.console import as_text
from lexshift.report.inspection import inspection_parts
from lexshift.settings import Design, Training

_SAMPLES = 3  # sentences of each period, which keeps a comparison on one screen


@dataclass(frozen=True, repr=False, eq=False)
class Inspection:
    """`record` is what `lexshift inspect --json` prints."""

    record: dict[str, Any]
    documents: pl.DataFrame  # a row for each document that is used: its columns, period and words

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Inspection) and self.record == other.record

    def __repr__(self) -> str:
        return as_text(Group(*inspection_parts(self.record)))


def inspect_corpora(opened: Opened) -> Inspection:
    add_reuse(periods := opened.periods(), opened.runner)
    documents = periods.documents
    record = {
        "corpora": [
            {"name": s.name, "formats": dict(s.formats), "skipped": s.skipped}
            for s in opened.sources
        ],
        "unit": periods.texts[0].store.tokenization.unit,
        "text_columns": documents[COLUMN].drop_nulls().unique().sort().to_list()
        if COLUMN in documents
        else [],
        "columns": [_column(documents[name]) for name in user_columns(documents)],
        "dates": _dates(documents, opened.design),
        "periods": [
            about | {"samples": _samples(text)}
            for about, text in zip(periods.record(), periods.texts, strict=True)
        ],
        "targets": _targets(opened, periods),
        **periods.facts,
        "notes": [note for note in periods.notes if not isinstance(note, SourceNote)],
    }
    period = pl.Series("@period", periods.names).gather(documents["@period"])
    return Inspection(record, documents.select(*user_columns(documents), period, WORDS))


def _column(cells: pl.Series) -> dict[str, Any]:
    counts = (
        cells.drop_nulls()
        .rename("value")
        .value_counts()
        .sort("count", "value", descending=[True, False])
    )
    return {
        "name": cells.name,
        "values": len(counts),
        "empty": cells.null_count(),
        "commonest": counts["value"].head(4).to_list(),
    }


def _dates(documents: pl.DataFrame, design: Design) -> dict[str, Any] | None:
    with contextlib.suppress(LexshiftError):
        dates = assign_periods(documents, [(EARLIEST, LATEST)], design)[1]
        days = np.append(dates.first[dates.first > EARLIEST], dates.last[dates.last < LATEST])
        return {
            "source": dates.source,
            "first": int(year_of(days.min())),
            "last": int(year_of(days.max())),
            "undated": int(np.sum(~dates.known)),
        }
    return None


def _samples(text: Subcorpus) -> list[dict[str, Any]]:
    rows = np.unique(np.linspace(0, len(text) - 1, _SAMPLES + 2).astype(int)[1:-1])
    words, tokens = text.store.vocabulary["word"], text.store.tokens
    return [
        {"text": quote, "words": words.gather(tokens[start:end]).to_list()}
        for quote, start, end in zip(
            text.store.quote(text.sentences[rows]), *text.spans(rows), strict=True
        )
    ]


def _targets(opened: Opened, periods: Periods) -> list[dict[str, Any]]:
    if not opened.entries:
        return []
    return [
        {
            "target": target,
            "word": word,
            "counts": [0 if id is None else int(text.counts[id]) for text in periods.texts],
        }
        for target, word, id in target_rows(opened.entries, periods.texts, Training().min_count)
        .select("target", "word", "id")
        .rows()
    ]
