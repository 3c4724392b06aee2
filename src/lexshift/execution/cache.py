"""The folder of finished jobs, which runs share, and which is kept to a size.

Each run holds a lease: a locked folder with its drafts and the names of the outputs that it uses.
No other run removes those. The lock goes when the process does, however it ends.
"""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import platformdirs
from filelock import FileLock, Timeout

FOLDER = "lexshift-cache"  # Inside a folder that a user names, nothing else is touched.


class Entry(NamedTuple):
    used: float
    size: int
    path: Path


def cache_folder(chosen: str | os.PathLike | None) -> Path:
    if chosen := chosen or os.environ.get("LEXSHIFT_CACHE"):
        return Path(chosen).expanduser().absolute() / FOLDER
    return platformdirs.user_cache_path("lexshift") / FOLDER


class Cache:
    def __init__(self, folder: Path) -> None:
        self.folder, self._leases = folder, folder / ".leases"
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # It holds the corpus's text.
        self._leases.mkdir(exist_ok=True)
        self._lock = FileLock(folder / ".lock")

    @contextmanager
    def lease(self) -> Iterator[Path]:
        with self._lock:
            self._live()
            lease = Path(tempfile.mkdtemp(dir=self._leases))
            (held := FileLock(lease / ".lock", thread_local=False)).acquire()
        try:
            yield lease
        finally:
            with self._lock:
                held.release()
                shutil.rmtree(lease, ignore_errors=True)

    def pin(self, lease: Path, key: str) -> None:
        """Keep an output for as long as the lease, and count it as just used."""
        with self._lock:
            (lease / key).touch()
        with suppress(FileNotFoundError):
            os.utime(self.folder / key)

    def entries(self) -> list[Entry]:
        """The outputs, least recently used first."""
        found = []
        for path in self.folder.glob("[!.]*"):
            with suppress(OSError):  # Another run may be replacing it.
                found.append(Entry(path.stat().st_mtime, size_of(path), path))
        return sorted(found)

    def trim(self, limit: float) -> None:
        """Remove the oldest outputs beyond `limit` bytes, or beyond half of the room on disk."""
        with self._lock:
            pinned = {path.name for lease in self._live() for path in lease.iterdir()}
            entries = self.entries()
            total = sum(entry.size for entry in entries)
            limit = min(limit, (shutil.disk_usage(self.folder).free + total) / 2)
            for entry in entries:
                if total > limit and entry.path.name not in pinned:
                    # Windows removes no mapped file, so an output goes whole or stays whole.
                    with suppress(OSError):
                        shutil.rmtree(entry.path.rename(self._leases / entry.path.name), True)
                        total -= entry.size

    def abandoned(self) -> list[Path]:
        """The leases of runs that have died, with their drafts."""
        found = []
        with self._lock:
            for lease in self._leases.iterdir():
                with suppress(Timeout), FileLock(lease / ".lock", timeout=0):
                    found.append(lease)
        return found

    def _live(self) -> list[Path]:
        """The leases of runs that are going on. The others are removed."""
        for lease in self.abandoned():
            shutil.rmtree(lease, ignore_errors=True)
        return list(self._leases.iterdir())


def size_of(folder: Path) -> int:
    entries = list(os.scandir(folder))
    return sum(size_of(Path(e)) if e.is_dir() else e.stat().st_size for e in entries)
