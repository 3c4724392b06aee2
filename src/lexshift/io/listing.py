"""A path, folder or glob -> the files that it stands for."""

import errno
import glob
import io
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path
from typing import Any

from lexshift.errors import LexshiftError
from lexshift.io.files import File, decompressed, reading, unpacked
from lexshift.io.run_files import DEEPEST, RECORD, WORK, left_by_runs

_HIDDEN = (".", "__MACOSX", "lexshift-cache")
NOT_CORPUS = ".not-corpus"  # A folder that holds a file of this name is left out.
# What is still to match below a folder, in each way that a glob can have reached it.
Patterns = frozenset[tuple[str, ...]]
_EVERYTHING: Patterns = frozenset({()})


class Listing:
    """The files that a path or glob stands for, in order of name, less those `ignored`.

    A file that links also lead to is listed once, and a saved run's own files are left out.
    """

    def __init__(self, source: str | os.PathLike, ignored: Iterable[Path] = ()) -> None:
        path = Path(source).expanduser()
        self.alone = path.exists() and not path.is_dir()
        self.skipped: list[str] = []  # why each link was not followed
        self._folders: dict[str, Patterns] = {}  # those walked, by their real paths
        self._matched = False
        if self.alone:
            self.root, self.paths = path.parent, [str(path)]
        else:
            self.root = next(p for p in (path, *path.parents) if p.exists() or p == p.parent)
            pattern = path.parts[len(self.root.parts) :]
            if self.root.is_dir() and (not pattern or glob.has_magic(pattern[0])):
                with reading(source):
                    self.paths = sorted(self._walk(frozenset({pattern})))
            if pattern and not self._matched:
                raise LexshiftError(f"{source} does not exist. Give a file, a folder or a glob.")
            for other in (file.expanduser() for file in ignored):
                names = other.name, Path(os.path.realpath(other)).name
                self.paths = [
                    p
                    for p in self.paths
                    if not (p.endswith(names) and other.exists() and other.samefile(p))
                ]
        self.size = len(self.paths)

    def files(self, tick: Callable[[float], None]) -> Iterator[File]:
        """Open each file in turn. `tick` hears each share of the listing that has been read."""
        for path in self.paths:
            name = self._name(path)
            with reading(path), io.BufferedReader(_Watched(path, tick, self.size)) as raw:
                yield from unpacked(File(name, path, decompressed(name, raw), self.alone))

    def would_take(self, path: Path) -> bool:
        """Whether a new file at `path` would be among these files."""
        real = Path(os.path.realpath(path.parent), path.name)
        folder = next((parent for parent in real.parents if parent.exists()), real)
        patterns = self._folders.get(str(folder), frozenset())
        for name in real.relative_to(folder).parts:
            patterns = _after(patterns, name)
        return () in patterns

    def _name(self, path: str) -> str:
        return path[self._prefix :].replace(os.sep, "/")

    @cached_property
    def _prefix(self) -> int:
        """The length of the root, as the paths have it."""
        return len(str(self.root / "x")) - 1

    def _walk(self, patterns: Patterns) -> Iterator[str]:
        """Links wait until all else has been walked, so that a file keeps its own name."""
        taken: dict[str, str] = {}  # each file's real path -> the path that it is listed by
        links = deque([(str(self.root), patterns)])
        while links:
            path, patterns = links.popleft()
            real, before = os.path.realpath(path), len(taken)
            if path != str(self.root) and _loops(path, self.root):
                self.skipped.append(f"{self._name(path)} is a link that leads in a circle.")
                continue
            if Path(path).is_dir():
                repeated = real in self._folders
                results = {
                    str(parent / name)
                    for parent in Path(real).parents[:DEEPEST]
                    for name in left_by_runs(parent)
                }
                found = self._below(path, real, patterns, results, links)
            else:
                repeated, found = real in taken, iter([(real, path)] if () in patterns else [])
            for file, listed in found:
                taken.setdefault(file, listed)
            if repeated and len(taken) == before:
                self.skipped.append(f"{self._name(path)} is a link to text that is read already.")
        return iter(taken.values())

    def _below(
        self, path: str, real: str, patterns: Patterns, results: set[str], links: deque
    ) -> Iterator[tuple[str, str]]:
        """The real and the listed path of each file under a folder. Its links join `links`."""
        walked = self._folders.get(real, frozenset())
        if patterns <= walked:
            return
        try:
            entries = {entry.name: entry for entry in os.scandir(path)}
        except PermissionError:
            if () in patterns:
                raise
            return  # A glob only searches here.
        if NOT_CORPUS in entries and self._folders:
            return
        self._folders[real] = walked | patterns
        if RECORD in entries or WORK in entries:
            results = results | {str(Path(real, name)) for name in left_by_runs(Path(real))}
        listed, inside = str(Path(path, "x"))[:-1], str(Path(real, "x"))[:-1]
        for name, entry in sorted(entries.items()):
            if not (rest := _after(patterns, name)) or inside + name in results:
                continue
            self._matched |= () in rest
            if entry.is_symlink() or _is_junction(entry):
                links.append((listed + name, rest))
            elif entry.is_dir():
                yield from self._below(listed + name, inside + name, rest, results, links)
            elif () in rest:
                yield inside + name, listed + name


def _after(patterns: Patterns, name: str) -> Patterns:
    """What is still to match below an entry. The empty pattern takes all that is not hidden.

    This is `glob`'s matching. `glob` itself follows links in circles, and tests no new name.
    """
    hidden = name.startswith(_HIDDEN)
    if patterns == _EVERYTHING:
        return frozenset() if hidden else patterns
    rest: set[tuple[str, ...]] = set()
    for pattern in patterns:
        if pattern[:1] == ("**",):
            rest |= _after(frozenset({pattern[1:]}), name)
        if pattern[:1] in ((), ("**",)):
            rest |= set() if hidden else {pattern}
        elif fnmatch(name, pattern[0]) and (not hidden or pattern[0].startswith(_HIDDEN)):
            rest.add(pattern[1:])
    return frozenset(rest)


def _loops(link: str, root: Path) -> bool:
    """Whether a link leads to itself, or to a folder that holds it or the whole listing."""
    try:
        Path(link).stat()
    except OSError as error:
        return error.errno == errno.ELOOP
    holders = (os.path.realpath(folder) for folder in (Path(link).parent, root))
    return any(Path(folder).is_relative_to(os.path.realpath(link)) for folder in holders)


def _is_junction(entry: os.DirEntry) -> bool:
    """Windows has this second kind of link. The number is IO_REPARSE_TAG_MOUNT_POINT."""
    return os.name == "nt" and getattr(entry.stat(), "st_reparse_tag", 0) == 0xA0000003


class _Watched(io.FileIO):
    """A file that reports how far it has been read."""

    def __init__(self, path: str, tick: Callable[[float], None], files: int) -> None:
        super().__init__(path)
        self._tick, self._share = tick, 1 / (files * max(os.fstat(self.fileno()).st_size, 1))

    def readinto(self, buffer: Any) -> int:
        count = super().readinto(buffer) or 0
        self._tick(count * self._share)
        return count
