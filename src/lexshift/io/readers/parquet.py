"""Parquet."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from lexshift.io.files import File
from lexshift.io.readers.table import as_strings

_ROWS = 2000


def frames(file: File) -> Iterator[pl.DataFrame]:
    # The index is at the end of the file, and a stream cannot be read backward.
    with tempfile.TemporaryDirectory() as folder:
        with Path(folder, "table").open("wb") as copy:
            shutil.copyfileobj(file.stream, copy)
        try:
            table = pl.scan_parquet(copy.name, glob=False)
            yield from map(as_strings, table.collect_batches(chunk_size=_ROWS))
        except pl.exceptions.PolarsError as error:
            raise OSError(str(error).splitlines()[0]) from None
