"""Repeating a run from its record, and saying what differs."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, Unpack

import polars as pl

from lexshift import api
from lexshift.errors import LexshiftError
from lexshift.notes import some
from lexshift.run.result import Result, load
from lexshift.schema import Differences, Record
from lexshift.settings import COMPARE, INDEX, TIMELINE
from lexshift.settings.machine import MachineKeywords

_CALLS: dict[str, tuple[Any, tuple]] = {
    "compare": (api.compare, COMPARE),
    "timeline": (api.timeline, TIMELINE),
    "index": (api.index, INDEX),
}


def rerun(
    run: Result | str | os.PathLike,
    corpora: Any = (),
    metadata: api.Metadata | None = None,
    **machine: Unpack[MachineKeywords],
) -> Result:
    """Make a run again from its record. The new `record["differences"]` says what differs.

    Args:
        run: A result, or the folder of a saved one.
        corpora: Where the corpora are, if they have moved or were not files.
        metadata: The same for the table of metadata.
        machine: Where to do the work. With `no_cache=True`, nothing of the first run is reused.
    """
    earlier = run if isinstance(run, Result) else load(run)
    record, given = earlier.record, corpora if isinstance(corpora, list | tuple) else [corpora]
    corpora = given or [each["path"] for each in record["inputs"]]
    if len(corpora) != len(record["inputs"]) or any(corpus is None for corpus in corpora):
        names = some([each["name"] for each in record["inputs"]])
        raise LexshiftError(f"The run read {names}. Say where each one is with --corpus.")
    call = _CALLS[record["command"]][0]
    result = call(*corpora, **_keywords(earlier, metadata), **machine)
    found: Differences = {
        "inputs": list(_inputs(record, result.record)),
        "versions": list(_versions(record, result.record)),
        "results": list(_results(earlier.table, result.table)),
    }
    return replace(result, record={**result.record, "differences": found}, journal=earlier.journal)


def _keywords(earlier: Result, metadata: api.Metadata | None) -> dict[str, Any]:
    """The run's settings. What the record holds of a list stands in for a file that is gone."""
    record = earlier.record
    defaults = {f.name: f.default for group in _CALLS[record["command"]][1] for f in fields(group)}
    given = {name: value for name, value in record["settings"].items() if name in defaults}
    given = {name: value for name, value in given.items() if value != defaults[name]}
    held: dict[str, Any] = {
        name: record["wording"][name] for name in ("phrases", "normalize") if name in given
    }
    if "target" in earlier.table:
        held["targets"] = earlier.table["target"].to_list()
    paths = {name: Path(path) for name, path in record["lists"].items() if path}
    given |= held | {n: path for n, path in paths.items() if path.exists() or n not in held}
    if "earlier" in given:
        if "earlier" not in paths:
            raise LexshiftError("The run was set beside one that was not saved. Make both again.")
        given["earlier"] = paths["earlier"].parent
    if metadata is not None:
        given["metadata"] = metadata
    elif "metadata" in given and "metadata" not in paths:
        raise LexshiftError("The run's metadata was a data frame. Give it again with --metadata.")
    return given


def _inputs(old: Record, new: Record) -> Iterator[str]:
    for before, now in zip(old["inputs"], new["inputs"], strict=True):
        if before["fingerprint"] != now["fingerprint"]:
            yield f"The corpus {now['name']} does not read as it did."
    for name in old["fingerprints"].keys() & new["fingerprints"].keys():
        # A list that the record held is in another order, and that decides nothing.
        read_again = name == "design" or new["lists"].get(name)
        if read_again and old["fingerprints"][name] != new["fingerprints"][name]:
            what = "The documents' periods or metadata" if name == "design" else new["lists"][name]
            yield f"{what} changed."
    for was, period in zip(old["periods"], new["periods"], strict=False):
        for size in ("documents", "words"):
            if was.get(size) != period.get(size):
                counts = f"{period.get(size):,} {size}, and had {was.get(size):,}"
                yield f"{period['name']} has {counts}."


def _versions(old: Record, new: Record) -> Iterator[str]:
    for name, now in new["versions"].items():
        if (before := old["versions"].get(name)) not in (now, None):
            yield f"{name} is {now}, and was {before}."


def _results(old: pl.DataFrame, new: pl.DataFrame) -> Iterator[str]:
    for ours, theirs, what in ((old, new, "no longer"), (new, old, "newly")):
        if words := ours.join(theirs, on="word", how="anti")["word"].to_list():
            yield f"{_count(words)} {what} listed: {some(words)}."
    both = old.join(new, on="word", suffix=" now", maintain_order="left")
    for name in (name for name in old.columns if name != "word" and name in new):
        before, now = pl.col(name), pl.col(f"{name} now")
        if len(rows := both.filter(before.ne_missing(now))):
            said = f"`{name}` differs for {len(rows):,} of {len(both):,} words"
            if name == "verdict":
                turns = rows.select(pl.format("{} ({} to {})", "word", before, now)).to_series()
                said += f": {some(turns.to_list())}"
            elif old[name].dtype.is_numeric() and (
                gap := rows.select((before - now).abs().max()).item()
            ):
                said += f", by at most {gap:.3g}"
            yield said + "."


def _count(words: Sequence[str]) -> str:
    return "1 word is" if len(words) == 1 else f"{len(words):,} words are"
