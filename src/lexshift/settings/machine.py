"""Where the work is done."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypedDict

from lexshift.errors import LexshiftError
from lexshift.settings.fields import Settings, setting

BATCH_SYSTEMS = ("slurm", "pbs", "sge", "lsf")


@dataclass(frozen=True)
class Machine(Settings):
    """Using the machine"""

    workers: int | None = setting(
        None, "Cores to use, or jobs to ask a cluster for. Default: all; 4.", within=(1, 4096)
    )
    quiet: bool = setting(False, "Show no progress.")
    cache: str | os.PathLike | None = setting(
        None, "Folder for finished work. Default: $LEXSHIFT_CACHE, or the user's cache."
    )
    cache_size: float = setting(20.0, "Gigabytes that the cache keeps.", within=(0.0, 1e6))
    no_cache: bool = setting(False, "Reuse nothing, and leave nothing in the cache.")
    cluster: str | None = setting(None, "A Dask scheduler's address, or slurm, pbs, sge or lsf.")
    cluster_option: list[str] | Mapping[str, Any] | None = setting(
        None, "A dask-jobqueue setting, as in queue=short or memory=16GB. Repeatable."
    )
    executor: Any = setting(None, "In Python, a Dask client or any executor to run the jobs.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.cluster and self.executor:
            raise LexshiftError("cluster and executor both say where to run. Give only one.")
        if self.cluster_option and (self.cluster or "").lower() not in BATCH_SYSTEMS:
            raise LexshiftError("--cluster-option is for --cluster slurm, pbs, sge or lsf.")


class MachineKeywords(TypedDict, total=False):
    workers: int | None
    quiet: bool
    cache: str | os.PathLike | None
    cache_size: float
    no_cache: bool
    cluster: str | None
    cluster_option: list[str] | Mapping[str, Any] | None
    executor: Any
