"""An explanation as text for a terminal."""

from typing import Any

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from lexshift.report.console import plain, table_of
from lexshift.report.phrasing import (
    breadth,
    collocate_lists,
    credit,
    figures,
    percent,
    share_detail,
    sides,
    trend,
)

_TRENDS = {"gained": "green", "grew": "green", "lost": "red", "shrank": "red"}


def explanation_parts(found: dict[str, Any]) -> Group:
    parts: list[RenderableType] = [
        plain(found["summary"], "bold"),
        plain(figures(found["row"]), "dim"),
    ]

    def section(title: str, body: RenderableType) -> None:
        parts.extend(["", plain(title, "bold"), Padding(body, (0, 0, 0, 2), expand=False)])

    neighbours, grid = found["neighbours"], Table.grid(padding=(0, 2))
    lists = [(side, title, neighbours[side]) for side, (title, _) in sides(found).items()]
    lists.append(("", "respelled", [" → ".join(pair) for pair in neighbours["respelled"]]))
    for side, title, words in lists:
        if words:
            grid.add_row(plain(title, _TRENDS.get(side, "")), plain(", ".join(words)))
    if grid.rows:
        section("Neighbours", grid)
    if found["senses"]:
        shown = [side for side in ("old", "new") if found[side]]  # An index may have one period.
        names = tuple(found[side] for side in shown)
        table = table_of("", "typical context", *names, "", numbers=names)
        for number, sense in enumerate(found["senses"], 1):
            cells = (
                number,
                ", ".join(sense["labels"]),
                *(_share(sense, side) for side in shown),
            )
            table.add_row(
                *map(plain, cells), plain(trend(sense, found), _TRENDS.get(sense["trend"], ""))
            )
        section("Senses", table)
    if listed := collocate_lists(found):
        grid = Table.grid(padding=(0, 2))
        for title, rows in listed:
            grid.add_row(
                plain(title), plain(", ".join("{collocate} ({counts})".format(**r) for r in rows))
            )
        section(f"Collocates, with their uses: {found['old']} / {found['new']}", grid)
    if said := breadth(found):
        section("Breadth", plain(said))
    if any("neighbours" in row for row in found["timeline"]):
        dated = found.get("dated", True)
        section("Over time" if dated else "Each group against the rest", _timeline(found, dated))
    for side in ("old", "new"):
        if examples := found[f"examples_{side}"]:
            grid = Table.grid(padding=(0, 1))
            for example in examples:
                grid.add_row("•", _quotation(example))
            section(f"Sentences: {found[side]}", grid)
    return Group(*parts)


def _share(sense: dict[str, Any], side: str) -> str:
    return f"{percent(sense[f'share_{side}'])}\n{share_detail(sense, side)}".rstrip()


def _timeline(found: dict[str, Any], dated: bool) -> Table:
    numbers = "uses", "per million", "distance", "noise"
    table = table_of("period" if dated else "group", *numbers, "neighbours", numbers=numbers)
    for row in found["timeline"]:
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
