"""Writing results: whole or not at all, by one writer at a time, and only where it is safe.

A command holds its place with `reserved_…` before it starts work, and so is refused early.
"""

import itertools
import os
import shutil
import tempfile
import threading
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import polars as pl
from filelock import Timeout

from lexshift.errors import LexshiftError
from lexshift.io.guard import Inputs, check_files, check_run, check_writable
from lexshift.io.locks import held
from lexshift.io.moves import move_all, settle
from lexshift.io.run_files import RECORD, WORK, files_in, run_files

FORMULA = r"^(\s*[=+\-@])"
_held: set[tuple[int, str]] = set()  # each reserved place, with the thread that holds it


@contextmanager
def reserved_run(
    folder: str | os.PathLike, names: Iterable[str], overwrite: bool, inputs: Inputs
) -> Iterator[Path]:
    """Hold a folder for a run that may write `names`. Fails now if saving it would."""
    folder = Path(folder).expanduser()
    with _reserved(folder / WORK, folder):
        with _writing(folder):
            check_run(folder, names, overwrite, inputs)
        yield folder


@contextmanager
def staged_run(
    folder: str | os.PathLike, names: Iterable[str], overwrite: bool, inputs: Inputs
) -> Iterator[Path]:
    """Yields a place to write a run, which then takes the place of any earlier one.

    The record is the first file to go and the last to arrive.
    """
    with reserved_run(folder, names, overwrite, inputs) as place, _draft(place / WORK) as draft:
        yield draft
        new = sorted(files_in(draft), key=RECORD.__eq__)
        check_run(place, new, overwrite, inputs)  # Files may have come while it was written.
        _swap(draft, sorted(run_files(place), key=RECORD.__ne__), new)


@contextmanager
def reserved_file(path: str | os.PathLike, overwrite: bool, inputs: Inputs = ()) -> Iterator[Path]:
    """Hold a file's name. Fails now if writing it would. Yields the folder for its draft."""
    path = Path(path).expanduser()
    work = path.parent / f".lexshift-{zlib.crc32(os.fsencode(path.name.lower())):08x}"
    with _reserved(work, path):
        with _writing(path):
            check_files([path], [path], overwrite, inputs)
        yield work


@contextmanager
def staged_file(path: str | os.PathLike, overwrite: bool, inputs: Inputs = ()) -> Iterator[Path]:
    """Yields a place to write a file that the user named, which is then moved to `path`."""
    path = Path(path).expanduser()
    with reserved_file(path, overwrite, inputs) as work, _draft(work) as draft:
        yield draft / path.name
        (draft / path.name).replace(path)


@contextmanager
def staged_files(
    folder: str | os.PathLike,
    names: list[str],
    is_ours: Callable[[Path], bool],
    overwrite: bool,
    inputs: Inputs,
) -> Iterator[Path]:
    """Yields a place to write files that are no run. `is_ours` knows an earlier one of them."""
    folder = Path(folder).expanduser()
    with _reserved(work := folder / ".lexshift-files", folder), _draft(work) as draft:
        paths = [folder / name for name in names]
        check_files(paths, [p for p in paths if p.is_file() and is_ours(p)], overwrite, inputs)
        yield draft
        _swap(draft, names, names)


@contextmanager
def _reserved(work: Path, place: Path) -> Iterator[None]:
    """Lock `place`, and clear away what a killed writer left in `work`. A thread may nest this."""
    holder = threading.get_ident(), os.path.realpath(work)
    if holder in _held:
        yield
        return
    with ExitStack() as exits:
        with _writing(place):
            check_writable(work.parent)
            for missing in reversed([p for p in work.parents if not p.exists()]):
                missing.mkdir(exist_ok=True)
                exits.callback(_remove_if_empty, missing)
            try:
                exits.enter_context(held(work.with_suffix(".lock")))
            except Timeout:
                raise LexshiftError(
                    f"Another run is writing to {place}. Wait for it, or write elsewhere."
                ) from None
            _clear(work)
        _held.add(holder)
        exits.callback(_held.remove, holder)
        yield


@contextmanager
def _draft(work: Path) -> Iterator[Path]:
    with _writing(work.parent):
        work.mkdir(exist_ok=True)
        try:
            # It has a new name each time, since Windows keeps an earlier run's files while open.
            (draft := Path(tempfile.mkdtemp(dir=work), "new")).mkdir()
            yield draft
        finally:
            _clear(work)


def _swap(draft: Path, old: list[str], new: list[str]) -> None:
    work, folder = draft.parents[1], draft.parents[2]
    aside = draft.parent.relative_to(folder).as_posix()
    leaving = [(name, f"{aside}/old/{name}") for name in old if os.path.lexists(folder / name)]
    move_all(work, leaving + [(f"{aside}/new/{name}", name) for name in new])


def _clear(work: Path) -> None:
    settle(work)
    shutil.rmtree(work, ignore_errors=True)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


@contextmanager
def _writing(place: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if getattr(error, "winerror", None) in (5, 32):  # access denied; sharing violation
            raise LexshiftError(
                f"{error.filename2 if '.lexshift-' in str(error.filename) else error.filename} is "
                "open in another program, or read-only. Close it, or write elsewhere."
            ) from None
        raise LexshiftError(
            f"Cannot write to {place}: {error.strerror or error}. Free space, or write elsewhere."
        ) from None


def for_spreadsheet(table: pl.DataFrame) -> pl.DataFrame:
    """A cell that a spreadsheet would run as a formula starts with `'`."""
    safe = table.with_columns(pl.col(pl.String).str.replace(FORMULA, "'$1"))
    return safe.with_columns(pl.col(pl.Float64).round_sig_figs(6))


def write_spreadsheet(table: pl.DataFrame, path: Path, **dialect: Any) -> None:
    with path.open("wb") as out:
        for_spreadsheet(table).write_csv(out, **dialect)


def unused_name(path: Path) -> Path:
    """`path`, or the first of `path-2`, `path-3` and so on that does not exist."""
    numbered = (path.with_name(f"{path.name}-{n}") for n in itertools.count(2))
    return next(name for name in itertools.chain([path], numbered) if not name.exists())
