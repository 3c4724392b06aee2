"""The folder of a run that keeps no cache. It holds the corpus's text, so it must not outlive it.

The run removes it. If the run is killed, a small process that waits for that does. If both are,
as when the power fails, the next run or `lexshift cache --clear` does.
"""

import atexit
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

_PREFIX, _OWNER = ".lexshift-scratch-", ".owner"
# It gets a byte when the run ends, and the end of its input when the run's process does. Windows
# may take a moment more to free the files.
_WATCHER = """
import os, shutil, sys, time
for event in ("the run has ended", "its process has"):
    sys.stdin.buffer.read(1)
    for attempt in range(50):
        shutil.rmtree(sys.argv[1], ignore_errors=True)
        if not os.path.exists(sys.argv[1]):
            sys.exit()
        time.sleep(0.1)
"""


@contextmanager
def scratch_folder(home: Path | None) -> Iterator[Path]:
    """A folder that only the user can read, in `home` or else among the temporary files."""
    folder = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=home))
    watcher = _watch(folder)
    try:
        with FileLock(folder / _OWNER, thread_local=False):
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        if (
            watcher and watcher.stdin and folder.exists()
        ):  # Windows removes no file that is still mapped.
            with suppress(OSError):
                os.write(watcher.stdin.fileno(), b".")
            atexit.register(lambda: watcher)  # Its input must stay open until the process ends.
        elif watcher:
            watcher.communicate(b".")


def abandoned(cache: Path) -> list[Path]:
    """The user's scratch folders, here or among the temporary files, whose runs have died."""
    found = []
    for home in (cache, Path(tempfile.gettempdir())):
        for folder in home.glob(_PREFIX + "*"):
            with suppress(OSError):  # The lock's Timeout is one.
                ours = not hasattr(os, "getuid") or folder.lstat().st_uid == os.getuid()
                # One that is still empty may be about to be locked.
                if ours and any(path.name != _OWNER for path in folder.iterdir()):
                    with FileLock(folder / _OWNER, timeout=0):
                        found.append(folder)
    return found


def remove_abandoned(cache: Path) -> None:
    for folder in abandoned(cache):
        shutil.rmtree(folder, ignore_errors=True)


def _watch(folder: Path) -> subprocess.Popen | None:
    """The watcher has a session of its own, so that Ctrl-C or a closed terminal spares it."""
    with suppress(OSError):
        return subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _WATCHER, folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    return None
