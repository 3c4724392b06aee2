"""The columns that describe documents: their own, their paths', and a metadata table's."""

import os
from typing import Any

import polars as pl

from lexshift.errors import LexshiftError
from lexshift.io.files import reading
from lexshift.io.listing import Listing
from lexshift.io.passages import FILE
from lexshift.io.readers import objects
from lexshift.io.readers.table import column_name, whole
from lexshift.settings import Design


def user_columns(documents: pl.DataFrame) -> list[str]:
    return [name for name in documents.columns if not name.startswith("@")]


def column(documents: pl.DataFrame, name: str, option: str) -> pl.Series:
    if column_name(name) not in user_columns(documents):
        known = ", ".join(user_columns(documents)) or "none"
        raise LexshiftError(
            f"{option} names {name!r}, which is not a column. The columns are: {known}. "
            "--metadata and --name-pattern add more."
        )
    return documents[column_name(name)]


def comparable(cells: pl.Series) -> pl.Series:
    """Cells in a form in which `Poetry` equals `poetry`, and `3.0` equals `3`."""
    return (
        cells.str.normalize("NFC")
        .str.strip_chars()
        .str.to_lowercase()
        .str.replace(r"^(-?\d+)\.0$", "$1")
    )


def describe_documents(documents: pl.DataFrame, design: Design) -> pl.DataFrame:
    path = pl.col(FILE).replace("", None)
    given = {"file": path, "folder": path.str.extract(r"([^/]+)/[^/]*$")}
    documents = documents.with_columns(
        **{n: cells for n, cells in given.items() if n not in documents}
    )
    if design.name_pattern:
        documents = documents.with_columns(_from_pattern(documents[FILE], design.name_pattern))
    if design.metadata is not None:
        documents = _joined(documents, *given_table(design.metadata, "The metadata"))
    cells = pl.col(user_columns(documents)).str.strip_chars().replace("", None)
    documents = documents.with_columns(cells)
    return documents.select(c for c in documents if c.name.startswith("@") or c.is_not_null().any())


def _from_pattern(files: pl.Series, pattern: str) -> pl.DataFrame:
    try:
        groups = files.str.extract_groups(pattern)
    except pl.exceptions.PolarsError:
        groups = None
    if groups is None or "<" not in pattern or not groups.struct.unnest().drop_nulls().height:
        raise LexshiftError(
            f"--name-pattern does not match names such as {files[0]!r}. "
            "Give a regular expression with named groups, as in '(?P<country>[A-Z]+)_'."
        )
    return groups.struct.unnest().rename(column_name)


def given_table(given: Any, what: str) -> tuple[pl.DataFrame, str]:
    """A file or a data frame, as text, and what an error should call it."""
    from lexshift.io.formats import read_table  # It imports Numba, which a saved run can spare.

    if not isinstance(given, str | os.PathLike):
        return pl.concat(objects.frames(given, what), how="diagonal"), what
    tables = []
    for file in Listing(given).files(lambda share: None):
        with reading(file.label):
            tables.append(read_table(file))
    return whole(tables), str(given)


def _joined(documents: pl.DataFrame, table: pl.DataFrame, label: str) -> pl.DataFrame:
    """Join on whichever column of the table names the most documents, and each only once."""
    path = pl.col(FILE).replace("", None)
    name = path.str.extract(r"[^/]*$", 0)
    keys = documents.select(
        path.alias("path"),
        path.str.extract(r"[^/]+/[^/]*$", 0).alias("folder and name"),
        name.alias("name"),
        name.str.replace(r"(?i)(\.[a-z]\w*)?(\.(gz|bz2|xz|zst))?$", "").alias("stem"),
        *(pl.col(c).alias(f"own {c}") for c in user_columns(documents) if c in table or c == "id"),
    )
    keys = keys.select(comparable(key) for key in keys)
    table = table.unique(maintain_order=True)
    theirs = [comparable(cells).str.replace_all("\\", "/", literal=True) for cells in table]
    theirs += [cells.str.extract(r"[^/]*$", 0) for cells in theirs]
    pairs = [(key, cells.replace("", None)) for key in keys for cells in theirs]
    matched = [key.unique().is_in(cells.drop_nulls().implode()).sum() for key, cells in pairs]
    if not any(matched):
        raise LexshiftError(
            f"{label} names none of the documents. Add a column of file names such as "
            f"{keys['name'][0]!r}."
        )
    key, cells = pairs[matched.index(max(matched))]
    used = cells.is_in(key.drop_nulls().implode()).fill_null(False)
    for twice in cells.filter(used & cells.is_duplicated()):
        raise LexshiftError(f"{label} has two different rows for {twice!r}. Keep one.")
    rows = key.to_frame("@key").join(
        table.with_columns(cells.alias("@key")).filter(used),
        on="@key",
        how="left",
        maintain_order="left",
    )
    return documents.with_columns(
        cells.replace("", None).zip_with(cells.fill_null("") != "", documents[cells.name])
        if cells.name in documents
        else cells
        for cells in rows.drop("@key")
    )
