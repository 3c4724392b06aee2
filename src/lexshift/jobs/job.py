"""A job: a description of work whose output is a folder, named after all that went into it."""

import hashlib
import shutil
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

Tick = Callable[[float], None]  # hears each share of a job that is done, and raises to stop it


class Job(ABC):
    cost: float = 1  # its size among the jobs that it runs with
    cores: int = 1

    @abstractmethod
    def inputs(self) -> object:
        """Everything that decides the output, as a value with a faithful `repr`."""

    @abstractmethod
    def write(self, folder: Path, tick: Tick) -> None:
        """Do the work, into an empty folder."""

    @cached_property
    def key(self) -> str:
        digest = hashlib.sha256(repr(self.inputs()).encode()).hexdigest()
        return f"{type(self).__name__.lower()}-{digest[:32]}"

    def run(self, workspace: Path, tick: Tick) -> Path:
        """The folder of the output, which appears whole or not at all."""
        output = workspace / self.key
        if not output.exists():
            draft = Path(tempfile.mkdtemp(prefix="draft-", dir=workspace))
            try:
                self.write(draft, tick)
                draft.rename(output)
            except OSError:
                if not output.exists():  # Otherwise an identical job finished first.
                    raise
            finally:
                shutil.rmtree(draft, ignore_errors=True)
        return output
