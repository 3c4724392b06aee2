"""A job: a description of work whose output is a folder, named after all that went into it."""

import hashlib
import json
import tempfile
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import llvmlite.binding

from lexshift.execution.versions import code_version

Tick = Callable[[float], None]  # hears each share of a job that is done, and raises to stop it
T = TypeVar("T")
_CHECKS = "checks.json"


class Job(ABC):
    cost: float = 1  # its size among the jobs that it runs with
    cores: int = 1
    memory: int = 0  # bytes at its peak, roughly

    @abstractmethod
    def inputs(self) -> object:
        """Everything that decides the output, as a value with a faithful `repr`."""

    @abstractmethod
    def write(self, folder: Path, tick: Tick) -> None:
        """Do the work, into an empty folder."""

    @cached_property
    def key(self) -> str:
        made_by = code_version(type(self).__module__), llvmlite.binding.get_host_cpu_name()
        digest = hashlib.sha256(repr((self.inputs(), made_by)).encode()).hexdigest()
        return f"{type(self).__name__.lower()}-{digest[:32]}"

    def run(self, workspace: Path, drafts: Path, tick: Tick) -> Path:
        """The folder of the output, which appears whole or not at all. A damaged one is redone."""
        output = workspace / self.key
        damaged = output.exists()
        if damaged and _intact(output, tick):
            return output
        with tempfile.TemporaryDirectory(dir=drafts, ignore_cleanup_errors=True) as scratch:
            (draft := Path(scratch, "new")).mkdir()
            self.write(draft, tick)
            (draft / _CHECKS).write_text(json.dumps(_checksums(draft, tick)))
            if damaged and not _intact(output, tick):
                with suppress(FileNotFoundError):
                    output.rename(Path(scratch, "damaged"))
            try:
                draft.rename(output)
            except OSError:
                if not output.exists():  # Otherwise an identical job finished first.
                    raise
        return output


def awaited(future: Future[T], tick: Tick = lambda share: None) -> T:
    """An endless wait is deaf to Ctrl-C on Windows, and anywhere once Polars handles the signal."""
    while not future.done():
        wait([future], timeout=0.1)
        tick(0)
    return future.result()


def _checksums(folder: Path, tick: Tick) -> dict[str, int]:
    sums = {path.name: 0 for path in folder.iterdir() if path.name != _CHECKS}
    for name in sums:
        with (folder / name).open("rb") as stream:
            while block := stream.read(2**22):
                sums[name] = zlib.crc32(block, sums[name])
                tick(0)
    return sums


def _intact(output: Path, tick: Tick) -> bool:
    try:
        return json.loads((output / _CHECKS).read_bytes()) == _checksums(output, tick)
    except (OSError, ValueError):
        return False
