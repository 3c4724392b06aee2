"""Charts, as Vega-Lite specifications."""

from typing import Any

import numpy as np
import polars as pl

Spec = dict[str, Any]
# Told apart with any kind of colour blindness, on white and on black.
SENSES = ("#d55e00", "#e6a817", "#8c8c8c", "#cc79a7", "#009e73", "#2a7fc1")
_VERDICTS = {"changed": "#d1402f", "unclear": "#9aa0a6", "stable": "#2a7fc1"}
_BAND, _LINE = "#8c96a3", "#2a7fc1"
_POINTS, _NAMED = 5000, 14


def sense_colours(count: int) -> list[str]:
    """Senses come in order from the most lost to the most gained: from warm to cool."""
    picks = {1: [5], 2: [0, 5], 3: [0, 2, 5], 4: [0, 1, 4, 5], 5: [0, 1, 2, 4, 5]}
    return [SENSES[n] for n in picks.get(count, range(count))]


def field(name: str, title: str | None, kind: str = "quantitative", **more: Any) -> Spec:
    return {"field": name, "title": title, "type": kind, **more}


def chart(title: str, rows: list[dict], layers: list[Spec], height: int = 230) -> Spec:
    axis = {"labelFontSize": 11, "titleFontSize": 12, "titleFontWeight": "normal", "domain": False}
    return {
        "title": {
            "text": title,
            "anchor": "start",
            "fontSize": 14,
            "fontWeight": 600,
            "offset": 12,
        },
        "description": title,
        "width": 680,
        "height": height,
        "autosize": {"type": "fit-x", "contains": "padding"},
        "data": {"values": rows},
        "layer": layers,
        "config": {
            "view": {"stroke": None},
            "axis": axis | {"gridColor": _BAND, "gridOpacity": 0.2, "tickColor": _BAND},
            "legend": {"orient": "bottom", "labelFontSize": 12, "labelLimit": 260},
        },
    }


def overview(table: pl.DataFrame) -> Spec | None:
    """Change against frequency, with the band that chance fills or else the band of most words."""
    uses = 2 / (1 / pl.col("count_old") + 1 / pl.col("count_new"))
    words = table.with_columns(uses=uses.round(1)).drop_nulls(["distance", "uses"])
    if words.is_empty():
        return None
    distance, noisy = pl.col("distance"), "noise" in table
    edges = (
        (pl.lit(0), pl.median("noise"))
        if noisy
        else (distance.quantile(0.05), distance.quantile(0.95))
    )
    bins = pl.col("uses").log().rank("ordinal").truediv(pl.len()).pow(3) * min(
        len(words) // 15 + 1, 20
    )
    band = words.group_by(bins.ceil().alias("bin")).agg(
        pl.median("uses"), low=edges[0], high=edges[1]
    )
    band = band.sort("uses").drop("bin").drop_nulls()
    ends = [
        band.head(1).with_columns(uses=words["uses"].min()),
        band.tail(1).with_columns(uses=words["uses"].max()),
    ]
    band = pl.concat([band, *ends]).sort("uses")
    top, rest = words.head(_POINTS // 5), words.slice(_POINTS // 5)
    shown = pl.concat([top, rest.gather_every(len(rest) // (_POINTS - len(top)) + 1)]).reverse()
    shown = shown.select("word", "verdict", "uses", distance.round(3))

    x = field(
        "uses",
        "Uses (harmonic mean of the two sides)",
        scale={"type": "log", "nice": False, "padding": 8},
        axis={"format": "~s", "tickCount": 5, "grid": False},
    )
    place = {"x": x, "y": field("distance", "Distance")}
    kinds = [kind for kind in _VERDICTS if kind in shown["verdict"]]
    name = "noise" if noisy else "9 words in 10"
    scale = {"domain": [*kinds, name], "range": [*map(_VERDICTS.get, kinds), "#e6a817"]}
    points = place | {
        "color": field("verdict", None, "nominal", scale=scale, legend={"symbolOpacity": 1}),
        "opacity": {
            "condition": {"test": "datum.verdict == 'changed'", "value": 0.85},
            "value": 0.4,
        },
        "tooltip": [field(c, c, "nominal") for c in shown.columns],
    }
    layers = [
        {
            "mark": {
                "type": "circle",
                "size": 22 if len(shown) > 300 else 60,
                "aria": False,
                "cursor": "pointer",
            },
            "encoding": points,
        },
        {
            "data": {"values": band.to_dicts()},
            "mark": {"type": "area", "color": "#e6a817", "opacity": 0.3, "aria": False},
            "encoding": {"x": x, "y": field("low", "Distance"), "y2": {"field": "high"}},
        },
        {
            "data": {"values": _apart(shown.reverse())},
            "mark": {"type": "text", "dy": -9, "fontSize": 12},
            "encoding": place | {"text": field("word", None, "nominal")},
        },
    ]
    return chart("Change against frequency", shown.to_dicts(), layers, height=380)


def _apart(words: pl.DataFrame) -> list[dict]:
    """The first few of the words, less those whose labels would collide."""
    spots = words.select(pl.col("uses").log(), "distance").to_numpy()
    spots = spots / np.maximum(np.ptp(spots, axis=0), 1e-9)
    chosen: list[int] = []
    for number, spot in enumerate(spots[: 3 * _NAMED]):
        if not (np.abs(spots[chosen] - spot) < (0.13, 0.05)).all(axis=1).any():
            chosen.append(number)
    return words[chosen[:_NAMED]].to_dicts()


def word_charts(found: dict[str, Any]) -> dict[str, Spec]:
    """A word's charts over time, by name. Two stretches need none."""
    history, word = found["timeline"], found["word"]
    if len(history) < 3:
        return {}
    names = [row["name"] + " (thin)" * row.get("thin", False) for row in history]
    keys = "per_million", "count", "distance", "distance_low", "distance_high", "noise"
    rows = [
        {"name": name} | {key: row.get(key) for key in keys}
        for name, row in zip(names, history, strict=True)
    ]
    axis = {"labelAngle": -50, "labelOverlap": len(names) > 16, "ticks": False}
    x = field("name", None, "ordinal", scale={"domain": names}, axis=axis)
    charts = {}
    if any(row["distance"] for row in rows):
        charts["path"] = chart(f"“{word}”: distance from its first period", rows, _path(x))
    if len(found["senses"]) > 1:
        charts["senses"] = _senses(found, names, x)
    bars = {
        "x": x,
        "y": field("per_million", "Per million words"),
        "tooltip": field("count", "Uses"),
    }
    layer = {"mark": {"type": "bar", "color": _BAND}, "encoding": bars}
    return charts | {"frequency": chart(f"“{word}”: frequency", rows, [layer], height=190)}


def _path(x: Spec) -> list[Spec]:
    def layer(label: str, mark: Spec, y: str, **more: Spec) -> Spec:
        scale = {"domain": ["distance, with 95% interval", "noise"], "range": [_LINE, "#e6a817"]}
        colour = {"datum": label, "scale": scale, "title": None, "legend": {"symbolOpacity": 1}}
        return {
            "mark": mark,
            "encoding": {"x": x, "y": field(y, "Distance"), "color": colour, **more},
        }

    label = "distance, with 95% interval"
    return [
        layer("noise", {"type": "area", "opacity": 0.3}, "noise"),
        layer(label, {"type": "rule"}, "distance_low", y2={"field": "distance_high"}),
        layer(label, {"type": "line", "point": True}, "distance"),
    ]


def _senses(found: dict[str, Any], names: list[str], x: Spec) -> Spec:
    labels = [f"{n}. {', '.join(s['labels'][:3])}" for n, s in enumerate(found["senses"], 1)]
    rows = [
        {"name": name, "sense": label, "share": share, "uses": row.get("sampled")}
        for name, row in zip(names, found["timeline"], strict=True)
        for label, share in zip(labels, row["shares"] or (), strict=False)
    ]
    scale = {"domain": labels, "range": sense_colours(len(labels))}
    encoding = {
        "x": x,
        "y": field(
            "share", "Share of uses", stack="normalize", axis={"format": "%", "tickCount": 4}
        ),
        "color": field("sense", None, "nominal", scale=scale, legend={"direction": "vertical"}),
        "tooltip": [
            field("sense", "Sense", "nominal"),
            field("share", "Share", format=".0%"),
            field("uses", "Uses sampled"),
        ],
    }
    sizes = [
        {"name": name, "uses": row["sampled"]}
        for name, row in zip(names, found["timeline"], strict=True)
        if row["shares"] and "sampled" in row and len(names) <= 20
    ]
    above = {
        "data": {"values": sizes},
        "mark": {"type": "text", "y": -7, "fontSize": 10},
        "encoding": {"x": x, "text": field("uses", None, "nominal")},
    }
    title = f"“{found['word']}”: senses over time" + ", with the uses sampled" * bool(sizes)
    return chart(title, rows, [{"mark": "bar", "encoding": encoding}, above], 190)
