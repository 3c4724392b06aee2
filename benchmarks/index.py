"""What the index costs, and how fast it answers."""

import shutil
from pathlib import Path
from statistics import median

import polars as pl

import lexshift
from benchmarks.common import Data, heading, main, row, seconds, sized
from benchmarks.speed import command


def look_ups(folder: Path) -> list[str]:
    """Milliseconds for `uses` of words with about 1,000 uses: the first, and the median of 20."""
    run = lexshift.load(folder)
    count = pl.sum_horizontal("^count.*$")
    words = run.table.sort((count - 1000).abs())["word"][:21]
    first, *rest = (1000 * seconds(run.uses, word) for word in words)
    return [f"{first:.0f} ms", f"{median(rest):.1f} ms"]


def un(data: Data) -> None:
    archive, run = data.folder / "un-debates.tar.xz", data.scratch / "run"
    command("compare", *data.english, "-o", run, "--epochs", 1)  # compiles the kernels
    shutil.rmtree(run)
    comparing = command("compare", archive, "--split", 1990, "-o", run)
    indexing = command("index", archive, "-o", data.scratch / "index")
    lines = "security", "--overwrite", "-o", data.scratch / "security.csv"
    explained = "security", "--overwrite", "--full", "--concordance", lines[-1]
    heading("The UN corpus", "measure", "value")
    row("`compare`", f"{comparing:.1f} s")
    row("`index`", f"{indexing:.1f} s, {indexing / comparing:.2f} of that")
    row("the run folder", f"{sum(p.stat().st_size for p in run.rglob('*')) / 1e6:.0f} MB")
    row("`uses` of a word with 1,000: the first; later ones", "; ".join(look_ups(run)))
    for name, arguments in (("concordance", lines), ("explain", explained)):
        taken = median(command(name, run, *arguments) for _ in range(sized(5, 1)))
        row(f"all {len(pl.read_csv(lines[-1])):,} uses of security, by `{name}`", f"{taken:.2f} s")


if __name__ == "__main__":
    main(__doc__, {"un": un})
