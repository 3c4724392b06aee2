"""What a run takes from the machine, it gives back, however it ends."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import psutil
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import lexshift
from lexshift.execution.runner import Runner
from lexshift.settings import Machine

HOLDS_TEXT = """
import sys, time
from pathlib import Path
from lexshift.execution.scratch import scratch_folder
with scratch_folder(Path(sys.argv[1])) as folder:
    (folder / "text").write_bytes(bytes(3_000_000))
    print(flush=True)
    time.sleep(60)
"""


def holding_text(home):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    process = subprocess.Popen([sys.executable, "-c", HOLDS_TEXT, home], **pipes)
    process.stdout.readline()
    assert list(home.glob("*/text"))
    return process


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGKILL"])
def test_a_killed_process_leaves_no_text(tmp_path, name):
    if not hasattr(signal, name):
        pytest.skip(f"this system has no {name}")
    process = holding_text(tmp_path)
    process.send_signal(getattr(signal, name))
    process.communicate(timeout=30)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("remedy", ["clear", "next run"])
def test_text_left_when_every_process_dies_is_shown_and_removed(tmp_path, cli, remedy):
    temporary = {"TMPDIR": str(tmp_path), "LEXSHIFT_CACHE": str(tmp_path / "none")}
    alive = holding_text(tmp_path)
    (kept,) = tmp_path.iterdir()
    process = holding_text(tmp_path)
    for each in (*reversed(psutil.Process(process.pid).children(recursive=True)), process):
        with suppress(psutil.NoSuchProcess):
            each.kill()
    process.communicate()
    if remedy == "clear":
        assert "left by killed runs: 3 MB" in cli("cache", **temporary).stdout
        assert "killed" not in cli("cache", "--clear", **temporary).stdout
    else:
        cli("inspect", "no corpus", "--no-cache", **temporary)
    assert list(tmp_path.iterdir()) == [kept] and (kept / "text").exists()
    alive.kill()
    alive.communicate()


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_command_that_is_told_to_end_cleans_up_first(periods, tmp_path, name):
    command = ["train", periods[0], "-o", tmp_path / "new/a.bin", "--epochs", "10000", "--no-cache"]
    process = subprocess.Popen(
        [sys.executable, "-m", "lexshift", *command],
        env=os.environ | {"TMPDIR": str(tmp_path)},
        preexec_fn=lambda: signal.signal(getattr(signal, name), signal.SIG_DFL),
    )
    while not list(tmp_path.glob("*/.leases/*/train-*")):
        assert process.poll() is None
        time.sleep(0.05)
    process.send_signal(getattr(signal, name))
    assert process.wait(30) == 128 + getattr(signal, name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("error", [ConnectionResetError("database"), FileNotFoundError("a.txt")])
@pytest.mark.parametrize("item", ["Some words.", {"text": "Some words."}])
def test_an_error_in_the_users_own_iterable_is_theirs(error, item):
    def texts():
        yield item
        raise error

    with pytest.raises(type(error)) as raised:
        lexshift.inspect(texts(), quiet=True)
    assert raised.value is error


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_overlapping_runs_keep_blas_on_one_thread_and_then_free_it(monkeypatch):
    monkeypatch.setattr("lexshift.execution.blas._users", 0)  # Another test's job may linger.
    monkeypatch.setattr("lexshift.execution.blas._limits", ExitStack())
    with threadpool_limits(2, user_api="blas"), ThreadPoolExecutor(1) as pool:
        if blas_threads() != {2}:
            pytest.skip("this BLAS cannot be limited")
        first = Runner(Machine()).__enter__()
        with Runner(Machine(executor=pool)) as second:
            first.__exit__(None)
            assert blas_threads() == second.ask(blas_threads) == {1}
        assert blas_threads() == {2}
