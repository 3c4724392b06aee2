"""What a write must not do: replace an input or a user's own file, or add to a corpus."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, get_args

from lexshift.errors import LexshiftError
from lexshift.io.listing import Listing
from lexshift.io.run_files import DEEPEST, RECORD, run_files
from lexshift.settings import ALL_FIELDS

# Corpora, lists and tables as a user gave them. Those that are not paths are passed over.
Inputs = Collection[Any]
_FILE_SETTINGS = {
    name for name, field in ALL_FIELDS.items() if os.PathLike in get_args(field.type)
} - {"cache", "model"} | {"targets", "earlier"}


def full_path(given: object) -> str | None:
    """None for what is not a path, such as a data frame."""
    if isinstance(given, str | os.PathLike):
        return str(Path(given).expanduser().absolute())
    return None


def named_files(settings: Mapping[str, Any]) -> dict[str, str | None]:
    """The file that each of these settings, or `targets`, has a run read, if it names one."""
    found = {name: full_path(value) for name, value in settings.items() if name in _FILE_SETTINGS}
    if earlier := found.pop("earlier", None):
        found["earlier"] = str(Path(earlier, RECORD))
    return found


def recorded_inputs(record: Mapping[str, Any]) -> Inputs:
    """The inputs of a finished run."""
    corpora = [each.get("path") for each in record.get("inputs", ())]
    return [*corpora, *record.get("lists", {}).values()]


def check_run(folder: Path, names: Iterable[str], overwrite: bool, inputs: Inputs) -> None:
    """Refuse to save a run with these files. The files of an earlier one will all go."""
    earlier, new = run_files(folder), [folder / name for name in names]
    present = [p for p in dict.fromkeys(new + [folder / n for n in sorted(earlier)]) if _taken(p)]
    # A corpus leaves out the files of a run, so a run may be saved among its texts.
    below = [given for given in _paths(inputs) if _real(folder) in _real(given).parents]
    for given, listing in _listings(inputs if present else below):
        _check_not_input(present, listing)
        if given in below:
            _check_outside(new, given, listing)
    _check_replaceable(new + present, {folder / name for name in earlier}, overwrite)


def check_files(paths: list[Path], ours: Collection[Path], overwrite: bool, inputs: Inputs) -> None:
    """Refuse to write files that are no part of a run. Only `ours` may be replaced."""
    present = [path for path in paths if _taken(path)]
    # Writing a run's report again harms nothing.
    of_runs = list(filter(_is_part_of_run, present))
    for path in (path for path in of_runs if path.name != "report.html"):
        raise LexshiftError(f"{path} is part of a saved run. Choose another name.")
    for given, listing in _listings(inputs):
        _check_not_input(present, listing)
        _check_outside([path for path in paths if path not in of_runs], given, listing)
    _check_replaceable(paths, ours, overwrite)


def _check_not_input(present: list[Path], listing: Listing) -> None:
    """Files are told by what they are on disk, since links and case give one file many names."""
    doomed: dict = {identity: path for path in present if (identity := _identity(path))}
    for file in listing.paths if doomed else ():
        if path := doomed.get(_identity(file)):
            alias = f", as {file}" * (path.absolute() != Path(file).absolute())
            raise LexshiftError(
                f"{path} is an input{alias}, and is never replaced. Write the results elsewhere."
            )


def _check_outside(paths: list[Path], given: Path, listing: Listing) -> None:
    for path in filter(listing.would_take, paths):
        raise LexshiftError(
            f"{path} would lie among the files of the input {given}. Write the results elsewhere."
        )


def _check_replaceable(paths: list[Path], ours: Collection[Path], overwrite: bool) -> None:
    present = [path for path in paths if _taken(path)]
    for path in present:
        if path.exists() and not path.is_file():
            kind = "a folder" if path.is_dir() else "not an ordinary file"
            raise LexshiftError(f"{path} is {kind}. Write the results elsewhere.")
        if path not in ours:
            raise LexshiftError(
                f"{path} already exists, and --overwrite replaces only earlier results. Move it, "
                "or choose another -o."
            )
    for path in present:
        if not overwrite:
            raise LexshiftError(f"{path} already exists. Choose another name, or pass --overwrite.")
        if os.name == "nt":
            path.rename(path)  # This fails if a program, such as Excel, has the file open.
    for folder in {path.parent for path in paths}:
        check_writable(folder)


def check_writable(folder: Path) -> None:
    """Refuse a folder that cannot be made, or written to."""
    nearest = next((p for p in (folder, *folder.absolute().parents) if _taken(p)), folder)
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise LexshiftError(f"{nearest} is not a writable folder. Write the results elsewhere.")


def _is_part_of_run(path: Path) -> bool:
    real = _real(path.parent) / path.name
    folders = real.parents[: DEEPEST + 1]
    return any(real == folder / name for folder in folders for name in run_files(folder))


def _listings(inputs: Inputs) -> Iterator[tuple[Path, Listing]]:
    for given in _paths(inputs):
        try:
            listing = Listing(given)
        except LexshiftError:  # It has gone since, or reading it will say what is wrong.
            continue
        yield given, listing


def _paths(inputs: Inputs) -> list[Path]:
    return [Path(given).expanduser() for given in inputs if isinstance(given, str | os.PathLike)]


def _identity(path: str | Path) -> tuple | None:
    with suppress(OSError):
        status = os.stat(path)  # noqa: PTH116
        return status.st_dev, status.st_ino or _real(path)  # Some network drives number no file.
    return None


def _real(path: str | Path) -> Path:
    return Path(os.path.realpath(path))


def _taken(path: Path) -> bool:
    return os.path.lexists(path)
