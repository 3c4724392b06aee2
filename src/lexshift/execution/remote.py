"""Handing a job to another process, which shares the cache's file system."""

import ctypes
import io
import os
import pickle
import platform
import tempfile
from concurrent.futures import CancelledError, Executor
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lexshift.errors import LexshiftError
from lexshift.execution.blas import one_thread
from lexshift.execution.job import Job, Tick, awaited
from lexshift.execution.versions import code_version
from lexshift.io.frames import read_frame

_LARGE = 2**16  # bytes


class RemoteRunner:
    """Only a job's outline travels through the executor. Its arrays and text go as files."""

    def __init__(self, executor: Executor, workspace: Path, lease: Path) -> None:
        self._executor, self._workspace, self._lease = executor, workspace, lease
        self._arrays: dict[int, tuple[np.ndarray, str]] = {}  # Many jobs share one.

    def run(self, job: Job, tick: Tick) -> Path:
        frames: list[str] = []

        def as_file(value: Any) -> str | None:
            if isinstance(value, pl.DataFrame):
                with self._new_file(".arrow") as out:
                    value.write_ipc(out)
                frames.append(out.name)
                return out.name
            if not isinstance(value, np.ndarray) or value.nbytes < _LARGE:
                return None
            if id(value) not in self._arrays:
                with self._new_file(".npy") as out:
                    np.save(out, value)
                self._arrays[id(value)] = value, out.name
            return self._arrays[id(value)][1]

        class Packer(pickle.Pickler):
            def persistent_id(self, value: Any) -> str | None:
                return as_file(value)

        Packer(outline := io.BytesIO()).dump(job)
        where = self._workspace, self._lease, code_version()
        future = self._executor.submit(_run, outline.getvalue(), *where)
        try:
            return awaited(future, tick)
        finally:
            future.cancel()
            for name in frames:
                Path(name).unlink(missing_ok=True)

    def _new_file(self, suffix: str) -> Any:
        return tempfile.NamedTemporaryFile(dir=self._lease, suffix=suffix, delete=False)


def check_worker(lease: Path, version: str) -> None:
    if not lease.is_dir():
        raise LexshiftError(
            f"A worker cannot see {lease.parents[1]}. Give --cache a folder that all machines "
            f"share."
        )
    if version != code_version():
        raise LexshiftError(
            "A worker has another version of lexshift, NumPy, Numba or Polars. Start the workers "
            "from the same environment."
        )


class _Unpacker(pickle.Unpickler):
    def persistent_load(self, name: str) -> Any:
        return np.asarray(np.load(name, "c")) if name.endswith(".npy") else read_frame(Path(name))


def _keep_freed_memory() -> None:
    """Dask's nanny has glibc unmap each freed array, which triples the time of NumPy's arithmetic.

    These are the limits that glibc would have reached by itself (see mallopt(3)).
    """
    if "MALLOC_TRIM_THRESHOLD_" in os.environ and platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold, libc = -1, -3, ctypes.CDLL(None)
        libc.mallopt(trim_threshold, 2**26)
        libc.mallopt(mmap_threshold, 2**25)


def _run(outline: bytes, workspace: Path, lease: Path, version: str) -> Path:
    def tick(share: float) -> None:
        if not lease.is_dir():  # The run has ended.
            raise CancelledError

    check_worker(lease, version)
    _keep_freed_memory()
    with one_thread():
        return _Unpacker(io.BytesIO(outline)).load().run(workspace, lease, tick)
