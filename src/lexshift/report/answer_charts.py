"""The figures of the questions, as Vega-Lite specifications."""

from collections.abc import Callable
from textwrap import wrap
from typing import TYPE_CHECKING

import polars as pl

from lexshift.report.answers import leading_collocates
from lexshift.report.charts import Spec, chart, field
from lexshift.report.sense_shares import share_figure

if TYPE_CHECKING:
    from lexshift.questions.findings import Findings

# Okabe and Ito's colours, which are told apart with any kind of colour blindness.
_COLOURS = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#4d2158", "#6b6b6b"
_GREY = "#8c96a3"
_ROW = 20  # pixels
_MOST_ROWS = 60  # more labels do not fit a printed page


def _figure(
    found: "Findings", title: str, rows: pl.DataFrame, layers: list[Spec], height: int, note: str
) -> Spec:
    spec = chart(title, rows.to_dicts(), layers, height)
    note += f" Intervals are 95%, clustered by {found.design['cluster']}."
    return spec | {"title": spec["title"] | {"subtitle": wrap(note.strip(), 110)}}


def _colour(name: str, values: list[str]) -> Spec:
    scale = {"domain": values, "range": list(_COLOURS)}
    legend = {"symbolOpacity": 1, "columns": 4} if len(values) > 1 else None
    return field(name, None, "nominal", scale=scale, legend=legend)


def _tips(*names: str) -> list[Spec]:
    text = "word", "group", "collocate", "contrast", "more_in"
    return [
        field(n, n, "nominal")
        if n in text
        else field(n, n, format="," if n in ("uses", "count") else ".3~g")
        for n in names
    ]


def _forest(rows: pl.DataFrame, value: str, title: str, more: Spec, other: str) -> list[Spec]:
    """A point and an interval for each `label`, and a grey tick at the column `other`."""
    labels = rows["label"].unique(maintain_order=True).to_list()
    y = field("label", None, "nominal", sort=labels, axis={"ticks": False, "labelLimit": 300})
    scale = {"scale": {"zero": False}}
    offset = {key: more[key] for key in more if key == "yOffset"}
    return [
        {
            "mark": {"type": "tick", "color": _GREY, "thickness": 2, "size": 12},
            "encoding": {"y": y, "x": field(other, title, **scale), **offset},  # type: ignore[arg-type]
        },
        {
            "mark": {"type": "rule", "strokeWidth": 1.5},
            "encoding": {"y": y, "x": field("low", title), "x2": {"field": "high"}, **more},
        },
        {
            "mark": {"type": "circle", "size": 55, "opacity": 1},
            "encoding": {"y": y, "x": field(value, title), **more},
        },
    ]


_ZERO = {
    "data": {"values": [{}]},
    "mark": {"type": "rule", "color": _GREY},
    "encoding": {"x": {"datum": 0, "type": "quantitative"}},
}


def _collocates(found: "Findings") -> Spec:
    lists = [rows.sort("log_ratio", descending=True) for _, rows in leading_collocates(found)]
    rows = pl.concat(lists).head(_MOST_ROWS).drop("counts")
    label = pl.format("{} ({} / {})", "collocate", "count_first", "count_second")
    rows = rows.with_columns(label=label, general=pl.col("log_ratio") - pl.col("own_log_ratio"))
    first, second = found.design["sides"] or ("the rest", "the group")
    more = {"color": _colour("more_in", rows["more_in"].unique(maintain_order=True).to_list())}
    more["tooltip"] = _tips(
        "collocate", "more_in", "count", "log_ratio", "own_log_ratio", "q_value"
    )  # type: ignore[assignment]
    layers = _forest(rows, "log_ratio", f"Log₂ ratio: {second} against {first}", more, "general")
    note = (
        f"{len(rows)} of {len(found.tables['collocates']):,} collocates, with their counts in "
        f"{first} / {second}, from {found.tables['groups']['uses'].sum():,} uses. A grey tick is "
        "the same ratio in other sentences."
    )
    return _figure(found, found.title, rows, [_ZERO, *layers], _ROW * len(rows), note)


def _levels(found: "Findings") -> Spec:
    rows, design = found.tables["levels"], found.design
    words, both = design["words"], "by" in rows
    title = f"{', '.join(f'“{word}”' for word in words[:6])}{', …' * (len(words) > 6)}: "
    title += found.title[0].lower() + found.title[1:]
    scale = "Breadth" if "toward" not in design else f"Toward {design['toward']} →"
    note = f"From {rows['uses'].sum():,} uses."
    if design.get("control"):
        note += f" Held fixed: {', '.join(design['control'])}."
    tips = _tips("word", "group", "value", "low", "high", "uses")
    if not design["periods"] or len(design["periods"]) == 1:
        if len(design["groups"] or ()) > len(_COLOURS):
            rows = rows.sort("value", descending=True)
        if len(labels := rows["group"].unique(maintain_order=True)) > _MOST_ROWS:
            ends = pl.concat([labels.head(_MOST_ROWS // 2), labels.tail(_MOST_ROWS // 2)])
            rows = rows.filter(pl.col("group").is_in(ends.implode()))
            note += f" Of {len(labels)} groups, these are the {_MOST_ROWS} at the two ends."
        more = {"color": _colour("word", words), "tooltip": tips}
        more |= {"yOffset": field("word", None, "nominal", sort=words)} if len(words) > 1 else {}
        rows = rows.with_columns(label="group")
        layers = _forest(rows, "value", scale, more, "like_words_value")
        height = (_ROW + 6 * len(words)) * rows["label"].n_unique()
        return _figure(found, title, rows, layers, height, f"{note} A grey tick is like words.")
    line = pl.col("word")
    if both:
        line = pl.col("by") if len(words) == 1 else pl.format("{}, {}", "word", "by")
    rows = rows.with_columns(line=line, period="period" if both else "group")
    periods = design["periods"]
    axis = {"labelAngle": 0 if len(periods) <= 9 else -50, "labelOverlap": True, "ticks": False}
    x = field("period", None, "ordinal", scale={"domain": periods}, axis=axis)
    place = {"x": x, "color": _colour("line", rows["line"].unique(maintain_order=True).to_list())}

    def y(name: str) -> Spec:
        return field(name, scale, scale={"zero": False}, axis={"titleLimit": 300})

    layers = [
        {
            "mark": {"type": "line", "strokeDash": [4, 4], "strokeWidth": 1, "opacity": 0.7},
            "encoding": place | {"y": y("like_words_value")},
        },
        {"mark": "rule", "encoding": place | {"y": y("low"), "y2": {"field": "high"}}},
        {
            "mark": {"type": "line", "point": True},
            "encoding": place | {"y": y("value"), "tooltip": tips},
        },
    ]
    return _figure(found, title, rows, layers, 300, f"{note} A dashed line is like words.")


def _regression(found: "Findings") -> Spec:
    label = pl.format("{}: {} ({} uses)", "word", "term", "uses")
    tests = found.tables["tests"]
    rows = tests.with_columns(label=label, usual=pl.col("effect") - pl.col("own_effect"))
    more = {"color": _colour("term", found.design["on"])}
    more["tooltip"] = _tips("word", "contrast", "effect", "p_value", "own_effect", "own_p_value")  # type: ignore[assignment]
    layers = _forest(rows, "effect", "Squared distance, over the variance of uses", more, "usual")
    note = "Each column with the others held fixed. A grey tick is the usual effect in like words."
    return _figure(found, found.title, rows, [_ZERO, *layers], (_ROW + 6) * len(rows), note)


FIGURES: dict[str, Callable[["Findings"], Spec]] = {
    "collocates": _collocates,
    "axis": _levels,
    "breadth": _levels,
    "regress": _regression,
    "senses": share_figure,
}
