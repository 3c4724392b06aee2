"""Every command and call, on corpora of awkward shapes, at two sizes, cut from the Latin."""

import shutil
import tarfile
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl

import lexshift
from benchmarks.common import Data, heading, main, row, seconds, sized
from benchmarks.speed import command

SIZES = sized({"1M words": 10, "11M words": 1}, {"tiny": 1})  # every so many sentences are kept


def write_shapes(data: Data, folder: Path, step: int) -> None:
    """A table of one-sentence posts over 40 years, eight long files, and 5,000 targets."""
    lines = []
    for path in data.latin:
        with tarfile.open(path) as archive:
            texts = (archive.extractfile(member) for member in archive if member.isfile())
            lines += [line for text in texts for line in text.read().decode().splitlines()]
    posts = pl.DataFrame({"text": lines[::step]}).with_row_index("id")
    moments = np.linspace(0, 40 * 365 * 86400, len(posts)).astype("datetime64[s]")
    (folder / "long").mkdir(parents=True)
    posts.with_columns(
        created=np.datetime_as_string(moments), user=pl.format("user{}", pl.col("id") // 50)
    ).write_csv(folder / "posts.csv")
    for number, part in enumerate(np.array_split(posts["text"].to_numpy(), 8)):
        (folder / f"long/{1970 + 5 * number}.txt").write_text("\n".join(part), "utf-8")
    words = posts["text"].str.extract_all(r"\p{Ll}{2,}").explode(empty_as_null=False).value_counts()
    targets = words.sort("count", "text", descending=True)["text"][100 : sized(5100, 120)]
    (folder / "targets.txt").write_text("\n".join(targets), "utf-8")


def timings(folder: Path) -> dict[str, float]:
    posts, targets, run = folder / "posts.csv", folder / "targets.txt", folder / "run"
    halves, spare = (posts, "--split", 1990), ("-o", folder / "spare", "--overwrite")
    times = {
        "inspect, posts": command("inspect", *halves),
        "compare, posts": command("compare", *halves, "-o", run),
        "compare, eight long files": command("compare", folder / "long", *halves[1:], *spare),
        "compare, 5,000 targets": command("compare", *halves, "--targets", targets, *spare),
        "timeline, 40 periods": command("timeline", posts, "--every", 1, "-o", folder / "years"),
        "train": command("train", posts, "-o", folder / "vectors.txt"),
    }
    megabytes = (folder / "spare/report.html").stat().st_size / 1e6
    result = lexshift.load(run)
    word, *others = result.table.drop_nulls("score")["word"][200:220]
    (few := folder / "few.txt").write_text("\n".join(others), "utf-8")
    gold = dict(zip(others, range(len(others)), strict=True))
    (folder / "gold.txt").write_text("".join(f"{w}\t{n}\n" for w, n in gold.items()), "utf-8")
    lines = ("explain", run, word, "--overwrite", "--concordance", folder / "lines.csv")
    vectors = run / "vectors/old.bin", run / "vectors/new.bin"
    two_sizes = "--targets", few, "--dims", "100,150", "--dictionary-size", sized(1000, 300)
    frame = pd.read_csv(posts)
    return times | {
        "compare, vector files": command("compare", *vectors, *spare),
        "stability, two sizes": command("stability", *halves, *two_sizes, "-o", folder / "figure"),
        "explain": command("explain", run, word),
        "explain, 40 periods": command("explain", folder / "years", word),
        "explain --concordance": command(*lines),
        "explain --concordance --full": command(*lines, "--full"),
        "uses, 19 words": command("uses", run, *others, "-o", folder / "uses"),
        "evaluate": command("evaluate", run, "--graded", folder / "gold.txt"),
        "cache": command("cache"),
        "inspect(frame)": seconds(lexshift.inspect, frame, split=1990, no_cache=True),
        "load()": seconds(lexshift.load, run),
        "explain(), 19 words": seconds(list, map(result.explain, others)),
        "concordance(), 19 words": seconds(list, map(result.concordance, others)),
        "a result in a notebook": seconds(result._repr_html_),
        "save()": seconds(result.save, folder / "copy"),
        "the report of 5,000 targets, MB": megabytes,
    }


def shapes(data: Data) -> None:
    command("timeline", *data.english, "-o", data.scratch / "run", "--epochs", 1)  # compiles
    columns = []
    for step in SIZES.values():
        write_shapes(data, folder := data.scratch / "shapes", step)
        columns.append(timings(folder))
        shutil.rmtree(folder)
    heading("Seconds, with an empty cache", "command or call", *SIZES)
    for name in columns[0]:
        row(name, *(column[name] for column in columns))


if __name__ == "__main__":
    main(__doc__, {"shapes": shapes})
