"""A study's words and neighbours, as the tables that its run keeps."""

import numpy as np
import polars as pl

from lexshift.embeddings.replicates import Replicates


def word_table(
    vocabulary: pl.DataFrame, ids: np.ndarray, counts: np.ndarray | None
) -> pl.DataFrame:
    """`counts` is [bin, word id]."""
    words = vocabulary.select("word", "key")[ids].with_columns(id=ids.astype(np.int32))
    return (
        words if counts is None else words.with_columns(counts=pl.Series(counts[:, ids].T.copy()))
    )


def neighbour_table(replicates: Replicates) -> pl.DataFrame:
    """A row for each period and word, with its vector in each replicate."""
    columns = {
        "period": np.repeat(np.arange(len(replicates.ids)), [len(ids) for ids in replicates.ids]),
        "id": np.concatenate(replicates.ids).astype(np.int32),
    }
    vectors = {f"replicate_{n}": np.concatenate(rows) for n, rows in enumerate(replicates.models)}
    return pl.DataFrame(columns | vectors)
