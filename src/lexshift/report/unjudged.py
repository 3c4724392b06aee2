"""Why a word of the corpus is not in a run's table."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from lexshift.explain.summary import within
from lexshift.methods.listing import word_like
from lexshift.notes import some
from lexshift.report.word_table import ABSENT, shown_verdict
from lexshift.schema import Record

# The first that holds is given. They are filled in from the run's settings.
REASONS = {
    "target": "It is not one of this run's targets.",
    "form": "Numbers and single letters are judged only as targets.",
    "name": "It looks like a name, and this run leaves names out (--hide-names).",
    "uses": "A word needs {min_uses} uses on each side (--min-uses), unless it is a target.",
    "spread": "Its uses are in too few documents, or in repeated sentences.",
    "vectors": "The vectors do not have it on both sides.",
}


def left_out(table: pl.DataFrame, record: Record) -> str:
    """Sentences for the findings, on the targets without a score and on hidden names."""
    if "target" not in table:
        return " Likely names are left out (`--hide-names`)." * record["settings"]["hide_names"]
    unscored = table.filter(pl.col("score").is_null()).with_columns(shown_verdict())
    kinds = {
        ABSENT: "Not in the texts",
        "rare": "Too rare to judge",
        "new": f"Only {within(record['periods'][-1]['name'])}",
        "gone": f"Only {within(record['periods'][0]['name'])}",
    }
    if len(record["periods"]) > 2 and not record["settings"]["by"]:
        kinds |= {"new": "New", "gone": "Fallen out of use"}
    elif len(record["periods"]) > 2:
        kinds["new"] = "Only in one group"
    named = {kind: [f"“{w}”" for w in unscored.filter(verdict=kind)["target"]] for kind in kinds}
    return "".join(f" {kinds[kind]}: {some(words, 5)}." for kind, words in named.items() if words)


def reasons(
    words: pl.DataFrame, table: pl.DataFrame, record: Record, parts: Mapping[str, Any]
) -> list[str]:
    """For each of these rows of the run's `words`, a key of `REASONS`."""
    if "target" in table or "counts" not in words:
        return ["target" if "target" in table else "vectors"] * len(words)
    settings, periods = record["settings"], parts["bins"]["period"].to_numpy()
    counts = words["counts"].to_numpy() @ (periods[:, None] == np.arange(len(record["periods"])))
    before = counts.cumsum(axis=1)[:, :-1]
    best = np.minimum(before, counts.sum(axis=1, keepdims=True) - before).max(axis=1, initial=0)
    hidden = np.zeros(len(words), bool)
    if settings["hide_names"] and "likely_name" in words:
        hidden = words["likely_name"].fill_null(False).to_numpy()
    tests = [
        ~word_like(words["word"], record["wording"]["unit"]),
        hidden,
        best < settings["min_uses"],
    ]
    return np.select(tests, ["form", "name", "uses"], "spread").tolist()


def why_unjudged(
    word: str, table: pl.DataFrame, record: Record, parts: Mapping[str, Any]
) -> str | None:
    """None for a word of the table, and for one whose page says all that is known."""
    row = parts["words"].filter(word=word)
    if row.is_empty() or "verdict" not in table or word in table["word"]:
        return None
    return REASONS[reasons(row, table, record, parts)[0]].format(**record["settings"])
