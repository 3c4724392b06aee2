"""Results in the terminal."""

import re
from typing import TYPE_CHECKING, Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

if TYPE_CHECKING:
    import polars as pl

    from lexshift.result import Result, Stability

_STYLES = {"changed": "bold red", "stable": "green", "unclear": "yellow"}
_ROWS = 25


def plain(text: object, style: str = "") -> Text:
    """Text that neither Rich nor the terminal takes for an instruction."""
    return Text(re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "\ufffd", str(text)), style)


def say(text: object = "", style: str = "", stderr: bool = False) -> None:
    console = Console(stderr=stderr)
    console.print(plain(text, style), soft_wrap=stderr or not console.is_terminal)


def show_frame(frame: "pl.DataFrame") -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for name, kind in frame.schema.items():
        table.add_column(
            plain(name), justify="right" if kind.is_numeric() else "left", overflow="fold"
        )
    for row in frame.iter_rows(named=True):
        table.add_row(
            *(
                plain(_cell(v), _STYLES.get(v, "") if name == "verdict" else "")
                for name, v in row.items()
            )
        )
    Console().print(table)


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.0e}" if 0 < abs(value) < 0.001 else f"{value:.3f}"
    return "" if value is None else f"{value:,}" if isinstance(value, int) else str(value)


def show_result(result: "Result") -> None:
    table = result.table
    for side, period in zip(("old", "new"), result.record["periods"], strict=True):
        size = f"{period['documents']:,} documents, {period['words']:,} words"
        say(f"{side}: {period['name']} ({size})")
    targeted = "target" in table
    rows = table.head(4 * _ROWS) if targeted else table.drop_nulls("score").head(_ROWS)
    wanted = ["word", "verdict", "score", "distance", "q_value", "rank_sd", "rank_se", "angle"]
    columns = [c for c in wanted if c in rows and rows[c].is_not_null().any()]
    show_frame(rows.select(*columns, old="count_old", new="count_new"))
    tally = dict(table["verdict"].value_counts().iter_rows())
    kinds = ("changed", "unclear", "stable", "new", "gone", "rare")
    say(", ".join(f"{tally[kind]:,} {kind}" for kind in kinds if kind in tally), "bold")
    for kind in () if targeted else ("new", "gone"):
        if kind in tally:
            say(f"{kind}: " + ", ".join(table.filter(verdict=kind)["word"].head(12)))
    show_notes(result.notes)


def show_notes(notes: list[str]) -> None:
    for note in notes:
        say(f"- {note}", "dim")


def show_stability(stability: "Stability") -> None:
    table = stability.table
    show_frame(table.pivot("unit", index="dim", values="rank_sd"))
    means = table.group_by("unit").mean().sort("rank_sd").select("unit", "rank_sd").iter_rows()
    say("Mean over sizes, most consistent first: " + ", ".join(f"{u} {sd:.3f}" for u, sd in means))
    show_notes(stability.notes)


def show_evaluation(measures: dict[str, Any]) -> None:
    for name, value in measures.items():
        if name != "unscored":
            say(f"{name:<18} {'undefined' if value is None else _cell(value)}")
    if measures["unscored"]:
        say(
            "No score, so counted as not changed and ranked last: "
            + ", ".join(measures["unscored"])
        )
