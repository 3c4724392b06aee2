"""A lock between processes that leaves no file behind, and ends with its process."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock


@contextmanager
def held(path: Path) -> Iterator[None]:
    """Raises `filelock.Timeout` at once if another process or thread holds it."""
    with FileLock(path, timeout=0, thread_local=False):
        try:
            yield
        finally:
            # Whoever opened the file meanwhile sees that it is gone, and makes a new one.
            with suppress(OSError):  # On Windows it goes when the lock does.
                path.unlink()
