"""Charts, as Vega-Lite specifications.

A row with a `filter` can be clicked in the explorer, which then shows the uses that pass it.
"""

from textwrap import wrap
from typing import Any

Spec = dict[str, Any]
# They differ in lightness, and so are told apart in grey and with any kind of colour blindness.
SENSES = ("#f0a73a", "#c4531f", "#d9dce0", "#3fa58f", "#4d2158", "#2166ac")
_PALE = ("#f0a73a", "#d9dce0", "#3fa58f")  # which take dark lettering
GREY, BLUE, AMBER = "#8c96a3", "#2a7fc1", "#e6a817"
LOOKS = "filter", "pale", "base"  # keys of a row that say how to draw it, and are no data
_LETTERED = 0.09  # the least share of a bar that has room for its sense's number
_LINE_LENGTH = 110  # characters of a note that fit a chart's width
_MARGIN = 60  # pixels beside a panel, for its axis
_LEVEL = 85  # letters of an axis's labels that fit side by side
_ROOMY = 20  # the most bars that have room for figures


def sense_colours(count: int) -> list[str]:
    """Senses come in order from the most lost to the most gained: from warm to cool."""
    picks = {1: [5], 2: [0, 5], 3: [0, 2, 5], 4: [0, 1, 2, 5], 5: [0, 1, 2, 3, 5]}
    return [SENSES[n % len(SENSES)] for n in picks.get(count, range(count))]


def field(name: str, title: str | None, kind: str = "quantitative", **more: Any) -> Spec:
    return {"field": name, "title": title, "type": kind, **more}


def chart(
    title: str, rows: list[dict], layers: list[Spec], height: int = 230, note: str = ""
) -> Spec:
    axis = {"labelFontSize": 11, "titleFontSize": 12, "titleFontWeight": "normal", "domain": False}
    return {
        "title": {
            "text": title,
            "anchor": "start",
            "fontSize": 14,
            "fontWeight": 600,
            "offset": 12,
            "subtitle": wrap(note, _LINE_LENGTH),
        },
        "description": title,
        "width": 680,
        "height": height,
        "autosize": {"type": "fit-x", "contains": "padding"},
        "data": {"values": rows},
        "layer": layers,
        "config": {
            "view": {"stroke": None},
            "axis": axis | {"gridColor": GREY, "gridOpacity": 0.2, "tickColor": GREY},
            "legend": {"orient": "bottom", "labelFontSize": 12, "labelLimit": 260},
        },
    }


def panels(spec: Spec, name: str, values: list[str]) -> Spec:
    """The chart once for each value of a field, one below another, each with its own scale."""
    header = {"labelOrient": "top", "labelAnchor": "start", "labelAngle": 0, "labelPadding": 4}
    header |= {"labelFontSize": 12, "labelFontWeight": 600}
    inner = {"layer": spec["layer"], "height": spec["height"], "width": spec["width"] - _MARGIN}
    return {key: spec[key] for key in spec if key not in (*inner, "autosize")} | {
        "facet": {"row": field(name, None, "nominal", sort=values, header=header)},
        "spec": inner,
        "spacing": 14,
        "resolve": {"scale": {"y": "independent"}},
    }


def credited(spec: Spec, source: str) -> Spec:
    """For a chart that leaves its page, and so must say what it is of."""
    lines = [*spec["title"].get("subtitle", ()), *wrap(source, _LINE_LENGTH)]
    return spec | {"title": spec["title"] | {"subtitle": lines}}


def drawn(spec: Spec, ending: str) -> bytes:
    """A figure as the bytes of a .svg, .png or .pdf file."""
    import vl_convert

    if ending == ".svg":
        return vl_convert.vegalite_to_svg(spec).encode()
    if ending == ".png":
        return vl_convert.vegalite_to_png(spec, scale=3)
    return vl_convert.vegalite_to_pdf(spec)


def along(names: list[str]) -> Spec:
    """An axis of periods or groups."""
    slanted = len(names) * max(map(len, names), default=0) > _LEVEL
    axis = {"labelAngle": -50 * slanted, "labelOverlap": len(names) > 16, "ticks": False}
    return field("name", None, "ordinal", scale={"domain": names, "type": "band"}, axis=axis)


def word_charts(found: dict[str, Any], fewest: int = 3) -> dict[str, Spec]:
    """A word's charts over time, by name, if it has `fewest` bins. A page needs none for two."""
    history, word = found["timeline"], found["word"]
    if len(history) < fewest:
        return {}
    names = [row["name"] + " (thin)" * row.get("thin", False) for row in history]
    keys = "per_million", "count", "distance", "distance_low", "distance_high", "noise"
    rows = [
        {"name": name, "filter": f"bin={number}"} | {key: row.get(key) for key in keys}
        for number, (name, row) in enumerate(zip(names, history, strict=True))
    ]
    x, charts = along(names), {}
    if any(row["distance"] for row in rows):
        start = "its first period" if (dated := found.get("dated", True)) else "the other groups"
        charts["path"] = chart(f"“{word}”: distance from {start}", rows, _path(x, dated))
    if len(found["senses"]) > 1:
        charts["senses"] = _senses(found, names)
    charts["frequency"] = frequency_chart(word, rows)
    later = [name for name, row in zip(names, history, strict=True) if row["later"]]
    if 0 < len(later) < len(names) and found.get("dated", True):
        turned = found["row"].get("change_point")
        if turned or "thin" not in history[0]:  # A timeline's other words have no turn.
            for spec in charts.values():
                spec["layer"] += _boundary(x, later[0], "turn" if turned else "split")
    return charts


def frequency_chart(word: str, rows: list[dict], note: str = "") -> Spec:
    """`rows` have a `name`, a `count` and a rate `per_million`."""
    bars = {
        "x": along([row["name"] for row in rows]),
        "y": field("per_million", "Per million words"),
        "tooltip": field("count", "Uses", format=","),
    }
    layer = {"mark": {"type": "bar", "color": GREY}, "encoding": bars}
    return chart(f"“{word}”: frequency", rows, [layer], height=190, note=note)


def _boundary(x: Spec, first: str, label: str) -> list[Spec]:
    """A line before the bar that is named `first`."""
    place = {"data": {"values": [{"name": first}]}, "encoding": {"x": x | {"bandPosition": -0.05}}}
    rule = {"type": "rule", "strokeDash": [4, 3], "strokeWidth": 1.5, "y": -16, "y2": "height"}
    text = {"type": "text", "text": label, "y": -23, "fontSize": 11, "fontStyle": "italic"}
    return [place | {"mark": rule}, place | {"mark": text}]


def _path(x: Spec, dated: bool) -> list[Spec]:
    def layer(label: str, mark: Spec, y: str, **more: Spec) -> Spec:
        scale = {"domain": ["distance, with 95% interval", "noise"], "range": [BLUE, AMBER]}
        colour = {"datum": label, "scale": scale, "title": None, "legend": {"symbolOpacity": 1}}
        return {
            "mark": mark,
            "encoding": {"x": x, "y": field(y, "Distance"), "color": colour, **more},
        }

    label = "distance, with 95% interval"
    return [
        layer("noise", {"type": "area" if dated else "bar", "opacity": 0.3}, "noise"),
        layer(label, {"type": "rule"}, "distance_low", y2={"field": "distance_high"}),
        layer(label, {"type": "line", "point": True} if dated else {"type": "circle"}, "distance"),
    ]


def _senses(found: dict[str, Any], names: list[str]) -> Spec:
    labels = [", ".join(sense["labels"][:3]) or "mixed" for sense in found["senses"]]
    bars = [
        {"name": name, "shares": row["shares"], "uses": row.get("sampled"), "filter": f"bin={n}"}
        | {"lows": row.get("lows"), "highs": row.get("highs")}
        for n, (name, row) in enumerate(zip(names, found["timeline"], strict=True))
    ]
    across = "over time" if found.get("dated", True) else "by group"
    return _stacks(f"“{found['word']}”: senses {across}", labels, bars)


def _stacks(title: str, senses: list[str], bars: list[dict]) -> Spec:
    """Each bar has a `name`, the senses' `shares`, `lows` and `highs` or None, and its `uses`.

    Senses are numbered in the bars too, so that nothing rests on colour.
    """
    labels = [f"{number}. {sense}" for number, sense in enumerate(senses, 1)]
    colours, rows = sense_colours(len(senses)), []
    for bar in bars:
        base = 0.0
        for number, share in enumerate(bar["shares"] or ()):
            rows.append(
                {"name": bar["name"], "sense": labels[number], "share": share, "uses": bar["uses"]}
                | {"base": round(base, 3), "number": number + 1, "pale": colours[number] in _PALE}
                | {"filter": f"{bar['filter']}&found_sense={number + 1}"}
                | {end: bar[f"{end}s"][number] for end in ("low", "high") if bar[f"{end}s"]}
            )
            base += share
    x, scale = along([bar["name"] for bar in bars]), {"domain": labels, "range": colours}
    axis: Spec = {"axis": {"format": "%", "tickCount": 4}, "scale": {"domain": [0, 1]}}
    segments = {
        "x": x,
        "y": field("base", "Share of uses", **axis),
        "y2": {"field": "top"},
        "color": field("sense", None, "nominal", scale=scale, legend={"direction": "vertical"}),
        "tooltip": [
            field("sense", "Sense", "nominal"),
            field("share", "Share", format=".0%"),
            field("uses", "Of so many uses", format=","),
        ],
    }
    layers: list[Spec] = [
        {
            "transform": [{"calculate": "min(datum.base + datum.share, 1)", "as": "top"}],
            "mark": {"type": "bar", "stroke": "white", "strokeWidth": 0.5},
            "encoding": segments,
        }
    ]
    sizes = [{"name": b["name"], "uses": b["uses"]} for b in bars if b["shares"] and b["uses"]]
    if len(bars) > _ROOMY or not sizes:
        counts = [size["uses"] for size in sizes]
        note = f"Bars are of {min(counts):,} to {max(counts):,} uses." if counts else ""
        return chart(title, rows, layers, 190, note)
    ink = {"expr": "datum.pale ? 'black' : 'white'"}
    numbers = {
        "transform": [
            {"filter": f"datum.share >= {_LETTERED}"},
            {"calculate": "datum.base + datum.share / 2", "as": "middle"},
        ],
        "mark": {"type": "text", "fontSize": 10, "color": ink, "aria": False},
        "encoding": {"x": x, "y": field("middle", "Share of uses"), "text": {"field": "number"}},
    }
    short = "datum.uses < 1000 ? datum.uses : format(datum.uses, '.2~s')"
    above = {
        "data": {"values": sizes},
        "mark": {"type": "text", "y": -7, "fontSize": 10, "text": {"expr": short}},
        "encoding": {"x": x},
    }
    return chart(title, rows, [*layers, numbers, above], 190, "Above each bar, its number of uses.")
