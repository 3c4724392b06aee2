"""What a question found, and the wording that all questions share."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from lexshift.corpus.design.selection import Selection

SIGNIFICANT = 0.05  # the level that journals expect; it words summaries, and the tables have p


@dataclass(frozen=True)
class Findings:
    title: str
    summary: list[str]  # paragraphs
    tables: dict[str, pl.DataFrame]  # the first is the main one
    notes: list[str]
    design: dict[str, Any]  # what was asked, and what was chosen unasked


def described(selection: Selection) -> dict[str, Any]:
    """The part of `Findings.design` that every question has."""
    groups, periods = selection.groups, selection.periods
    return {
        "by": groups and groups.column,
        "groups": groups and groups.names,
        "periods": periods and periods.names,
        "documents": int(selection.chosen.sum()),
        "cluster": selection.cluster,
    }


def table(rows: list[dict[str, Any]], **schema: Any) -> pl.DataFrame:
    """Rows as a frame, with null in place of NaN."""
    return pl.DataFrame(rows, schema=schema).fill_nan(None)


def quoted(word: str) -> str:
    return f"“{word}”"


def chance(p: float, name: str = "p") -> str:
    return f"{name} < 0.001" if p < 0.001 else f"{name} = {p:.3f}"


def signed(value: float) -> str:
    return f"{value:+.4f}".replace("-", "−")
