"""A path, folder or glob -> the files that it stands for."""

import glob
import io
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from lexshift.errors import LexshiftError
from lexshift.io.files import File, decompressed, reading, unpacked

# What a run writes. It may have been saved among the texts.
_RESULTS = (
    "changes.csv",
    "stability.csv",
    "timeline.csv",
    "run.json",
    "answers",
    "data",
    "vectors",
)


class Listing:
    """The files that a path or glob stands for, in order of name, less those `ignored`."""

    def __init__(self, source: str | os.PathLike, ignored: Iterable[Path] = ()) -> None:
        path = Path(source).expanduser()
        self.alone = path.exists() and not path.is_dir()
        if path.exists():
            self.root, matches = path.parent if self.alone else path, [str(path)]
        else:
            matches = glob.glob(str(path), recursive=True)  # noqa: PTH207
            if not matches:
                raise LexshiftError(f"{source} does not exist. Give a file, a folder or a glob.")
            self.root = next(p for p in path.parents if not glob.has_magic(str(p)))
        with reading(source):
            self.paths = sorted({found for match in matches for found in _walk(match)})
            for other in () if self.alone else (file.expanduser() for file in ignored):
                self.paths = [
                    p
                    for p in self.paths
                    if not (p.endswith(other.name) and other.exists() and other.samefile(p))
                ]
        self.size = len(self.paths)

    def files(self, tick: Callable[[float], None]) -> Iterator[File]:
        """Open each file in turn. `tick` hears each share of the listing that has been read."""
        skip = len(str(self.root / "x")) - 1
        for path in self.paths:
            name = path[skip:].replace(os.sep, "/")
            with reading(path), io.BufferedReader(_Watched(path, tick, self.size)) as raw:
                yield from unpacked(File(name, path, decompressed(name, raw), self.alone))


def _walk(path: str) -> Iterator[str]:
    if not os.path.isdir(path):  # noqa: PTH112
        yield path
        return
    entries = list(os.scandir(path))
    names = {entry.name for entry in entries}
    results = _RESULTS if "run.json" in names and not names.isdisjoint(_RESULTS[:2]) else ()
    for entry in entries:
        if (
            not entry.name.startswith((".", "__MACOSX", "lexshift-cache"))
            and entry.name not in results
        ):
            yield from _walk(entry.path) if entry.is_dir() else [os.path.normpath(entry.path)]


class _Watched(io.FileIO):
    """A file that reports how far it has been read."""

    def __init__(self, path: str, tick: Callable[[float], None], files: int) -> None:
        super().__init__(path)
        self._tick, self._share = tick, 1 / (files * max(os.fstat(self.fileno()).st_size, 1))

    def readinto(self, buffer: Any) -> int:
        count = super().readinto(buffer) or 0
        self._tick(count * self._share)
        return count
