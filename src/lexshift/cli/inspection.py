"""An inspection in the terminal."""

from textwrap import shorten
from typing import Any

import polars as pl

from lexshift.cli.show import say, show_frame, show_notes

_SKIPPED = 20


def show_inspection(record: dict[str, Any]) -> None:
    for corpus in record["corpora"]:
        files = ", ".join(
            f"{n:,} {kind} file{'s' * (n > 1)}" for kind, n in corpus["formats"].items()
        )
        say(f"{corpus['name']}: {files}", "bold")
        for reason in corpus["skipped"][:_SKIPPED]:
            say(f"Skipped: {reason}", "yellow")
        if (more := len(corpus["skipped"]) - _SKIPPED) > 0:
            say(f"--json lists {more:,} more skipped files.", "yellow")
    say(f"Unit: {record['unit']}")
    if record["text_columns"]:
        say(f"Text: column {', '.join(record['text_columns'])}")
    if dates := record["dates"]:
        undated = f"; {dates['undated']:,} documents have none" * (dates["undated"] > 0)
        say(f"Dates: {dates['first']} to {dates['last']}, from the {dates['source']}{undated}")
    if record["columns"]:
        shown = (
            pl.col("commonest").list.eval(pl.element().str.head(40)).list.join(", ").str.head(70)
        )
        show_frame(pl.DataFrame(record["columns"]).with_columns(shown).rename({"name": "column"}))
    periods = record["periods"]
    show_frame(pl.DataFrame(periods).drop("samples").rename({"name": "period"}))
    for period in periods[:: max(len(periods) - 1, 1)]:
        say(f"From {period['name']}, as written and as read:", "bold")
        for sample in period["samples"]:
            say("  " + shorten(sample["text"], 200), "dim")
            say("  " + shorten(" ".join(w.replace(" ", "_") for w in sample["words"]), 200))
    if record["targets"]:
        targets = pl.DataFrame(record["targets"])
        counts = {p["name"]: pl.col("counts").list.get(n) for n, p in enumerate(periods)}
        show_frame(
            targets.select(
                pl.col("target").alias("as typed"), pl.col("word").alias("as read"), **counts
            )
        )
    show_notes(record["notes"])
