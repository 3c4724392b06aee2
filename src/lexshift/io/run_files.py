"""Which files of a folder a run wrote. Only those are replaced, or left out of a corpus."""

import json
from contextlib import suppress
from pathlib import Path

from lexshift.io.moves import journal, lies_inside

RECORD = "run.json"
WORK = ".lexshift-run"  # holds the draft of a run that is being saved
DEEPEST = 3  # folders that a run's file may lie below its record
_CODING = "coding/"  # A person's own work, which outlives the run.
_RESULTS = ("changes.csv", "report.html", "answers/binary.txt", "answers/graded.txt")
# What format 1 left out of its list of files.
_UNLISTED = {
    "compare": _RESULTS,
    "timeline": (*_RESULTS, "timeline.csv"),
    "stability": ("stability.csv", "stability.svg", "stability.png"),
}


def files_in(folder: Path) -> list[str]:
    """The files under a folder, named as a record lists them."""
    return sorted(p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file())


def run_files(folder: Path) -> set[str]:
    """The files of the run that is saved in a folder, if one is."""
    try:
        record = json.loads((folder / RECORD).read_bytes())
        if "format" not in record or "lexshift" not in record["versions"]:
            return set()  # Another program's file of that name.
        names = set(record.get("files", ()))
        if RECORD not in names:
            names |= {*_UNLISTED.get(record["command"], ()), RECORD}
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return set()
    return {name for name in names if lies_inside(folder, name) and not name.startswith(_CODING)}


def left_by_runs(folder: Path) -> set[str]:
    """Those, or what is plainly left of a run that is half saved or has a damaged record."""
    names = run_files(folder) | {name for move in journal(folder / WORK) for name in move}
    if not names and (folder / RECORD).is_file():
        with suppress(OSError), (folder / "changes.csv").open("rb") as table:
            if table.read(12) == b"word,verdict":
                return {*_UNLISTED["timeline"], RECORD}
    return names
