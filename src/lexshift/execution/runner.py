"""Running jobs, on threads or on an executor. Reuse, progress and stopping all happen here."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Self, TypeVar

from lexshift.errors import WorkFailed
from lexshift.execution.blas import one_thread
from lexshift.execution.cache import Cache, cache_folder, size_of
from lexshift.execution.cluster import connect
from lexshift.execution.job import Job, Tick, awaited
from lexshift.execution.limits import held_memory, usable_cores, usable_memory
from lexshift.execution.progress import announce, progress_bar
from lexshift.execution.remote import RemoteRunner
from lexshift.execution.scratch import remove_abandoned, scratch_folder
from lexshift.settings import Machine

AT_ONCE = 32  # jobs; so few are all submitted at the start, the longest first
T = TypeVar("T")


class Runner:
    """Use in a `with` block. Leaving it stops the jobs. `cores` is the most that a job takes."""

    def __init__(self, machine: Machine, cores: int = 1) -> None:
        self.machine, self._cores = machine, cores
        self.workers = machine.workers or usable_cores()
        self.remote = bool(machine.cluster or machine.executor)
        self._stopped, self._freed = threading.Event(), 0

    def __enter__(self) -> Self:
        with ExitStack() as exits:
            self._open_cache(exits)
            exits.enter_context(one_thread())
            if self.remote:
                self._executor, self._remote_slots = connect(
                    self.machine, self._cores, self._lease, exits, self.say
                )
                self._remote = RemoteRunner(self._executor, self.workspace, self._lease)
            self._exits = exits.pop_all()
        return self

    def __exit__(self, failure: type | None, *error: object) -> None:
        self._stopped.set()
        self._exits.close()
        if not failure and self.workspace.exists():  # An unfinished run keeps all, to resume.
            self._trim()

    def _open_cache(self, exits: ExitStack) -> None:
        machine, folder = self.machine, cache_folder(self.machine.cache)
        with suppress(OSError):
            remove_abandoned(folder)
        for temporary in (machine.no_cache, True):
            try:
                if temporary:
                    home = Cache(folder).folder if machine.cache or self.remote else None
                    folder = exits.enter_context(scratch_folder(home))
                self._cache, self.workspace = Cache(folder), folder
                self._lease = exits.enter_context(self._cache.lease())
                return
            except OSError as error:
                if temporary or machine.cache or self.remote:
                    raise self._unwritable(folder, error) from None

    def say(self, text: str) -> None:
        if not self.machine.quiet:
            announce(text)

    @contextmanager
    def stage(self, title: str) -> Iterator[Tick]:
        """A progress bar. Its tick raises once the run has stopped."""
        with ExitStack() as bar:
            self._exits.callback(bar.close)
            advance = bar.enter_context(progress_bar(title, self.machine.quiet))

            def tick(share: float) -> None:
                if self._stopped.is_set():
                    raise CancelledError
                advance(share)

            yield tick

    def slots(self, jobs: Sequence[Job]) -> int:
        """How many of these jobs run at once, given the cores and the memory."""
        if self.remote:
            return self._remote_slots()
        if not jobs:
            return self.workers
        slots = self.workers // max(job.cores for job in jobs)
        if (largest := max(job.memory for job in jobs)) and not self.machine.workers:
            slots = min(slots, int(0.8 * usable_memory() - held_memory()) // largest)
        return max(slots, 1)

    def run(self, title: str, jobs: Sequence[Job]) -> Iterator[Path]:
        """Run jobs under one progress bar, and yield their outputs in order."""
        with self.stage(title) as tick:
            total, slots = sum(job.cost for job in jobs), self.slots(jobs)
            if len(jobs) > AT_ONCE:
                yield from self.stream(jobs, lambda cost: tick(cost / total), slots)
                return
            with self._submitting(lambda cost: tick(cost / total), slots) as submit:
                futures = {id(job): submit(job) for job in sorted(jobs, key=lambda job: -job.cost)}
                yield from (awaited(futures[id(job)]) for job in jobs)

    def stream(self, jobs: Iterable[Job], tick: Tick, slots: int) -> Iterator[Path]:
        """Run jobs as they come, a few ahead of the caller. `tick` hears the cost that is done."""
        waiting: deque[Future[Path]] = deque()
        with self._submitting(tick, slots) as submit:
            for job in jobs:
                waiting.append(submit(job))
                if len(waiting) > 2 * slots:
                    yield awaited(waiting.popleft())
            while waiting:
                yield awaited(waiting.popleft())

    def ask(self, question: Callable[[], T]) -> T:
        """What a function returns where the jobs run, such as the kind of GPU there."""
        if not self.remote:
            return question()
        with self._failures():
            return awaited(self._executor.submit(question))

    def discard(self, output: Path) -> None:
        """This run needs an output no longer, so it may go if the cache is full."""
        self._freed += size_of(output)
        (self._lease / output.name).unlink(missing_ok=True)
        if self._freed > 0.05e9 * self.machine.cache_size or self.machine.no_cache:
            self._trim()

    def _trim(self) -> None:
        with suppress(OSError):
            self._cache.trim(0 if self.machine.no_cache else 1e9 * self.machine.cache_size)
        self._freed = 0

    @contextmanager
    def _submitting(self, tick: Tick, slots: int) -> Iterator[Callable[[Job], Future[Path]]]:
        # Remote jobs wait their turn here too. A scheduler would deal them out blind to their size.
        pool = ThreadPoolExecutor(slots)

        def submit(job: Job) -> Future[Path]:
            with self._failures():
                self._cache.pin(self._lease, job.key)
            return pool.submit(self._run, job, tick)

        try:
            yield submit
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _run(self, job: Job, tick: Tick) -> Path:
        done = 0.0

        def advance(share: float) -> None:
            nonlocal done
            done += share
            tick(share * job.cost)

        run = self._remote.run if self.remote else self._run_here
        with self._failures():
            output = run(job, advance)
        advance(max(1 - done, 0))
        return output

    def _run_here(self, job: Job, tick: Tick) -> Path:
        return job.run(self.workspace, self._lease, tick)

    @contextmanager
    def _failures(self) -> Iterator[None]:
        """Explain a failure of the cache or the workers. It must not wrap a user's own code."""
        try:
            yield
        except Exception as error:
            if isinstance(error, BrokenExecutor) or type(error).__module__.startswith(
                "distributed"
            ):
                raise WorkFailed(
                    f"The workers failed ({type(error).__name__}). Give them more memory or time. "
                    "The same command goes on from the jobs that finished."
                ) from None
            if isinstance(error, OSError):
                raise self._unwritable(self.workspace, error) from None
            raise

    @staticmethod
    def _unwritable(folder: Path, error: OSError) -> WorkFailed:
        return WorkFailed(
            f"Cannot write to the cache, {folder}: {error.strerror or error}. Free space, or give "
            "--cache another folder. The same command goes on from the jobs that finished."
        )
