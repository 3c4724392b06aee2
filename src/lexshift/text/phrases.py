"""Runs of words that count as one."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from lexshift.jit import kernel
from lexshift.settings import Tokenization
from lexshift.text.tokenizing import word_key
from lexshift.text.vocabulary import token_ids

PAUSE = -1  # in place of a token: punctuation, which no phrase spans


def _runs(settings: Tokenization) -> dict[str, str]:
    """Each run of words, and the word that it becomes."""
    phrases = settings.phrases if isinstance(settings.phrases, list) else []
    spellings = settings.normalize if isinstance(settings.normalize, Mapping) else {}
    return {p: p for p in phrases} | {old: new for old, new in spellings.items() if " " in old}


def with_phrases(vocabulary: pl.DataFrame, settings: Tokenization) -> pl.DataFrame:
    """Add the phrases. Whether one is likely a name follows from its last word."""
    if not (words := list(_runs(settings).values())):
        return vocabulary
    phrases = pl.DataFrame({"word": words})
    last = token_ids(vocabulary, phrases["word"].str.extract(r"\S+$", 0), settings)
    counts = (vocabulary[c].gather(last).fill_null(0) for c in vocabulary.columns[2:])
    phrases = phrases.select(word_key(pl.col("word"), settings).alias("key"), "word", *counts)
    # A run that is read as a word, as "any body" is, leaves that word its own counts.
    spaced = pl.col("word").str.contains(" ", literal=True)
    rows = pl.concat([phrases.filter(spaced), vocabulary, phrases])
    return rows.unique("key", keep="first").sort("key")


def phrase_table(vocabulary: pl.DataFrame, settings: Tokenization) -> np.ndarray:
    """A row for each phrase: its id, its length, its words' ids. By first word, longest first."""
    runs = _runs(settings)
    words = pl.Series(
        [w for run, made in runs.items() for w in (made, *run.split())], dtype=pl.String
    )
    ids: dict = dict(zip(words, token_ids(vocabulary, words, settings), strict=True))
    rows = [
        [ids[made], run.count(" ") + 1, *(ids[word] for word in run.split())]
        for run, made in runs.items()
    ]
    rows = sorted((row for row in rows if None not in row), key=lambda row: (row[2], -row[1]))
    table = np.zeros((len(rows), max(map(len, rows), default=3)), np.int32)
    for filled, row in zip(table, rows, strict=True):
        filled[: len(row)] = row
    return table


@kernel()
def join_phrases(tokens: np.ndarray, offsets: np.ndarray, table: np.ndarray) -> tuple:
    """The joined tokens, their sentence offsets, and the first and last old token of each."""
    joined, bounds = np.empty(len(tokens), np.int32), np.zeros(len(offsets), np.int64)
    origins, count = np.empty((len(tokens), 2), np.int32), 0
    rows = np.searchsorted(table[:, 2].copy(), np.arange(tokens.max() + 1 if len(tokens) else 0))
    for sentence in range(len(offsets) - 1):
        at, end = offsets[sentence], offsets[sentence + 1]
        while at < end:
            token, length = tokens[at], 1
            if token != PAUSE:
                for row in range(rows[token], len(table)):
                    if table[row, 2] != tokens[at]:
                        break
                    size, same = table[row, 1], 1
                    while same < min(size, end - at) and tokens[at + same] == table[row, 2 + same]:
                        same += 1
                    if same == size:
                        token, length = table[row, 0], size
                        break
                joined[count], origins[count, 0], origins[count, 1] = token, at, at + length - 1
                count += 1
            at += length
        bounds[sentence + 1] = count
    return joined[:count], bounds, origins[:count]
