"""The job of training one model, and what a set of them will take."""

import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from lexshift.corpus.subcorpus import Subcorpus
from lexshift.embeddings.trainer import train, with_defaults
from lexshift.errors import LexshiftError
from lexshift.execution.job import Job, Tick
from lexshift.execution.limits import held_memory, usable_memory
from lexshift.execution.runner import AT_ONCE, Runner
from lexshift.settings import Training

_FOR_THREADS = 5e6  # words; on less, threads save a second or two and rank words worse
_LONG = 1e12  # in cost: a few minutes of one core
_BESIDES = 1.15  # for aligning, explaining and saving


class Train(Job):
    """Its output opens with `Space.load`."""

    def __init__(self, text: Subcorpus, settings: Training) -> None:
        settings = settings if text.words >= _FOR_THREADS else replace(settings, threads=1)
        self.text, self.settings = text, with_defaults(settings)
        dim, window, epochs = self.settings.dim, self.settings.window, self.settings.epochs
        assert dim and window and epochs
        self.cost, self.cores = text.words * epochs * dim * (window + 10), settings.threads
        self.disk = 8 * dim * int(np.sum(text.counts >= settings.min_count))
        self.memory = int(1.4 * self.disk) + 16 * len(text.counts)

    def inputs(self) -> object:
        return self.text.key, self.settings

    def write(self, folder: Path, tick: Tick) -> None:
        train(self.text, self.settings, tick).save(folder)


def train_all(runner: Runner, jobs: Sequence[Train], later: float = 0) -> Iterator[Path]:
    """Refuse what cannot fit, say what a long run will take, and run the jobs.

    `later` is the cost of the run's other jobs.
    """
    left = [job for job in jobs if not (runner.workspace / job.key).exists()]
    if left:
        slots, largest = min(runner.slots(left), len(left)), max(left, key=lambda job: job.disk)
        # Aligning a pair takes more memory than training one model.
        memory = held_memory() + max(4 * largest.disk, slots * largest.memory * (not runner.remote))
        disk = sum(job.disk for job in left)
        _check_room(
            runner, memory, disk if len(jobs) <= AT_ONCE else (2 * slots + 2) * largest.disk
        )
        if (cost := sum(job.cost for job in left)) > _LONG and not runner.machine.quiet:
            seconds = (max(cost / slots, *(job.cost for job in left)) + later / slots) * _BESIDES
            seconds *= _pace(largest)
            done = f" ({len(jobs) - len(left)} more are in the cache)" * (len(left) < len(jobs))
            runner.say(
                f"{len(left)} models to train{done}. Estimate: {_duration(seconds)}, "
                f"{memory / 1e9:.1f} GB of memory, {disk / 1e9:.1f} GB of models on disk."
            )
    return runner.run("Training", jobs)


def _check_room(runner: Runner, memory: int, disk: int) -> None:
    if memory > (limit := usable_memory()):
        raise LexshiftError(
            f"This run needs about {memory / 1e9:.1f} GB of memory, and may use {limit / 1e9:.1f}. "
            "Raise --min-count, or lower --dim or --workers."
        )
    if disk > (free := shutil.disk_usage(runner.workspace).free):
        raise LexshiftError(
            f"The models need {disk / 1e6:,.0f} MB in {runner.workspace}, which has "
            f"{free / 1e6:,.0f} free. Free space, give --cache another folder, or raise "
            f"--min-count."
        )


def _pace(job: Train) -> float:
    """Seconds for a unit of cost on this machine, from the start of a real job."""
    ticks: list[tuple[float, float]] = []

    def tick(share: float) -> None:
        ticks.append((time.perf_counter(), share))
        if len(ticks) > 2 and ticks[-1][0] - ticks[0][0] > 2:
            raise InterruptedError

    with suppress(InterruptedError):
        train(job.text, job.settings, tick)
    times, shares = np.array(ticks[len(ticks) // 2 :]).T  # The first chunks also fault pages in.
    return np.ptp(times) / max(shares[1:].sum(), 1e-12) / job.cost


def _duration(seconds: float) -> str:
    return f"{max(seconds / 60, 1):.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} hours"
