"""Which words are worth a reader's time."""

import numpy as np
import polars as pl

from lexshift.corpus.subcorpus import Subcorpus
from lexshift.settings import Judging, Options, Training
from lexshift.text.word_shapes import word_like

_FEWEST_DOCUMENTS = 5  # with fewer on each side, no deal of them is rarer than 1 in 250


def reportable(period: Subcorpus, options: Options, periods: int = 1) -> np.ndarray:
    """By token id: a word that is used often enough, and widely enough, for so many periods."""
    uses = periods * max(options[Judging].min_uses, options[Training].min_count)
    documents = min(periods * _FEWEST_DOCUMENTS, (period.group_count + 1) // 2)
    found = (period.counts >= uses) & (period.spread >= documents)
    found[found] = word_like(
        period.store.vocabulary["word"].filter(found), period.store.tokenization.unit
    )
    return found


def likely_names(vocabulary: pl.DataFrame) -> pl.Series:
    """By token id: mostly capitalised inside sentences. Null where capitals tell nothing.

    They tell nothing in a text that has none, or, like German, has them on every noun.
    """
    capitals, inner = pl.col("capitals"), pl.col("inner")
    common = inner >= 10
    telling = (capitals.sum() > 0) & (
        (2 * capitals > inner).filter(common).mean() < 0.45
    ).fill_null(True)
    return vocabulary.select(pl.when(telling).then(2 * capitals > inner)).to_series()
