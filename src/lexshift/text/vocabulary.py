"""The words of a store: counted over its shards, and numbered in alphabetical order."""

from collections.abc import Iterable

import polars as pl

from lexshift.settings import Tokenization
from lexshift.text.tokenizing import word_key

_COUNTS = ("count", "inner", "capitals")


def count_words(words: pl.DataFrame, distinct: pl.DataFrame) -> pl.DataFrame:
    """Add to a shard's words their uses, those inside a sentence, and those with a capital."""
    counts = distinct.select("count", "inner")[words["piece"]]
    return words.hstack(counts).with_columns(capitals=pl.col("inner") * pl.col("capital"))


def merge_counts(shards: Iterable[pl.DataFrame], settings: Tokenization) -> pl.DataFrame:
    """The vocabulary, whose row is the token id. `word` is each `key`'s commonest spelling."""
    parts: list[pl.DataFrame] = []
    for words in shards:
        parts.append(words.select("word", *_COUNTS))
        if sum(map(len, parts[1:])) > max(len(parts[0]), 10**6):
            parts = [pl.concat(parts).group_by("word").sum()]
    return (
        pl.concat(parts)
        .group_by("word")
        .sum()
        .with_columns(key=word_key(pl.col("word"), settings))
        .sort("count", pl.col("word").str.len_bytes(), "word", descending=[True, False, False])
        .group_by("key")
        .agg(pl.col("word").first(), pl.col(_COUNTS).sum())
        .sort("key")
    )


def token_ids(vocabulary: pl.DataFrame, words: pl.Series, settings: Tokenization) -> pl.Series:
    """The id of each normalised word, or null."""
    keys = words.to_frame("word").select(key=word_key(pl.col("word"), settings))
    known = vocabulary.select("key", id=pl.int_range(pl.len(), dtype=pl.Int32))
    return keys.join(known, on="key", how="left", maintain_order="left")["id"]
