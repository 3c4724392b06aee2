"""Finding or starting the workers that a run was told to use."""

import shutil
import sys
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from lexshift.errors import LexshiftError
from lexshift.execution.batch_options import job_options
from lexshift.execution.remote import check_worker
from lexshift.execution.versions import code_version
from lexshift.settings import BATCH_SYSTEMS, Machine

_JOBS = 4  # that a batch system is asked for; a modest request waits less in the queue
_LOOPBACK = "127.0.0.1:0"


def connect(
    machine: Machine, cores: int, lease: Path, exits: ExitStack, say: Callable[[str], None]
) -> tuple[Executor, Callable[[], int]]:
    """An executor whose workers have been checked, and how many jobs it can take at a time."""
    if isinstance(client := machine.executor, Executor):
        client.submit(check_worker, lease, code_version()).result()
        return client, lambda: machine.workers or _JOBS
    try:
        from distributed import Client
    except ImportError:
        raise LexshiftError(
            "A cluster needs Dask. In lexshift's folder, run: pip install '.[cluster]'"
        ) from None
    if client is None:
        place: Any = machine.cluster
        if place.lower() in BATCH_SYSTEMS:
            place = _batch_cluster(machine, cores, lease, exits)
        try:
            client = exits.enter_context(Client(place, set_as_default=False, timeout=10))
        except (OSError, ValueError, TypeError) as error:
            raise LexshiftError(
                f"Cannot reach a Dask scheduler at {machine.cluster} ({error}). Give its address, "
                f"as in tcp://127.0.0.1:8786, or one of {', '.join(BATCH_SYSTEMS)}."
            ) from None
    elif not isinstance(client, Client):
        raise LexshiftError("executor must be a Dask client or a concurrent.futures executor.")
    if not client.nthreads():
        say("Waiting for a worker to start." + f" Logs are in {lease}" * bool(client.cluster))
        client.wait_for_workers(1)
    client.run(check_worker, lease, code_version())
    asked = machine.workers or _JOBS * ((machine.cluster or "").lower() in BATCH_SYSTEMS)
    return client.get_executor(pure=False), lambda: asked or max(sum(client.nthreads().values()), 1)


def _batch_cluster(machine: Machine, cores: int, lease: Path, exits: ExitStack) -> Any:
    """Workers must reach the scheduler over the network, so it takes only this run's TLS keys."""
    import dask
    import dask_jobqueue

    system = (machine.cluster or "").lower()
    kind = getattr(dask_jobqueue, f"{system.upper()}Cluster")
    if not shutil.which(program := kind.job_cls.submit_command):
        raise LexshiftError(
            f"--cluster {system} needs {program}. Run it on the cluster's login node."
        )
    configured = dask.config.get(f"jobqueue.{system}")
    try:
        options = job_options(system, cores, lease, configured, machine.cluster_option or {})
    except (ValueError, TypeError) as error:
        raise LexshiftError(f"Cannot start workers: {error}. Check --cluster-option.") from None
    # One job at a time. Dask would count the mapped corpus as memory, and restart the worker.
    options["worker_extra_args"] += [
        *("--nthreads", "1", "--memory-limit", "0", "--no-nanny"),
        *("--no-dashboard", "--dashboard-address", _LOOPBACK),
    ]
    options["scheduler_options"] = {"dashboard": False, "dashboard_address": _LOOPBACK} | (
        options.get("scheduler_options") or configured["scheduler-options"]
    )
    exits.enter_context(dask.config.set({"distributed.scheduler.http.routes": []}))
    try:
        cluster = kind(
            **{"security": True, "shared_temp_directory": lease, "python": sys.executable} | options
        )
        exits.enter_context(cluster)
        cluster.scale(jobs=machine.workers or _JOBS)
        cluster.sync(cluster._correct_state)  # Wait for the submission, to hear if it is refused.
    except (ValueError, TypeError, RuntimeError) as error:
        cause = str(error).rpartition("stderr:")[2].strip().partition("\n")[0]
        raise LexshiftError(f"Cannot start workers: {cause} Check --cluster-option.") from None
    cluster.adapt(minimum_jobs=machine.workers or _JOBS, maximum_jobs=machine.workers or _JOBS)
    return cluster
