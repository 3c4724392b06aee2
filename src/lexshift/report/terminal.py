"""An explanation as text for a terminal."""

import io
import re
from typing import Any

from rich import box
from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from lexshift.report.phrasing import credit, figures, percent

_TRENDS = {"gained": "green", "grew": "green", "lost": "red", "shrank": "red"}


def plain(text: object, style: str = "") -> Text:
    """Text that neither Rich nor the terminal takes for an instruction."""
    return Text(re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "\ufffd", str(text)), style)


def table_of(*columns: str, numbers: tuple[str, ...] = ()) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True, show_edge=False)
    for name in columns:
        table.add_column(
            plain(name), justify="right" if name in numbers else "left", overflow="fold"
        )
    return table


def explanation_parts(found: dict[str, Any]) -> Group:
    parts: list[RenderableType] = [
        plain(found["summary"], "bold"),
        plain(figures(found["row"]), "dim"),
    ]

    def section(title: str, body: RenderableType) -> None:
        parts.extend(["", plain(title, "bold"), Padding(body, (0, 0, 0, 2), expand=False)])

    neighbours, grid = found["neighbours"], Table.grid(padding=(0, 2))
    lists = {side: neighbours[side] for side in ("lost", "kept", "gained")}
    lists["respelled"] = [" → ".join(pair) for pair in neighbours["respelled"]]
    for side, words in lists.items():
        if words:
            grid.add_row(plain(side, _TRENDS.get(side, "")), plain(", ".join(words)))
    if grid.rows:
        section("Neighbours", grid)
    if found["senses"]:
        sides = found["old"], found["new"]
        table = table_of("", "typical context", *sides, "trend", numbers=sides)
        for number, sense in enumerate(found["senses"], 1):
            cells = (
                number,
                ", ".join(sense["labels"]),
                percent(sense["share_old"]),
                percent(sense["share_new"]),
            )
            table.add_row(
                *map(plain, cells), plain(sense["trend"], _TRENDS.get(sense["trend"], ""))
            )
        section("Senses", table)
    if any("neighbours" in row for row in found["timeline"]):
        section("Over time", _timeline(found["timeline"]))
    for side in ("old", "new"):
        if examples := found[f"examples_{side}"]:
            grid = Table.grid(padding=(0, 1))
            for example in examples:
                grid.add_row("•", _quotation(example))
            section(f"Sentences: {found[side]}", grid)
    return Group(*parts)


def _timeline(rows: list[dict[str, Any]]) -> Table:
    numbers = "uses", "per million", "distance", "noise"
    table = table_of("period", *numbers, "neighbours", numbers=numbers)
    for row in rows:
        path = ["" if row.get(name) is None else f"{row[name]:.2f}" for name in numbers[2:]]
        cells = (
            row["name"] + " (thin)" * row["thin"],
            f"{row['count']:,}",
            f"{row['per_million']:,.1f}",
        )
        table.add_row(*map(plain, (*cells, *path, ", ".join(row["neighbours"][:4]))))
    return table


def _quotation(example: dict[str, Any]) -> Text:
    """The word is marked by signs as well, for a terminal or a file without styles."""
    text, start, end = example["text"], example["start"], example["end"]
    word = plain(f"*{text[start:end]}*", "bold cyan")
    return Text.assemble(
        plain(text[:start]), word, plain(text[end:]), plain(f" ({credit(example)})", "dim")
    )


def explanation_text(found: dict[str, Any]) -> str:
    Console(file=(out := io.StringIO()), width=100, force_jupyter=False).print(
        explanation_parts(found)
    )
    return re.sub(r" +\n", "\n", out.getvalue()).rstrip()
