import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest
from language import CHANGED

import lexshift
from lexshift.corpus import counting
from lexshift.corpus.subcorpus import Subcorpus
from lexshift.embeddings import training_job as training
from lexshift.embeddings.trainer import train
from lexshift.execution import limits
from lexshift.execution.cache import Cache, cache_folder
from lexshift.execution.runner import Runner
from lexshift.settings import Machine, Training
from lexshift.stats.ranges import spread_out
from lexshift.usages.scanning import sample_uses

SMALL = {"dim": 32, "quiet": True}


@pytest.fixture(scope="module")
def expected(periods):
    return lexshift.compare(*periods, no_cache=True, **SMALL).table


def made(cache):
    """Each output, with a mark that changes if it is written again."""
    entries = Cache(cache_folder(cache)).entries()
    return {e.path.name: (e.path / "checks.json").stat().st_mtime_ns for e in entries}


def test_other_targets_and_methods_reuse_what_matches(periods, expected, tmp_path):
    assert lexshift.compare(*periods, cache=tmp_path, **SMALL).table.equals(expected)
    before = made(tmp_path)
    lexshift.compare(*periods, cache=tmp_path, targets=CHANGED, **SMALL)
    assert made(tmp_path) == before
    lexshift.compare(*periods, cache=tmp_path, method="ort-bin", **SMALL)
    before, added = made(tmp_path), made(tmp_path).items() - before.items()
    assert sorted(name.split("-")[0] for name, _ in added) == ["learn", "merge", "train", "train"]
    lexshift.compare(*periods, cache=tmp_path, method="cca-bin", **SMALL)
    assert not any(name.startswith("train") for name, _ in made(tmp_path).items() - before.items())


def test_nothing_stale_is_served(periods, tmp_path):
    copies = [shutil.copytree(folder, tmp_path / folder.name) for folder in periods]
    settings = {"method": "ort-bin", **SMALL}
    tables = [lexshift.compare(*copies, cache=copies[0], **settings).table]
    file, times = copies[1] / "3.txt", (copies[1] / "3.txt").stat()
    file.write_text(file.read_text("utf-8").replace(CHANGED[0], CHANGED[1]))
    os.utime(file, ns=(times.st_atime_ns, times.st_mtime_ns))
    for more in ({}, {"seed": 1}, {"keep_case": True}, {"normalize": {CHANGED[2]: CHANGED[3]}}):
        tables.append(lexshift.compare(*copies, cache=copies[0], **settings, **more).table)
        assert tables[-1].equals(lexshift.compare(*copies, no_cache=True, **settings, **more).table)
        assert not any(tables[-1].equals(other) for other in tables[:-1])


def test_damaged_outputs_are_made_again(periods, expected, tmp_path):
    lexshift.compare(*periods, cache=tmp_path, **SMALL)
    random = np.random.default_rng(0)
    for number, entry in enumerate(Cache(cache_folder(tmp_path)).entries()):
        file = random.choice(sorted(entry.path.iterdir()))
        data = bytearray(file.read_bytes())
        data[len(data) // 2] ^= 0x40
        file.write_bytes(data[: len(data) // 3] if number % 3 else data)
        if number % 3 == 2:
            file.unlink()
    assert lexshift.compare(*periods, cache=tmp_path, **SMALL).table.equals(expected)


def start(periods, tmp_path, **keywords):
    line = ["compare", *periods, "-o", tmp_path / "run", "--dim", "32", "--cache", tmp_path]
    return subprocess.Popen(
        [sys.executable, "-m", "lexshift", *line],
        encoding="utf-8",
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        **keywords,
    )


def test_a_killed_run_resumes(periods, expected, tmp_path):
    process = start(periods, tmp_path)
    while not list(cache_folder(tmp_path).glob("train-*")):
        assert process.poll() is None
        time.sleep(0.005)
    process.kill()
    process.communicate()
    finished = made(tmp_path)
    assert not (tmp_path / "run/run.json").exists()
    assert lexshift.compare(*periods, cache=tmp_path, **SMALL).table.equals(expected)
    assert finished.items() < made(tmp_path).items()
    assert not list((cache_folder(tmp_path) / ".leases").iterdir())


@pytest.mark.parametrize("size", [5_000, 300_000])
def test_a_write_that_fails_is_reported_and_resumed(periods, expected, tmp_path, size):
    resource = pytest.importorskip("resource")
    process = start(
        periods,
        tmp_path,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
    )
    error = process.communicate()[1]
    assert process.returncode == 1 and "Free space" in error and "Traceback" not in error
    assert lexshift.compare(*periods, cache=tmp_path, **SMALL).table.equals(expected)


def test_runs_at_once_share_a_cache_that_keeps_nothing(periods, expected, tmp_path):
    def run(delay):
        time.sleep(delay)
        return lexshift.compare(*periods, cache=tmp_path, cache_size=0, **SMALL).table

    with ThreadPoolExecutor(3) as pool:
        assert all(table.equals(expected) for table in pool.map(run, (0, 0, 0.7)))
    assert not made(tmp_path)


def test_the_cache_is_bounded_shown_and_cleared(periods, tmp_path, cli):
    (tmp_path / "mine.txt").write_text("kept")
    lexshift.compare(*periods, cache=tmp_path, cache_size=0.001, **SMALL)
    assert 0.5e6 < sum(entry.size for entry in Cache(cache_folder(tmp_path)).entries()) <= 1e6
    assert os.name == "nt" or cache_folder(tmp_path).stat().st_mode & 0o077 == 0
    assert "models:" in cli("cache", "--cache", tmp_path).stdout
    assert "models:" not in cli("cache", "--cache", tmp_path, "--clear").stdout
    assert not made(tmp_path) and (tmp_path / "mine.txt").exists()
    with pytest.raises(lexshift.LexshiftError, match="Cannot write to the cache"):
        lexshift.compare(*periods, cache=tmp_path / "mine.txt")


@pytest.mark.parametrize(
    ("own", "files"),
    [
        (
            "0::/job/step",
            {
                "job/cpu.max": "50000 100000",
                "job/memory.max": "1000000",
                "job/step/memory.max": "max",
            },
        ),
        (
            "2:cpu,cpuacct:/job\n1:memory:/job",
            {
                "cpu/job/cpu.cfs_quota_us": "100",
                "cpu/job/cpu.cfs_period_us": "100",
                "cpu/cpu.cfs_quota_us": "-1",
                "cpu/cpu.cfs_period_us": "100",
                "memory/memory.limit_in_bytes": "1000000",
            },
        ),
    ],
)
def test_control_groups_limit_a_run(periods, tmp_path, monkeypatch, own, files):
    for name, text in (files | {"own": own}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(limits, "OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(limits, "GROUPS", tmp_path)
    assert (limits.usable_cores(), limits.usable_memory()) == (1, 1_000_000)
    with pytest.raises(lexshift.LexshiftError, match=r"GB of memory.*min_count="):
        lexshift.compare(*periods, no_cache=True)


def test_memory_limits_the_jobs_at_once(monkeypatch):
    monkeypatch.setattr("lexshift.execution.runner.usable_cores", lambda: 64)
    monkeypatch.setattr("lexshift.execution.runner.usable_memory", lambda: 1000e9)
    assert Runner(Machine()).slots([SimpleNamespace(cores=1, memory=250e9)]) == 3
    assert Runner(Machine()).slots([SimpleNamespace(cores=4, memory=1e9)]) == 16


def test_a_long_run_gives_an_estimate(periods, monkeypatch, capsys):
    monkeypatch.setattr(training, "_LONG", 0)
    lexshift.train(periods[0], no_cache=True, epochs=20)
    assert "Estimate: 1 min" in capsys.readouterr().err


def test_tokens_beyond_two_billion(encode, periods, tmp_path):
    """The same text, at the far end of a sparse file."""
    text, far = encode(periods[0]), 2**32 + 5
    tokens = np.memmap(tmp_path / "tokens", np.int32, "w+", shape=far + len(text.store.tokens))
    tokens[far:] = text.store.tokens
    store = SimpleNamespace(
        tokens=np.asarray(tokens),
        offsets=text.store.offsets + far,
        hashes=text.store.hashes,
        vocabulary=text.store.vocabulary,
    )
    store.tokens.flags.writeable = store.offsets.flags.writeable = False
    moved, ids = Subcorpus(store, text.sentences, text.groups), np.arange(20)
    assert np.array_equal(moved.counts, text.counts) and np.array_equal(moved.spread, text.spread)
    assert np.array_equal(*(train(each, Training(dim=8)).vectors for each in (moved, text)))
    places = [sample_uses([each], ids, 50).rows["place"] for each in (moved, text)]
    assert np.array_equal(places[0], places[1] + far)
    assert spread_out(np.array([3, far]), np.array([1, 2])).tolist() == [3, far, far + 1]
    counts = np.full(len(text.counts), 2**31)
    counting.count_tokens(store.tokens, store.offsets, text.sentences, counts)
    assert np.array_equal(counts, text.counts + 2**31)


def test_a_noisy_vocabulary_is_counted_exactly(encode, monkeypatch):
    monkeypatch.setattr("lexshift.io.passages.BATCH_SIZE", 2**21)
    numbers = np.random.default_rng(0).integers(2_000_000, size=(60, 30_000))
    text = encode([" ".join(f"x{n}" for n in row) for row in numbers.tolist()])
    found = text.store.vocabulary["word"].str.slice(1).cast(int).to_numpy()
    assert np.array_equal(text.counts, np.bincount(numbers.ravel())[found])
    assert text.words == numbers.size
