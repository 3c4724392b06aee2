"""Passages -> the table of a store's documents."""

import numpy as np
import polars as pl

from lexshift.io.passages import CONTINUES, WHOLE

CORPUS = "@corpus"  # which of the corpora that were read together
FIRST, END = "@first", "@end"  # its sentences
WORDS = "@words"
# A study's design adds these.
PERIOD, DATE, YEAR, BLOCK = "@period", "@date", "@year", "@block"
NUMBER = "@number"  # a document's place in a file that has several
# A run adds these.
DOCUMENT = "@document"  # its number in the corpus, from 1, whatever the design
WITNESS = "@witness"  # the same for documents that are not independent
BIN = "@bin"  # the span of time, within its period, that a word's history is drawn over
SOURCE = "@source"  # what a quotation is credited to
CITATION = "@citation"  # the same for a report, which shows only the columns that it may
VOICES = ("author", "creator", "speaker", "president")  # columns that say whose a text is

_BLOCKS = 200  # a whole corpus is cut into this many blocks,
_SMALLEST_BLOCK = 200  # or into fewer of this many words


def list_documents(passages: pl.DataFrame, offsets: np.ndarray) -> pl.DataFrame:
    """Join each document's passages, and cut a text that is a whole corpus into blocks."""
    sentences = pl.col("@sentences")
    documents = (
        passages.with_columns((sentences.cum_sum() - sentences).alias(FIRST))
        .filter(~pl.col(CONTINUES))
        .drop(CONTINUES, "@sentences")
        .with_columns(pl.col(WHOLE) | (pl.len().over(CORPUS) == 1))
    )
    firsts = documents[FIRST].to_numpy()
    ends = np.append(firsts[1:], len(offsets) - 1)
    rows, starts = [np.arange(len(firsts))], [firsts]
    for row in documents[WHOLE].arg_true():
        first, end = offsets[firsts[row]], offsets[ends[row]]
        blocks = max(min(_BLOCKS, (end - first) // _SMALLEST_BLOCK), 1)
        cuts = np.unique(
            np.searchsorted(offsets, np.linspace(first, end, blocks + 1)[1:-1].astype(int))
        )
        starts.append(cuts[(cuts > firsts[row]) & (cuts < ends[row])])
        rows.append(np.full(len(starts[-1]), row))
    order = np.argsort(np.concatenate(rows), kind="stable")
    bounds = np.append(np.concatenate(starts)[order], len(offsets) - 1)
    return documents[np.concatenate(rows)[order]].with_columns(
        pl.Series(FIRST, bounds[:-1]),
        pl.Series(END, bounds[1:]),
        pl.Series(WORDS, np.diff(offsets[bounds])),
    )
