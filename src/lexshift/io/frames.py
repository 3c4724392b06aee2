"""Data frames that lexshift wrote for itself."""

from pathlib import Path

import polars as pl


def read_frame(path: Path) -> pl.DataFrame:
    with path.open("rb") as stream:  # Polars would take a path with brackets for a glob.
        return pl.read_ipc(stream)
