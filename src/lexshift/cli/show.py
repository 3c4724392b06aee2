"""Results in the terminal."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import TYPE_CHECKING, Any

from rich.console import Console, RenderableType
from rich.text import Text

from lexshift.notes import foremost
from lexshift.report.console import cell, frame_table, plain

if TYPE_CHECKING:
    from pathlib import Path

    import polars as pl

    from lexshift.execution.cache import Entry
    from lexshift.run.result import Result, Stability

_ROWS = 25  # with the notes, about one screen


def say(text: object = "", style: str = "", stderr: bool = False) -> None:
    show(plain(text, style), stderr)


def show(part: RenderableType, stderr: bool = False) -> None:
    """A line of text is wrapped for a terminal only."""
    console = Console(stderr=stderr)
    console.print(part, soft_wrap=isinstance(part, Text) and (stderr or not console.is_terminal))


def show_result(result: "Result") -> None:
    from lexshift.explain.highlights import titled_lists
    from lexshift.report.phrasing import verdict_names
    from lexshift.report.prose import standing_apart

    table, called = result.table, verdict_names(result.record)
    periods, comparison = result.record["periods"], result.record["command"] == "compare"
    sides = [""] * len(periods) if called else ["old: ", "new: "]
    for side, period in zip(sides, periods if comparison else (), strict=False):
        sizes = ((name, period.get(name)) for name in ("documents", "words", "vectors"))
        size = ", ".join(f"{count:,} {name}" for name, count in sizes if count)
        say(f"{side}{period['name']} ({size})")
    if not comparison:
        words = sum(period["words"] for period in periods)
        span = f"{periods[0]['name']} to {periods[-1]['name']}"
        say(f"{len(periods)} periods, {span} ({words:,} words)")
    first, notes = foremost(result.notes)
    for note in first:
        say(note, "bold yellow")
    targeted = "target" in table
    rows = table.head(4 * _ROWS) if targeted else table.drop_nulls("score").head(_ROWS)
    counted = ("others", "group") if len(periods) > 2 else result.periods
    titles = dict(
        zip(("count_old", "count_new"), counted if called else ("old", "new"), strict=True)
    )
    show(frame_table(_for_reading(rows), called | titles))
    tally = dict(table["verdict"].value_counts().iter_rows())
    plural = called and called | {"changed": "differ"}
    kinds = ("changed", "unclear", "stable", "new", "gone", "rare")
    say(", ".join(f"{tally[k]:,} {plural.get(k, k)}" for k in kinds if k in tally), "bold")
    for sentence in standing_apart(table):
        say(sentence)
    for title, _, listed in () if targeted else titled_lists(table, result.record):
        say(f"{title}: " + ", ".join(f"{w} ({when})" if when else w for w, when in listed))
    show_notes(notes)


def _for_reading(rows: "pl.DataFrame") -> "pl.DataFrame":
    """The columns that fit a terminal."""
    import polars as pl

    from lexshift.report.robustness import shown_robustness

    def digits(name: str) -> pl.Expr:
        return pl.col(name).map_elements("{:.2f}".format, pl.String)

    columns = {
        "word": pl.col("word")
        + pl.when("likely_name").then(pl.lit(" (name)")).otherwise(pl.lit("")),
        "verdict": pl.col("verdict"),
        "score": pl.col("score"),
        "distance": pl.col("distance"),
    }
    if "change_point" in rows:
        columns["when"] = pl.col("change_point")
    elif "apart" in rows:
        columns["apart"] = pl.col("apart")
    elif "distance_low" in rows:
        columns["95%"] = digits("distance_low") + "-" + digits("distance_high")
    if "distance_low" in rows:
        columns["q"] = pl.col("q_value")
    if "robust" in rows:
        columns["checks"] = shown_robustness()
    if "earlier_verdict" in rows:
        columns["earlier"] = pl.col("earlier_verdict")
    if "rank_sd" in rows:
        columns |= {"sd": pl.col("rank_sd"), "se": pl.col("rank_se"), "angle": pl.col("angle")}
    shown = rows.select(**columns, count_old="count_old", count_new="count_new")
    return shown.select(column for column in shown if column.is_not_null().any())


def show_notes(notes: Iterable[str]) -> None:
    for note in notes:
        say(f"- {note}", "dim")


def show_differences(differences: Mapping[str, Any]) -> None:
    for kind, sentences in differences.items():
        say(f"The {kind} {'differ:' if sentences else 'are the same.'}", "bold")
        for sentence in sentences:
            say(f"- {sentence}")


def show_stability(stability: "Stability") -> None:
    table = stability.table
    show(frame_table(table.pivot("unit", index="dim", values="rank_sd")))
    means = table.group_by("unit").mean().sort("rank_sd").select("unit", "rank_sd").iter_rows()
    say("Mean over sizes, most consistent first: " + ", ".join(f"{u} {sd:.3f}" for u, sd in means))
    show_notes(stability.notes)


def show_evaluation(measures: dict[str, Any]) -> None:
    for name, value in measures.items():
        if name != "unscored":
            say(f"{name:<18} {'undefined' if value is None else cell(value)}")
    if measures["unscored"]:
        say(
            "No score, so counted as not changed and ranked last: "
            + ", ".join(measures["unscored"])
        )


def show_cache(folder: "Path", entries: "list[Entry]", abandoned: int) -> None:
    """`abandoned` is the bytes that killed runs have left."""
    kinds = {"train": "models"} | dict.fromkeys(
        ("scan", "words", "join", "buildindex"), "encoded text"
    )
    groups: dict[str, list[Entry]] = {}
    for entry in entries:
        groups.setdefault(kinds.get(entry.path.name.split("-")[0], "measurements"), []).append(
            entry
        )
    say(f"{folder}: {(sum(entry.size for entry in entries) + abandoned) / 1e6:,.0f} MB", "bold")
    if abandoned:
        say(f"  left by killed runs: {abandoned / 1e6:,.0f} MB, which --clear removes")
    for kind, some in sorted(groups.items()):
        size, used = sum(entry.size for entry in some) / 1e6, date.fromtimestamp(some[-1].used)
        say(f"  {kind}: {len(some):,} items, {size:,.0f} MB, last used {used}")
