"""Writing results: whole or not at all, and never over a file without leave."""

import itertools
import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import polars as pl

from lexshift.errors import LexshiftError

FORMULA = r"^(\s*[=+\-@])"


def check_free(folder: str | os.PathLike, names: Iterable[str], overwrite: bool) -> None:
    """Fail now if these files could not be written later."""
    folder = Path(folder).expanduser()
    for path in (folder / name for name in names):
        if path.is_dir():
            raise LexshiftError(f"{path} is a folder. Choose another place with -o.")
        if path.exists() and not overwrite:
            raise LexshiftError(f"{path} already exists. Choose another -o, or pass --overwrite.")
        parent = next(parent for parent in path.absolute().parents if parent.exists())
        if not parent.is_dir() or not os.access(parent, os.W_OK):
            raise LexshiftError(f"{parent} is not a writable folder. Choose another -o.")


@contextmanager
def staged(folder: str | os.PathLike, names: Iterable[str], overwrite: bool) -> Iterator[Path]:
    """Yields a place to write some of `names`, and then moves them into `folder`.

    The last name marks the set as complete: it is the first to go and the last to arrive.
    """
    folder, names = Path(folder).expanduser(), list(names)
    check_free(folder, names, overwrite)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".lexshift-", dir=folder) as draft:
            yield Path(draft)
            if len(names) > 1:
                (folder / names[-1]).unlink(missing_ok=True)
            for name in names:
                if Path(draft, name).exists():
                    (folder / name).parent.mkdir(parents=True, exist_ok=True)
                    Path(draft, name).replace(folder / name)
                else:
                    (folder / name).unlink(missing_ok=True)
    except OSError as error:
        raise LexshiftError(
            f"Cannot write to {folder}: {error.strerror or error}. Free space or choose another -o."
        ) from None


@contextmanager
def staged_file(path: str | os.PathLike, overwrite: bool) -> Iterator[Path]:
    path = Path(path)
    with staged(path.parent, [path.name], overwrite) as draft:
        yield draft / path.name


def write_spreadsheet(table: pl.DataFrame, path: Path, **dialect: Any) -> None:
    """Write CSV in which a cell that a spreadsheet would run as a formula starts with `'`."""
    safe = table.with_columns(pl.col(pl.String).str.replace(FORMULA, "'$1"))
    numbers = safe.with_columns(pl.col(pl.Float64).round_sig_figs(6))
    path.write_bytes(numbers.write_csv(**dialect).encode())


def unused_name(path: Path) -> Path:
    """`path`, or the first of `path-2`, `path-3` and so on that does not exist."""
    numbered = (path.with_name(f"{path.name}-{n}") for n in itertools.count(2))
    return next(name for name in itertools.chain([path], numbered) if not name.exists())
