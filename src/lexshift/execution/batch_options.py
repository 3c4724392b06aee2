"""What a worker's job asks a batch system for, as dask-jobqueue's keywords."""

import json
import math
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

# Enough for a model of the paper's corpus, and within most sites' short queues.
_DEFAULTS = {"memory": "8GB", "walltime": "04:00:00", "processes": 1}
_UNSET = (None, "00:30:00", "00:30")  # Dask's own time limits
_LISTS = ("job_extra_directives", "job_script_prologue", "job_directives_skip", "worker_extra_args")


def job_options(
    system: str,
    cores: int,
    logs: Path,
    configured: Mapping[str, Any],
    given: list[str] | Mapping[str, Any],
) -> dict[str, Any]:
    """lexshift's defaults, under Dask's `configured` settings for the system, under those given."""
    defaults = _DEFAULTS | {"cores": cores, "log_directory": str(logs)}
    options: dict[str, Any] = {
        name: configured.get(name.replace("_", "-")) for name in (*defaults, *_LISTS)
    }
    options |= {name: value for name, value in defaults.items() if options[name] in _UNSET}
    options |= _parsed(given)
    for name in _LISTS:
        value = options[name] or ()
        options[name] = [value] if isinstance(value, str) else list(value)
    if system == "lsf":
        options["walltime"] = _without_seconds(str(options["walltime"]))
    if system == "sge":
        resources = options.get("resource_spec") or configured.get("resource-spec") or ""
        options["job_extra_directives"] += _grid_engine_requests(options, resources)
    return options


def _without_seconds(time: str) -> str:
    """LSF takes a time limit as hours:minutes."""
    if not (found := re.fullmatch(r"(\d+):(\d+):(\d+)", time)):
        return time
    hours, minutes, seconds = map(int, found.groups())
    return "{:02}:{:02}".format(*divmod(60 * hours + minutes + math.ceil(seconds / 60), 60))


def _grid_engine_requests(options: Mapping[str, Any], resources: str) -> list[str]:
    """Cores and memory, which dask-jobqueue leaves out, unless the user has asked for them.

    Memory is counted for each slot. `h_vmem` would count the mapped corpus, and kill the worker.
    """
    from dask.utils import parse_bytes

    asked, cores = " ".join([resources, *options["job_extra_directives"]]), int(options["cores"])
    requests = []
    if cores > 1 and not re.search(r"(^|\s)-pe\s", asked):
        requests.append(f"-pe smp {cores}")
    if not re.search(r"(mem\w*|h_data|h_rss|virtual_free)=", asked):
        megabytes = math.ceil(parse_bytes(options["memory"]) / cores / 2**20)
        requests.append(f"-l mem_free={megabytes}M")
    return requests


def _parsed(given: list[str] | Mapping[str, Any]) -> dict[str, Any]:
    if isinstance(given, Mapping):
        return dict(given)
    options: dict[str, Any] = {}
    for name, _, value in (option.partition("=") for option in given):
        options[name := name.strip().replace("-", "_")] = value
        with suppress(ValueError):
            options[name] = json.loads(value)
    return options
