"""A timeline as one long table."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from lexshift.schema import Record


def long_table(table: pl.DataFrame, record: Record, parts: Mapping[str, Any]) -> pl.DataFrame:
    """A row for each of the table's words and each period."""
    periods = pl.DataFrame(record["periods"]).with_row_index("period").cast({"period": pl.Int64})
    words = parts["words"].select("word", "id", "counts")
    rows = table.select("word").join(words, on="word", how="left", maintain_order="left")
    rows = rows.join(periods, how="cross", maintain_order="left_right")
    rows = rows.join(parts["paths"], on=["id", "period"], how="left", maintain_order="left")
    count = pl.col("counts").arr.get(pl.col("period")).fill_null(0)
    return rows.select(
        "word",
        pl.col("name").alias("period"),
        count.alias("count"),
        (count / pl.col("words") * 1e6).alias("per_million"),
        *("distance", "distance_low", "distance_high", "noise", "thin"),
    )
