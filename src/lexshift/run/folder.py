"""The run folder."""

import io
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import polars as pl

from lexshift.errors import LexshiftError
from lexshift.io.output import write_spreadsheet

FORMAT = 1
_TABLES = (
    "table words stretches neighbours cuts paths documents sentences text pieces phrases "
    "contexts metric embeddings"
)
_PARTS = {name: f"data/{name}.parquet" for name in _TABLES.split()} | {
    "explanations": "data/explanations.json",
    "old": "vectors/old.bin",
    "new": "vectors/new.bin",
}
FILES = (
    "changes.csv",
    "timeline.csv",
    "report.html",
    "answers/binary.txt",
    "answers/graded.txt",
    *_PARTS.values(),
    "run.json",
)


def write_parts(parts: Mapping[str, Any], folder: Path) -> list[str]:
    """Write tables, explanations and vectors into an empty folder. Returns the files' names."""
    for name, part in parts.items():
        (path := folder / _PARTS[name]).parent.mkdir(exist_ok=True)
        if path.suffix == ".parquet":
            with path.open("wb") as out:
                part.write_parquet(out, compression_level=1, statistics=False)
        elif path.suffix == ".json":
            path.write_text(json.dumps(part, ensure_ascii=False), "utf-8")
        else:
            part.save(path)
    return [_PARTS[name] for name in parts]


def write_changes(table: pl.DataFrame, folder: Path) -> None:
    (folder / "answers").mkdir()
    write_spreadsheet(table, folder / "changes.csv")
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


def write_record(record: dict[str, Any], folder: Path) -> None:
    text = json.dumps({"format": FORMAT, **record}, indent=2, ensure_ascii=False, default=str)
    (folder / "run.json").write_text(text + "\n", "utf-8")


class Saved(Mapping[str, Any]):
    """A saved run's parts. They are read at once, so the folder may change, and parsed on use."""

    def __init__(self, folder: str | os.PathLike) -> None:
        self._folder = folder = Path(folder).expanduser()
        if not (folder / "run.json").is_file():
            raise LexshiftError(
                f"{folder} is not a finished run: it has no run.json. Check the path."
            )
        with self._reading("run.json"):
            self.record = json.loads((folder / "run.json").read_text("utf-8"))
            newer, command = self.record.pop("format") > FORMAT, self.record.get("command")
            files = self.record.pop("files", None) or [f for f in FILES if (folder / f).exists()]
        if newer:
            raise LexshiftError(
                f"{folder} was written by a newer lexshift. Upgrade lexshift to open it."
            )
        if command not in ("compare", "timeline"):
            raise LexshiftError(
                f"{folder} is a {command} run, with no table of words. Give another run."
            )
        self._parts: dict[str, Any] = {}
        for name, file in _PARTS.items():
            if file in files or name == "table":
                with self._reading(file):
                    self._parts[name] = (folder / file).read_bytes()

    def __getitem__(self, name: str) -> Any:
        if isinstance(data := self._parts[name], bytes):
            with self._reading(file := _PARTS[name]):
                self._parts[name] = _parsed(data, file)
        return self._parts[name]

    def __contains__(self, name: object) -> bool:
        return name in self._parts

    def __iter__(self) -> Iterator[str]:
        return iter(self._parts)

    def __len__(self) -> int:
        return len(self._parts)

    @contextmanager
    def _reading(self, file: str) -> Iterator[None]:
        damage = OSError, EOFError, ValueError, LookupError, TypeError, AttributeError
        try:
            yield
        except (*damage, pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
            cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
            raise LexshiftError(
                f"{self._folder / file} is damaged ({cause}). Restore it, or make the run again."
            ) from None


def _parsed(data: bytes, file: str) -> Any:
    if file.endswith(".bin"):
        from lexshift.embeddings.loading import from_bytes  # It imports the readers of archives.

        return from_bytes(data, file)
    return pl.read_parquet(io.BytesIO(data)) if file.endswith(".parquet") else json.loads(data)
