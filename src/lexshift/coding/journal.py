"""A person's senses and coding, in RUN/coding/journal.jsonl.

Each action adds one line, and nothing is ever rewritten, not even by an undo. So a kill can cost
only the line being written, which was not yet reported as saved.
"""

import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock

from lexshift.coding.work import Action, Work
from lexshift.errors import LexshiftError
from lexshift.io.listing import NOT_CORPUS

_PATIENCE = 20  # seconds to wait for another writer, which needs milliseconds


def stamped(word: str, action: Action) -> Action:
    time = datetime.now(UTC).isoformat(timespec="seconds")
    return {"id": secrets.token_hex(6), "time": time, "word": word} | action


class Journal:
    def __init__(self, path: str | os.PathLike) -> None:
        self.path = Path(path).expanduser().absolute()

    @classmethod
    def of_run(cls, folder: str | os.PathLike) -> "Journal":
        return cls(Path(folder, "coding", "journal.jsonl"))

    def works(self) -> dict[str, Work]:
        """By word."""
        actions, damaged = [], 0
        for line in self._lines():
            try:
                Work().apply(action := json.loads(line))
                actions.append((str(action["word"]), str(action["id"]), action))
            except (ValueError, LookupError, TypeError, AttributeError):
                damaged += 1
        undone, works = {str(action.get("undo")) for *_, action in actions}, dict[str, Work]()
        for word, id, action in actions:
            work = works.setdefault(word, Work(damaged=damaged))
            if id not in undone and "undo" not in action:
                work.apply(action)
        return works

    def work(self, word: str) -> Work:
        return self.works().get(word, Work())

    def add(self, action: Action) -> None:
        """Returns once the `stamped` action is on the disk."""
        self._append([json.dumps(action, ensure_ascii=False).encode()])

    def take_from(self, other: "Journal") -> None:
        """Add the lines that only the other has."""
        if theirs := other._lines():
            with self.held():
                ours = set(self._lines())
                self._append([line for line in theirs if line not in ours])

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keeps other tabs and programs from writing. A thread may nest this."""
        try:
            self.path.parent.mkdir(exist_ok=True)
            (self.path.parent / NOT_CORPUS).touch()
            with FileLock(self.path.with_name(".lock"), _PATIENCE, is_singleton=True):
                yield
        except OSError as error:
            raise LexshiftError(
                f"Not saved: cannot write to {self.path} ({error.strerror or 'it is in use'}). "
                "Free space, or copy the run to a folder of your own."
            ) from None

    def _append(self, lines: list[bytes]) -> None:
        with self.held(), self.path.open("a+b") as file:
            file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
            torn = file.read(1) not in (b"", b"\n")
            file.write(b"\n" * torn + b"".join(line + b"\n" for line in lines))
            file.flush()
            os.fsync(file.fileno())

    def _lines(self) -> list[bytes]:
        with suppress(FileNotFoundError):
            return list(filter(None, map(bytes.strip, self.path.read_bytes().split(b"\n"))))
        return []
