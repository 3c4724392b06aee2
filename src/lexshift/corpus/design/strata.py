"""Comparing like with like: every period is thinned to the same mix of strata.

A stratum is a value of a column, a span of time, or a combination of these. Sentences are dropped
evenly, so that the documents all remain as witnesses, and all that is counted or trained later
sees the same mix.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from lexshift import schema
from lexshift.corpus.design.confounding import described, timing
from lexshift.corpus.design.cuts import SPANS
from lexshift.corpus.design.dating import Dates
from lexshift.corpus.design.metadata import column, comparable
from lexshift.corpus.documents import YEAR
from lexshift.corpus.subcorpus import Subcorpus
from lexshift.errors import LexshiftError
from lexshift.io.readers.table import column_name
from lexshift.notes import Headline
from lexshift.settings.design import NO_COLUMN, Design

_FEWEST_DOCUMENTS, _FEWEST_WORDS = 5, 50_000  # of a group; less gives no model worth aligning
# Parties take turns, and share hardly a year. So `--control year` takes the shortest of these spans
# that keeps this share of every group's words.
_YEARS, _KEPT = (2, 5, 10, 20, 50, 100), 0.25
_GOLDEN = 0.6180339887  # Its multiples spread the kept sentences evenly over the documents.


@dataclass
class Strata:
    """The texts as they are compared, and what they were matched `by`, if anything."""

    texts: list[Subcorpus]
    by: list[str] = field(default_factory=list)
    kept: list[float] = field(default_factory=list)  # the share of each text's words
    notes: list[str] = field(default_factory=list)

    def record(self) -> schema.Strata:
        return {"by": self.by, "kept": [round(share, 4) for share in self.kept]}


def like_with_like(
    texts: list[Subcorpus],
    names: Sequence[str],
    documents: pl.DataFrame,
    dates: Dates | None,
    design: Design,
) -> Strata:
    """Match on `--control` and `--balance`, and on `dates` if the texts differ in them."""
    listed = design.control.split(",") if isinstance(design.control, str) else design.control or []
    given = [name.strip() for name in listed if name.strip()]
    unwanted = [name.lower() for name in given] == [NO_COLUMN] and NO_COLUMN not in documents
    columns = [*([] if unwanted else given), *filter(None, [design.balance])]
    option = "--control" if given and not unwanted else "--balance"

    def thinned(strata: np.ndarray, by: list[str]) -> Strata | None:
        if (kept := matched(texts, documents, strata)) is None:
            return None
        return Strata(kept, by, [a.words / b.words for a, b in zip(kept, texts, strict=True)])

    def shares(found: Strata) -> str:
        return " and ".join(f"{k:.0%} of {name}" for k, name in zip(found.kept, names, strict=True))

    result, strata = Strata(texts), np.zeros(len(documents), np.int64)
    if columns:
        strata, what = strata_of(documents, columns, option), " and ".join(columns)
        by_columns, timed = thinned(strata, columns), [n for n in given if n.lower() == "year"]
        for years in _YEARS if timed and documents[YEAR].count() else ():
            if by_columns and min(by_columns.kept) >= _KEPT:
                break
            wider = [f"span of {years} years" if name in timed else name for name in columns]
            found = thinned(strata_of(documents, columns, option, years), wider)
            if found and min(found.kept) >= _KEPT:
                by_columns, what = found, " and ".join(wider) + ", since few years are shared,"
        if not by_columns:
            raise LexshiftError(
                f"No value of {what} is in every {'group' if design.by else 'period'}, so {option} "
                "would leave nothing. Leave it out, or choose other texts."
            )
        result = replace(by_columns, notes=[f"Balancing {what} kept {shares(by_columns)}."])
    when = timing(documents, dates) if dates else None
    if not when or not when.differ:
        return result
    fact = described(when, names)
    if any(name.lower() in SPANS for name in columns):
        return replace(result, notes=[Headline(f"{fact} {result.notes[0]}")])
    both = np.where(when.strata < 0, -1, strata * (when.strata.max() + 1) + when.strata)
    by_time = None if unwanted else thinned(both, [*columns, when.span])
    if by_time and all(
        _is_enough(*pair, documents) for pair in zip(by_time.texts, texts, strict=True)
    ):
        note = (
            f"{fact} So only text of the same {when.span} is compared, in like shares. That keeps "
            f"{shares(by_time)}. --control {NO_COLUMN} compares all of it."
        )
        return replace(by_time, notes=[Headline(note)])
    why = "" if unwanted else " They overlap too little to compare like with like."
    result.notes.append(Headline(f"{fact}{why} What sets them apart may be only their dates."))
    return result


def _is_enough(kept: Subcorpus, whole: Subcorpus, documents: pl.DataFrame) -> bool:
    count = len(np.unique(kept.rows_in(documents)))
    return count >= _FEWEST_DOCUMENTS and kept.words >= min(_FEWEST_WORDS, whole.words / 4)


def strata_of(
    documents: pl.DataFrame, names: Sequence[str], option: str, years: int = 1
) -> np.ndarray:
    """For each document, a number for its values in these columns, or its year or decade.

    So many `years` count as one.
    """

    def cells(name: str) -> pl.Series:
        if years > 1 and name.lower() == "year":
            return documents[YEAR] // years
        if column_name(name) in documents or name.lower() not in SPANS:
            return comparable(column(documents, name, option))
        if documents[YEAR].is_null().all():
            raise LexshiftError(
                f"{option} {name} needs the documents' dates. Name them with --date-column."
            )
        return documents[YEAR] // SPANS[name.lower()]

    ranks = [cells(name).rank("dense").fill_null(0).to_numpy() for name in names]
    return np.unique(np.transpose(ranks), axis=0, return_inverse=True)[1].ravel()


def matched(
    texts: Sequence[Subcorpus], documents: pl.DataFrame, strata: np.ndarray
) -> list[Subcorpus] | None:
    """The texts with the same share of words in each stratum, or None if they share no stratum.

    `strata` has a number for each of `documents`. Those with a negative one are left out.
    """
    of_sentences = [np.maximum(strata, -1)[text.rows_in(documents)] + 1 for text in texts]
    shares = np.array(
        [
            np.bincount(its, text.lengths, strata.max() + 2) / text.words
            for its, text in zip(of_sentences, texts, strict=True)
        ]
    )
    common = shares.min(axis=0)
    common[0] = 0
    if not common.any():
        return None
    rates = common / np.maximum(shares, 1e-300)
    return [
        text[np.arange(len(text)) * _GOLDEN % 1 < (rate / rate.max())[its]]
        for text, rate, its in zip(texts, rates, of_sentences, strict=True)
    ]
