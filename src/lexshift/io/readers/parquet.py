"""Parquet, and Arrow's own files (Feather)."""

from collections.abc import Iterator

import polars as pl

from lexshift.io.files import File
from lexshift.io.readers.table import TableReader, Tables, as_strings

_ROWS = 2000  # few enough for rows that are whole books


class Parquet(TableReader):
    name = "parquet"
    suffixes = ("parquet", "pq", "feather")

    def recognises(self, file: File) -> bool:
        return file.start.startswith((b"PAR1\x15", b"ARROW1\0"))

    def tables(self, file: File) -> Tables:
        yield file.label, _frames(file)


def _frames(file: File) -> Iterator[pl.DataFrame]:
    scan = pl.scan_ipc if file.start.startswith(b"ARROW1") else pl.scan_parquet
    with file.copy(in_memory=False) as copy:  # The index is at the end of the file.
        try:
            yield from map(as_strings, scan(copy).collect_batches(chunk_size=_ROWS))
        except pl.exceptions.PolarsError as error:
            raise OSError(str(error).splitlines()[0]) from None
