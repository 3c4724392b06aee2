"""The cores and the memory that this process may really use."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

OWN_GROUPS, GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    quotas = (*_limits("", "cpu.max"), *_limits("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us"))
    return min([cores or 1, *(math.ceil(quota / period) for quota, period in quotas)])


def usable_memory() -> int:
    limits = (*_limits("", "memory.max"), *_limits("memory", "memory.limit_in_bytes"))
    return min([psutil.virtual_memory().total, *(limit for (limit,) in limits)])


def held_memory() -> int:
    """What the process holds now, apart from mapped files."""
    used = psutil.Process().memory_info()
    return used.rss - getattr(used, "shared", 0)


def _limits(controller: str, *files: str) -> Iterator[list[int]]:
    """The numbers in these files of the process's control group, and of each group above it.

    Slurm and containers set their limits there. Version 2 has no controller's name.
    """
    for line in OWN_GROUPS.read_text().splitlines() if OWN_GROUPS.exists() else ():
        _, controllers, own = line.split(":", 2)
        path = Path(own.lstrip("/"))
        for group in (path, *path.parents) if controller in controllers.split(",") else ():
            with suppress(OSError, ValueError):  # No limit reads `max` or -1, or has no file.
                texts = ((GROUPS / controller / group / file).read_text() for file in files)
                if min(numbers := [int(part) for text in texts for part in text.split()]) > 0:
                    yield numbers
