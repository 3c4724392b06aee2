"""The run folder."""

import json
import os
from pathlib import Path
from typing import Any

import polars as pl

from lexshift.errors import LexshiftError
from lexshift.output import write_spreadsheet

FORMAT = 1
FILES = (
    "changes.csv",
    "answers/binary.txt",
    "answers/graded.txt",
    "data/table.parquet",
    "vectors/old.bin",
    "vectors/new.bin",
    "run.json",
)


def write_run(table: pl.DataFrame, record: dict[str, Any], folder: Path) -> None:
    """Write a run's files into an empty folder."""
    (folder / "data").mkdir()
    (folder / "answers").mkdir()
    write_spreadsheet(table, folder / "changes.csv")
    with (folder / "data/table.parquet").open("wb") as out:
        table.write_parquet(out)
    # The tasks' scorers want a number for every word, in the spelling of the target list.
    word, score = pl.col("target" if "target" in table else "word"), pl.col("score")
    answers = {
        "binary": (pl.col("verdict") == "changed").cast(pl.Int8),
        "graded": score.fill_null(score.min()).fill_null(0),
    }
    for name, value in answers.items():
        lines = table.select(word, value).write_csv(
            separator="\t", include_header=False, quote_style="never", float_precision=6
        )
        (folder / f"answers/{name}.txt").write_bytes(lines.encode())
    write_record(record, folder)


def write_record(record: dict[str, Any], folder: Path) -> None:
    text = json.dumps({"format": FORMAT, **record}, indent=2, ensure_ascii=False, default=str)
    (folder / "run.json").write_text(text + "\n", "utf-8")


def read_run(folder: str | os.PathLike) -> tuple[pl.DataFrame, dict[str, Any]]:
    folder = Path(folder).expanduser()
    if not (folder / "run.json").is_file():
        raise LexshiftError(f"{folder} is not a finished run: it has no run.json. Check the path.")
    try:
        record = json.loads((folder / "run.json").read_text("utf-8"))
        newer, command = record.pop("format") > FORMAT, record.get("command")
        if not newer and command == "compare":
            with (folder / "data/table.parquet").open("rb") as stream:
                return pl.read_parquet(stream), record
    except (
        OSError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        pl.exceptions.PolarsError,
    ) as e:
        cause = str(e).splitlines()[0]
        raise LexshiftError(f"{folder} is damaged ({cause}). Restore it or run it again.") from None
    if newer:
        raise LexshiftError(
            f"{folder} was written by a newer lexshift. Upgrade lexshift to open it."
        )
    raise LexshiftError(f"{folder} is a {command} run, with no table of words. Give a compare run.")
