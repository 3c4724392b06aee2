"""Corpora that are already in Python: data frames, and iterables of texts, records or tokens."""

import itertools
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import polars as pl

from lexshift.errors import LexshiftError
from lexshift.io.passages import Passage
from lexshift.io.readers import table
from lexshift.io.readers.fields import Fields

_ROWS = 5000  # converted at a time, so that a frame is never copied whole


def read(corpus: Any, label: str, text_column: str | None) -> Iterator[Passage | pl.DataFrame]:
    if not hasattr(corpus, "lazy") and not hasattr(corpus, "columns"):
        items = _items(corpus, label)
        head = list(itertools.islice(items, 1))
        corpus = itertools.chain(head, items)
        if not (head and isinstance(head[0], Mapping)):
            return _texts(corpus, label)
    return table.passages(frames(corpus, label), "", label, text_column)


def frames(rows: Any, label: str) -> Iterator[pl.DataFrame]:
    """A Polars or pandas frame, or records, as frames of strings."""
    if isinstance(rows, pl.DataFrame):
        return map(table.as_strings, rows.iter_slices(_ROWS))
    if isinstance(rows, pl.LazyFrame):
        return map(table.as_strings, rows.collect_batches(chunk_size=_ROWS))
    return Fields().frames(
        _pandas_records(rows) if hasattr(rows, "iloc") else _items(rows, label), label
    )


def _items(corpus: Any, label: str) -> Iterator[Any]:
    if isinstance(corpus, Mapping | bytes) or not isinstance(corpus, Iterable):
        raise LexshiftError(f"Cannot read {label}. Give a path, a data frame or a list.")
    return iter(corpus)


def _pandas_records(frame: Any) -> Iterator[dict]:
    if (
        any(name is not None and name not in frame.columns for name in frame.index.names)
        or frame.index.dtype.kind == "M"
    ):
        frame = frame.reset_index()
    for start in range(0, len(frame), _ROWS):
        part = frame.iloc[start : start + _ROWS].astype(object)
        for row in part.where(part.notna(), None).to_numpy().tolist():
            yield dict(zip(frame.columns, row, strict=True))


def _texts(items: Iterable[Any], label: str) -> Iterator[Passage]:
    """A string is a document. A list of tokens is a sentence, as in gensim."""
    in_sentences = False
    for number, item in enumerate(items):
        if item is None or isinstance(item, float):  # a gap in a column
            item = ""
        tokens = list(item) if isinstance(item, Iterable) and not isinstance(item, str) else [item]
        if isinstance(item, str):
            yield Passage(item, "")
        elif all(isinstance(token, str) for token in tokens):
            text = " ".join("_".join(token.split()) for token in tokens)
            yield Passage(text, "", continues=in_sentences, whole=True)
        else:
            raise LexshiftError(
                f"Item {number} of {label} is a {type(item).__name__}. Give strings or lists of "
                "tokens."
            )
        in_sentences = not isinstance(item, str)
