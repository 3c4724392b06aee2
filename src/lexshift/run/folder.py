"""The run folder."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import polars as pl

from lexshift.errors import LexshiftError
from lexshift.io.output import write_spreadsheet
from lexshift.io.parts import PARSERS, Parts, reporting_damage, write_part
from lexshift.io.run_files import files_in
from lexshift.run import format_1
from lexshift.schema import FORMAT, INDEX_PARTS, PARTS, RESPELLINGS, Record, checked_record

_COMPARED = ("changes.csv", "report.html", "answers/binary.txt", "answers/graded.txt", RESPELLINGS)
# What each command may write, so that a folder can be checked before the work is done.
FILES = {
    "compare": (*_COMPARED, "groups.csv", *PARTS.values(), "run.json"),
    "timeline": (*_COMPARED, "timeline.csv", *PARTS.values(), "run.json"),
    "index": ("words.csv", RESPELLINGS, *PARTS.values(), "run.json"),
    "stability": ("stability.csv", "stability.svg", "stability.png", "run.json"),
}


def write_parts(parts: Mapping[str, Any], record: Record, folder: Path) -> None:
    """Write a run's parts into an empty folder."""
    names = [n for n in parts if n not in INDEX_PARTS or record["index"]["kept"] != "cache"]
    for name in names:
        if (path := folder / PARTS[name]).suffix == ".bin":
            parts[name].save(path)
        else:
            write_part(parts[name], path)


def write_respellings(record: Record, folder: Path) -> None:
    """If any were learnt: every spelling that was read as another, as `--normalize` takes them."""
    if "respelling" in record and record["respelling"]["applied"]:
        spellings = record["wording"]["normalize"]
        # The heading is a comment to --normalize. Without the mark, Excel misreads accents.
        table = pl.DataFrame({"# as written": list(spellings), "read as": list(spellings.values())})
        write_spreadsheet(table, folder / RESPELLINGS, include_bom=True)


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


def write_record(record: Mapping[str, Any], folder: Path) -> None:
    """Write run.json, last. It lists the files of the run, which alone a later run replaces."""
    whole = {"format": FORMAT, **record, "files": [*files_in(folder), "run.json"]}
    text = json.dumps(whole, indent=2, ensure_ascii=False, default=str)
    (folder / "run.json").write_text(text + "\n", "utf-8")


def read_run(folder: str | os.PathLike) -> tuple[Record, Mapping[str, Any]]:
    """A saved run's record and its parts, in today's format."""
    folder = Path(folder).expanduser()
    if not (folder / "run.json").is_file():
        raise LexshiftError(f"{folder} is not a finished run: it has no run.json. Check the path.")
    with reporting_damage(folder / "run.json"):
        record = json.loads((folder / "run.json").read_text("utf-8"))
        version, files = int(record.pop("format")), record.pop("files", ())
    if version > FORMAT:
        raise LexshiftError(
            f"{folder} was written by a newer lexshift. Upgrade lexshift to open it."
        )
    if record.get("command") == "stability":
        raise LexshiftError(
            f"{folder} is a stability run, with no table of words. Give another run."
        )
    with reporting_damage(folder / "run.json"):
        record = format_1.migrated_record(record, files) if version == 1 else record
        checked = checked_record(record)
    known = format_1.FILES if version == 1 else PARTS
    paths = {
        name: folder / file for name, file in known.items() if file in files or name == "table"
    }
    parts = Parts(paths, {**PARSERS, ".bin": _vectors})
    if version == 1:
        return checked, format_1.migrated_parts(parts)
    for name, offsets in (("text", "text_offsets"), ("postings", "posting_offsets")):
        if name in parts:
            end = parts[offsets][-1]
            with reporting_damage(paths[name]):
                if parts.size(name) != end:
                    raise EOFError("it has the wrong length")
    return checked, parts


def _vectors(data: Any) -> Any:
    from lexshift.embeddings.loading import from_bytes  # It imports the readers of archives.

    return from_bytes(bytes(data), "It")
