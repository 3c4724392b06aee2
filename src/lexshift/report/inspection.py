"""An inspection as text for a terminal."""

from collections.abc import Iterator
from textwrap import shorten
from typing import Any, cast

import polars as pl
from rich.console import Group, RenderableType

from lexshift.report.allowances import allowance_tables
from lexshift.report.console import frame_table, plain
from lexshift.schema import Choices

_SKIPPED, _ROWS = 20, 8  # enough to show the kinds; the whole lists are in the JSON
_TITLES = {"name": "period", "groups": "witnesses"}


def inspection_parts(record: dict[str, Any]) -> Iterator[RenderableType]:
    for corpus in record["corpora"]:
        files = ", ".join(
            f"{n:,} {kind} file{'s' * (n > 1)}" for kind, n in corpus["formats"].items()
        )
        yield plain(f"{corpus['name']}: {files}", "bold")
        for reason in corpus["skipped"][:_SKIPPED]:
            yield plain(f"Skipped: {reason}", "yellow")
        if (more := len(corpus["skipped"]) - _SKIPPED) > 0:
            yield plain(f"--json lists {more:,} more skipped files.", "yellow")
    yield plain(f"Unit: {record['unit']}")
    if record["text_columns"]:
        yield plain(f"Text: column {', '.join(record['text_columns'])}")
    if dates := record["dates"]:
        undated = f"; documents with none: {dates['undated']:,}" * (dates["undated"] > 0)
        yield plain(
            f"Dates: {dates['first']} to {dates['last']}, from the {dates['source']}{undated}"
        )
    if record["columns"]:
        shown = pl.col("commonest").list.join(", ").str.replace(r"(?s)^(.{69}).{2,}", "$1…")
        yield frame_table(
            pl.DataFrame(record["columns"]).with_columns(shown).rename({"name": "column"})
        )
    periods = record["periods"]
    yield frame_table(pl.DataFrame(periods).drop("samples").rename(_TITLES))
    for period in periods[:: max(len(periods) - 1, 1)]:
        yield plain(f"Sentences ({period['name']}), as written and as read:", "bold")
        for sample in period["samples"]:
            yield plain("  " + shorten(sample["text"], 200), "dim")
            yield plain("  " + shorten(" ".join(w.replace(" ", "_") for w in sample["words"]), 200))
    if (witnesses := record["witnesses"])["how"] == "given":  # A note tells of any other choice.
        yield plain(f"Witnesses: {witnesses['count']:,}, by {witnesses['column']}")
    for title, table in allowance_tables(cast(Choices, record)).items():
        yield Group(plain(f"{title}:", "bold"), frame_table(table.head(_ROWS)))
    if record["targets"]:
        targets = pl.DataFrame(record["targets"])
        counts = {p["name"]: pl.col("counts").list.get(n) for n, p in enumerate(periods)}
        yield frame_table(
            targets.select(
                pl.col("target").alias("as typed"), pl.col("word").alias("as read"), **counts
            )
        )
    yield from (plain(f"- {note}", "dim") for note in record["notes"])
