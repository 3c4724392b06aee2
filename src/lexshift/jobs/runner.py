"""Running jobs on threads, in a workspace that lasts as long as the run."""

import os
import shutil
import tempfile
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Self

from threadpoolctl import threadpool_limits

from lexshift.jobs.job import Job, Tick
from lexshift.jobs.progress import progress_bar
from lexshift.settings import Machine


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _result(future: Future[Path]) -> Path:
    # An endless wait is deaf to Ctrl-C on Windows, and anywhere once Polars handles the signal.
    while not future.done():
        wait([future], timeout=0.1)
    return future.result()


class Runner:
    """Use in a `with` block. Leaving it stops the jobs and deletes their outputs."""

    def __init__(self, machine: Machine) -> None:
        self.workers, self._quiet = machine.workers or usable_cores(), machine.quiet
        self._stopped = threading.Event()

    def __enter__(self) -> Self:
        self._exits = ExitStack()
        self.workspace = Path(tempfile.mkdtemp(prefix="lexshift-"))
        self._exits.callback(shutil.rmtree, self.workspace, ignore_errors=True)
        # The last bits of a matrix product depend on how many threads share it.
        self._exits.enter_context(threadpool_limits(1, user_api="blas"))
        return self

    def __exit__(self, *error: object) -> None:
        self._stopped.set()
        self._exits.close()

    @contextmanager
    def stage(self, title: str) -> Iterator[Tick]:
        """A progress bar. Its tick raises once the run has stopped."""
        with ExitStack() as bar:
            self._exits.callback(bar.close)
            advance = bar.enter_context(progress_bar(title, self._quiet))

            def tick(share: float) -> None:
                if self._stopped.is_set():
                    raise CancelledError
                advance(share)

            yield tick

    def run(self, title: str, jobs: Sequence[Job]) -> Iterator[Path]:
        """Run jobs under one progress bar, and yield their outputs in order."""
        with self.stage(title) as tick:
            total = sum(job.cost for job in jobs)
            cores = max((job.cores for job in jobs), default=1)
            yield from self.stream(jobs, lambda cost: tick(cost / total), cores)

    def stream(self, jobs: Iterable[Job], tick: Tick, cores: int = 1) -> Iterator[Path]:
        """Run jobs as they come, a few ahead of the caller. `tick` hears the cost that is done."""
        threads = max(self.workers // cores, 1)
        pool = ThreadPoolExecutor(threads)
        waiting: deque[Future[Path]] = deque()
        try:
            for job in jobs:
                waiting.append(pool.submit(self._run, job, tick))
                if len(waiting) > 2 * threads:
                    yield _result(waiting.popleft())
            while waiting:
                yield _result(waiting.popleft())
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def discard(self, output: Path) -> None:
        """Free the disk of an output that is no longer needed."""
        shutil.rmtree(output, ignore_errors=True)

    def _run(self, job: Job, tick: Tick) -> Path:
        done = 0.0

        def advance(share: float) -> None:
            nonlocal done
            done += share
            tick(share * job.cost)

        output = job.run(self.workspace, advance)
        advance(max(1 - done, 0))
        return output
