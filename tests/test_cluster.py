import os
import platform
import shutil
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from multiprocessing import get_context

import dask_jobqueue
import pytest
from dask import config
from distributed import Client
from language import CHANGED

import lexshift
from lexshift.corpus import reuse
from lexshift.corpus.respelling import job as respelling_job
from lexshift.execution import cluster
from lexshift.execution.batch_options import job_options
from lexshift.execution.job import Job
from lexshift.execution.remote import check_worker
from lexshift.execution.versions import code_version
from lexshift.settings import Machine

SETTINGS = {"dim": 32, "epochs": 40, "quiet": True, "no_cache": True}
HIDDEN = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture(scope="module")
def local(periods, tmp_path_factory):
    lexshift.compare(*periods, **SETTINGS).save(folder := tmp_path_factory.mktemp("local"))
    return folder


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    """A scheduler and two worker processes on loopback."""
    file = tmp_path_factory.mktemp("dask") / "scheduler.json"
    roles = [["scheduler", "--port", "0"], *[["worker", "--nthreads", "1", "--no-nanny"]] * 2]
    line = ["--scheduler-file", file, *HIDDEN]
    processes = [
        subprocess.Popen(
            [sys.executable, "-m", "dask", *role, *line], stderr=subprocess.DEVNULL, cwd=file.parent
        )
        for role in roles
    ]
    try:
        with Client(scheduler_file=file, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
            yield client, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.mark.dask
def test_a_dask_client_gives_the_local_result(periods, local, dask):
    result = lexshift.compare(*periods, executor=dask[0], **SETTINGS)
    assert result.table.equals(lexshift.load(local).table)


@pytest.mark.dask
def test_no_stage_that_scans_the_text_is_left_to_the_main_process(periods, dask, monkeypatch):
    def here(*arguments):
        raise AssertionError("in the main process")

    monkeypatch.setattr(Job, "run", here)
    monkeypatch.setattr(reuse, "find_sources", here)
    monkeypatch.setattr(respelling_job, "learn_respelling", here)
    quick = SETTINGS | {"epochs": 2, "effort": "low"}
    result = lexshift.compare(*periods, executor=dask[0], robustness=True, **quick)
    assert result.table["robust"].sum() == len(CHANGED)


@pytest.mark.dask
def test_a_worker_is_killed_midway(periods, local, dask, tmp_path):
    client, workers = dask
    line = [
        "compare",
        *periods,
        "-o",
        tmp_path,
        "--dim",
        "32",
        "--epochs",
        "40",
        "--cache",
        tmp_path,
    ]
    run = subprocess.Popen(
        [sys.executable, "-m", "lexshift", *line, "--cluster", client.scheduler.address]
    )
    while not (list(tmp_path.glob("*/train-*")) and all(client.processing().values())):
        assert run.poll() is None
        time.sleep(0.01)
    workers[0].kill()
    assert run.wait(timeout=120) == 0
    assert (tmp_path / "changes.csv").read_bytes() == (local / "changes.csv").read_bytes()


def test_any_executor_will_do(periods, local):
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        result = lexshift.compare(*periods, executor=pool, **SETTINGS)
    assert result.table.equals(lexshift.load(local).table)


def test_workers_are_checked(tmp_path):
    with pytest.raises(lexshift.LexshiftError, match="all machines share"):
        check_worker(tmp_path / "elsewhere", code_version())
    with pytest.raises(lexshift.LexshiftError, match="another version"):
        check_worker(tmp_path, "older")


@pytest.mark.dask
def test_bad_clusters(periods, monkeypatch):
    with pytest.raises(lexshift.LexshiftError, match="Cannot reach"):
        lexshift.compare(*periods, cluster="slrum")
    monkeypatch.setattr(shutil, "which", lambda program: None)
    with pytest.raises(lexshift.LexshiftError, match="needs qsub"):
        lexshift.compare(*periods, cluster="pbs")


@pytest.mark.skipif(os.name == "nt", reason="batch systems take POSIX scripts")
@pytest.mark.parametrize(
    ("system", "submit", "cancel"),
    [
        ("slurm", "sbatch", "scancel"),
        ("pbs", "qsub", "qdel"),
        ("sge", "qsub", "qdel"),
        ("lsf", "bsub", "bkill"),
    ],
)
def test_batch_workers_are_closed_to_others(system, submit, cancel, tmp_path, monkeypatch):
    for program in (submit, cancel, "lsid"):
        (tmp_path / program).write_text("#!/bin/sh\necho 101.0\n")
        (tmp_path / program).chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    options = ["queue=short", 'scheduler_options={"host": "127.0.0.1"}']
    with ExitStack() as exits:
        started = cluster._batch_cluster(
            Machine(cluster=system, cluster_option=options), 1, tmp_path, exits
        )
        script, scheduler = started.job_script(), started.scheduler
        assert scheduler.address.startswith("tls://") and scheduler.security.require_encryption
        assert {s.getsockname()[0] for s in scheduler.http_server._sockets.values()} == {
            "127.0.0.1"
        }
        assert "short" in script and f"--tls-key {tmp_path}" in script


@pytest.mark.parametrize(
    ("system", "given", "wanted", "unwanted"),
    [
        ("LSF", [], ["#BSUB -W 04:00", "#BSUB -n 4", "#BSUB -M 8000"], []),
        ("LSF", ["walltime=01:59:30"], ["#BSUB -W 02:00"], []),
        ("LSF", ["walltime=90"], ["#BSUB -W 90"], []),
        ("SGE", [], ["#$ -pe smp 4", "#$ -l mem_free=1908M", "#$ -l h_rt=04:00:00"], []),
        ("SGE", ["cores=1", "memory=2GiB"], ["#$ -l mem_free=2048M"], ["-pe"]),
        ("SGE", ["resource_spec=gpu=1"], ["#$ -l gpu=1", "#$ -l mem_free=1908M"], []),
        (
            "SGE",
            ["resource_spec=h_vmem=9G", "job_extra_directives=-pe shared 4"],
            ["#$ -l h_vmem=9G", "#$ -pe shared 4"],
            ["smp", "mem_free"],
        ),
        ("PBS", [], ["#PBS -l select=1:ncpus=4:mem=7630MB", "#PBS -l walltime=04:00:00"], []),
        (
            "SLURM",
            ["job_extra_directives=--gres=gpu:1"],
            ["#SBATCH --cpus-per-task=4", "#SBATCH --mem=8G", "#SBATCH --gres=gpu:1"],
            [],
        ),
    ],
)
def test_a_batch_job_asks_for_time_cores_and_memory(system, given, wanted, unwanted, tmp_path):
    kind = getattr(dask_jobqueue, f"{system}Cluster").job_cls
    configured = config.get(f"jobqueue.{system.lower()}")
    options = job_options(system.lower(), 4, tmp_path, configured, given)
    options |= {"lsf_units": "mb"} if system == "LSF" else {}
    header = kind("tcp://127.0.0.1:1", name="worker", **options).job_header
    assert set(wanted) <= set(header.splitlines())
    assert not any(text in header.replace(str(tmp_path), "") for text in unwanted)


def test_workers_that_die_are_reported(periods):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        submit = pool.submit
        pool.submit = lambda work, *given: (
            submit(work, *given) if work is check_worker else submit(os._exit, 1)
        )
        with pytest.raises(lexshift.LexshiftError, match="more memory or time"):
            lexshift.compare(*periods, executor=pool, **SETTINGS)


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc reads the variable")
def test_a_nannys_worker_reuses_freed_memory():
    script = """
import resource, numpy
from lexshift.execution.job import Job
from lexshift.execution.remote import _keep_freed_memory
for _ in range(2):
    before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
    for _ in range(100):
        numpy.ones(2**17)
    print(resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before)
    _keep_freed_memory()
"""
    nanny = os.environ | {"MALLOC_TRIM_THRESHOLD_": "65536"}
    before, after = subprocess.check_output([sys.executable, "-c", script], env=nanny).split()
    assert int(after) < int(before) / 10
