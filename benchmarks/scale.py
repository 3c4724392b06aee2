"""The paper's scale, kills and full disks, and a Dask cluster. Linux only."""

import hashlib
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
from distributed import LocalCluster

import lexshift
from benchmarks import generated, peer
from benchmarks.common import TINY, Data, heading, main, row, seconds, sized
from benchmarks.index import look_ups
from benchmarks.speed import command

OLD, NEW = 52e6, 738e6
SIZES = sized((8e6, 80e6, OLD + NEW), (1.2e6,))
KILLS = sized(20, 1)


def start(*arguments: object) -> subprocess.Popen:
    line = [sys.executable, "-m", "lexshift", *map(str, arguments)]
    return subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def watched(data: Data, periods: list[Path], *options: object) -> list:
    """A run's seconds, its peak memory apart from mapped files, and the planted words it found."""
    folder, cache, began, peak = (
        data.scratch / "run",
        data.scratch / "cache",
        time.perf_counter(),
        0,
    )
    process = start("compare", *periods, "-o", folder, "--overwrite", "--cache", cache, *options)
    watch = psutil.Process(process.pid)
    while process.poll() is None:
        used = watch.memory_info()
        peak = max(peak, used.rss - used.shared)
        time.sleep(0.02)
    taken, said = time.perf_counter() - began, process.communicate()[1]
    assert process.returncode == 0, said
    sys.stderr.writelines(line for line in said.splitlines(True) if "Estimate" in line)
    disk = sum(path.stat().st_size for path in cache.rglob("*"))
    answering = "; ".join(look_ups(folder))
    shutil.rmtree(cache)
    table, planted = lexshift.load(folder).table, generated.planted_words()
    changed = table.filter(verdict="changed")["word"]
    found = f"{len(planted & set(changed))} of {len(changed):,}"
    alike = table.filter(table["word"].is_in(generated.words_like_planted()))
    tops = [len(planted & set(rows["word"][: len(planted)])) for rows in (table, alike)]
    return [taken, peak / 1e9, disk / 1e9, *tops, found, answering]


_COLUMNS = (
    "seconds",
    "memory, GB",
    "cache, GB",
    "planted in the top 120",
    "the same, among like words",
    "planted among changed",
    "uses of a word: the first; later ones",
)


def paper(data: Data) -> None:
    heading("Generated corpus, 120 planted words", "words", "system", *_COLUMNS, "µs a word")
    for size in SIZES:
        periods = generated.write_corpus(
            data.scratch / "corpus", *(size * n / (OLD + NEW) for n in (OLD, NEW))
        )
        if size == SIZES[0]:
            watched(data, periods, "--threads", 2, "--epochs", 1)  # compiles the kernels
            taken = seconds(peer.compare, periods, False)
            row(f"{size / 1e6:.0f}M", "gensim, two workers", taken, *[""] * 6, taken / size * 1e6)
        for options in (("--method", "ort-bin", "--threads", 2), ("--method", "calibrated")):
            cells = watched(data, periods, *options)
            row(
                f"{size / 1e6:.0f}M", " ".join(map(str, options[1:])), *cells, cells[0] / size * 1e6
            )
        shutil.rmtree(data.scratch / "corpus")


def contents(folder: Path) -> dict:
    files = (path for path in folder.rglob("*") if path.is_file() and "/." not in str(path))
    return {path.relative_to(folder): hashlib.sha256(path.read_bytes()).digest() for path in files}


def kills(data: Data) -> None:
    folder, cache = data.scratch / "run", data.scratch / "cache"
    run = ["compare", *data.english, "-o", folder, "--overwrite", "--epochs", 1]
    whole = min(command(*run) for _ in range(2))
    expected, same, false = contents(folder), 0, 0
    for moment in np.random.default_rng(0).uniform(0.1, 1, KILLS) * whole:
        shutil.rmtree(cache, ignore_errors=True)
        shutil.rmtree(folder)
        process = start(*run, "--cache", cache)
        time.sleep(moment)
        process.kill()
        process.communicate()
        false += (folder / "run.json").exists() and contents(folder) != expected
        start(*run, "--cache", cache).communicate()
        same += contents(folder) == expected
    heading("Interruptions", "event", "resumed to the same bytes", "looked finished, and was not")
    row(f"{KILLS} kills at random moments", same, false)
    if os.geteuid() or TINY:  # Mounting a small disk takes root.
        return
    (disk := data.scratch / "small").mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "tmpfs", disk], check=True)
    try:
        for megabytes in (4, 16, 30, 500):
            subprocess.run(["mount", "-o", f"remount,size={megabytes}m", disk], check=True)
            shutil.rmtree(folder, ignore_errors=True)
            said = start(*run, "--cache", disk).communicate()[1]
            assert ("Free space" in said and "Traceback" not in said) == (megabytes < 500), said
        row("a disk that filled three times", int(contents(folder) == expected), "")
    finally:
        subprocess.run(["umount", disk], check=True)


def dask(data: Data) -> None:
    run, folders = ["compare", *data.un, "--overwrite", "-o"], [data.scratch / n for n in "ab"]
    command("compare", *data.english, *run[3:], folders[0], "--epochs", 1)  # compiles the kernels
    heading("UN corpus", "threads, s", "two Dask workers, s", "overhead", "same changes.csv")
    workers = {"n_workers": 2, "threads_per_worker": 1}
    for _ in range(sized(2, 1)):
        alone = command(*run, folders[0])
        with LocalCluster(**workers, host="127.0.0.1", dashboard_address=None) as cluster:
            together = command(*run, folders[1], "--cluster", cluster.scheduler_address)
        same = len({(folder / "changes.csv").read_bytes() for folder in folders}) == 1
        row(alone, together, f"{together / alone - 1:.0%}", same)


if __name__ == "__main__":
    main(__doc__, {part.__name__: part for part in (paper, kills, dask)})
