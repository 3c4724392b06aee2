"""The files that a run or an index is made of: tables, arrays and JSON. None is a pickle."""

import io
import json
import mmap
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lexshift.errors import LexshiftError

# A smaller file is read whole, which takes a millisecond or two and leaves it free to be replaced.
_MAPPED_FROM = 2**22  # bytes


def write_part(part: Any, path: Path) -> None:
    """The name's ending decides the format."""
    path.parent.mkdir(exist_ok=True)
    with path.open("wb") as out:
        if path.suffix == ".parquet":
            part.write_parquet(out, compression_level=1, statistics=False)
        elif path.suffix == ".json":
            out.write(json.dumps(part, ensure_ascii=False).encode())
        elif path.suffix == ".npy":
            np.save(out, part, allow_pickle=False)
        else:
            out.write(part.data)


def _array(data: Any) -> np.ndarray:
    head = io.BytesIO(data[:4096])
    np.lib.format.read_magic(head)
    shape, _, kind = np.lib.format.read_array_header_1_0(head)
    return np.frombuffer(data, kind, offset=head.tell()).reshape(shape)


PARSERS: Mapping[str, Callable[[Any], Any]] = {
    ".parquet": lambda data: pl.read_parquet(io.BytesIO(data)).rechunk(),  # to gather quickly
    ".json": lambda data: json.loads(bytes(data)),
    ".npy": _array,
    ".varint": lambda data: np.frombuffer(data, np.uint8),
}


class Parts(Mapping[str, Any]):
    """Files by the names of their parts. They are opened at once, and parsed on first use.

    So they stay as they were, even if their folder is then replaced or removed.
    """

    def __init__(
        self,
        paths: Mapping[str, Path],
        parsers: Mapping[str, Callable[[Any], Any]] = PARSERS,
        mapped: bool = True,
    ) -> None:
        self._paths, self._parsers = paths, parsers
        self._data: dict[str, Any] = {}
        self._parsed: dict[str, Any] = {}
        for name, path in paths.items():
            with reporting_damage(path), open(path, "rb", opener=_open_movable) as file:
                large = mapped and os.fstat(file.fileno()).st_size >= _MAPPED_FROM
                self._data[name] = (
                    mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if large else file.read()
                )

    def __getitem__(self, name: str) -> Any:
        if name not in self._parsed:
            with reporting_damage(path := self._paths[name]):
                self._parsed[name] = self._parsers[path.suffix](self._data[name])
        return self._parsed[name]

    def size(self, name: str) -> int:
        return len(self._data[name])

    def __contains__(self, name: object) -> bool:
        return name in self._paths

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)


def _open_movable(path: str, flags: int) -> int:
    """Windows moves an open file only if it was opened with leave to, which `open` never gives."""
    if sys.platform != "win32":
        return os.open(path, flags)
    import _winapi
    import msvcrt

    share_read_write_delete = 7
    handle = _winapi.CreateFile(
        os.fspath(path),
        _winapi.GENERIC_READ,
        share_read_write_delete,
        0,
        _winapi.OPEN_EXISTING,
        0,
        0,
    )
    return msvcrt.open_osfhandle(handle, flags)


@contextmanager
def reporting_damage(path: Path) -> Iterator[None]:
    damage = OSError, EOFError, ValueError, LookupError, TypeError, AttributeError
    try:
        yield
    except (*damage, pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise LexshiftError(
            f"{path} is damaged ({cause}). Restore it, or make the run again."
        ) from None
