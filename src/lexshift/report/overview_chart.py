"""The chart of all words: change against frequency."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from lexshift.report.charts import AMBER, Spec, chart, field

# Verdicts differ in shape and in lightness as well as in colour.
_VERDICTS = {
    "changed": ("#b3261e", "triangle-up"),
    "unclear": ("#9aa0a6", "square"),
    "stable": ("#5aa9e6", "circle"),
}
_POINTS = 15_000  # that a browser draws in half a second
_NAMED, _TRIED = 14, 60  # labels, and the leading words that are tried for one
_BANDED = 60  # the fewest words that a band can be drawn from
_HEIGHT = 380  # pixels, so that the chart and its title fit a laptop's screen
_WIDTHS = {"narrow": 270, "wide": 560}  # of the plot in pixels: at least this on a phone, or a desk
_LETTER, _LINE, _GAP = 6.8, 13, 6  # pixels: a letter's width, a label's height, a point's reach
_SIDES = ((0, -1), (1, 0), (-1, 0), (0, 1))  # where a label may stand: above, right, left, below


def overview(
    table: pl.DataFrame, most: int = _POINTS, names: Mapping[str, str] = {}
) -> Spec | None:
    """Beyond `most` words, those of every verdict are thinned alike, and the chart says so.

    `names` are what verdicts are called in a run on groups.
    """
    uses = 2 / (1 / pl.col("count_old") + 1 / pl.col("count_new"))
    words = table.with_columns(uses=uses.round(1)).drop_nulls(["distance", "uses"])
    words = words.filter(pl.col("uses") > 0)
    if words.is_empty():
        return None
    step = -(-len(words) // most)
    shown = words.gather_every(step).select("word", "verdict", "uses", pl.col("distance").round(3))
    note = f"Each point is one of the {len(words):,} words with a distance."
    if step > 1:
        note = f"One in {step} of the {len(words):,} words is drawn, evenly down the ranking."

    x = field(
        "uses",
        "Uses (harmonic mean of the two sides)",
        scale={"type": "log", "nice": False, "padding": 12},
        axis={"format": "~s", "tickCount": 5, "grid": False},
    )
    top = 1.08 * max(words.select(pl.max_horizontal("^(distance|noise)$").max()).item(), 0.01)
    place = {"x": x, "y": field("distance", "Distance", scale={"domain": [0, top], "nice": False})}
    kinds = [kind for kind in _VERDICTS if kind in shown["verdict"]]
    called = [names.get(kind, kind) for kind in kinds]
    colours, shapes = (
        field("verdict", None, "nominal", scale={"domain": called, "range": list(looks)})
        for looks in zip(*(_VERDICTS[kind] for kind in kinds), strict=True)
    )
    many = len(shown) > 300
    points = place | {
        "color": colours | {"legend": {"symbolOpacity": 1}},
        "shape": shapes,
        "opacity": {
            "condition": {
                "test": f"datum.verdict == '{names.get('changed', 'changed')}'",
                "value": 0.85,
            },
            "value": 0.35 if many else 0.9,
        },
        "tooltip": [field(c, c, "nominal") for c in shown.columns],
    }
    mark = {"type": "point", "filled": True, "size": 20 if many else 70, "cursor": "pointer"}
    chance, meaning = _chance(words, x)
    layers = [
        {"mark": mark | {"aria": False}, "encoding": points},
        *chance,
        _labels(shown, top, place),
    ]
    # The leading words are drawn last, on top.
    rows = shown.reverse().with_columns(pl.col("verdict").replace(names)).to_dicts()
    title = f"{'Difference' if names else 'Change'} against frequency"
    return chart(title, rows, layers, _HEIGHT, f"{note} {meaning}")


def _chance(words: pl.DataFrame, x: Spec) -> tuple[list[Spec], str]:
    """What a distance should be held against, and a sentence that says what that is."""
    noisy = "noise" in words
    if len(words) < _BANDED and not noisy:
        return [], ""
    if len(words) < _BANDED:
        stems = {
            "data": {"values": words.select("uses", "noise", low=0).to_dicts()},
            "mark": {"type": "rule", "color": AMBER, "opacity": 0.5, "strokeWidth": 6},
            "encoding": {"x": x, "y": field("low", "Distance"), "y2": {"field": "noise"}},
        }
        return [stems], "Chance alone would leave each word within the bar below it."
    distance = pl.col("distance")
    low, high = distance.quantile(0.05), distance.quantile(0.95)
    if noisy:
        low, high = pl.lit(0), pl.median("noise")
    # Bins are narrower among the commonest words, which are few and far apart.
    bins = (pl.col("uses").rank("ordinal") / pl.len()).pow(3) * min(len(words) // 15 + 1, 20)
    band = words.group_by(bins.ceil().alias("bin")).agg(pl.median("uses"), low=low, high=high)
    band = band.sort("uses").drop("bin").drop_nulls()
    ends = [
        band.head(1).with_columns(uses=words["uses"].min()),
        band.tail(1).with_columns(uses=words["uses"].max()),
    ]
    edge = {"color": AMBER, "strokeWidth": 1.5}
    area = {
        "data": {"values": pl.concat([band, *ends]).sort("uses").to_dicts()},
        "mark": {"type": "area", "color": AMBER, "opacity": 0.3, "aria": False},
        "encoding": {"x": x, "y": field("high", "Distance"), "y2": {"field": "low"}},
    }
    line = area | {"mark": {"type": "line", "aria": False} | edge}
    line["encoding"] = {"x": x, "y": field("high", "Distance")}
    if noisy:
        return [area, line], "Chance alone would leave a word in the shaded band."
    return [area, line], "The band holds nine in ten of the words of each frequency."


def _labels(words: pl.DataFrame, top: float, place: Spec) -> Spec:
    """Names for the leading words, where they cover no point and no other name."""
    across = np.log(words["uses"].to_numpy())
    across = (across - across.min()) / np.ptp(across) if np.ptp(across) else across * 0 + 0.5
    down, rows = (1 - words["distance"].to_numpy() / top) * _HEIGHT, []
    for size, width in _WIDTHS.items():
        spots = np.column_stack([across * width, down])
        centres, reaches = spots, np.full(spots.shape, _GAP / 2)  # of all that is drawn
        for spot, row in zip(spots, words.head(_TRIED).iter_rows(named=True), strict=False):
            reach = np.array([len(row["word"]) * _LETTER, _LINE]) / 2
            for side in _SIDES if len(centres) < len(spots) + _NAMED else ():
                shift = side * (reach + _GAP)
                inside = reach[0] - 12 <= spot[0] + shift[0] <= width + 12 - reach[0]
                if inside and not (abs(centres - spot - shift) < reaches + reach).all(1).any():
                    centres, reaches = (
                        np.vstack([centres, spot + shift]),
                        np.vstack([reaches, reach]),
                    )
                    rows.append(row | {"size": size, "dx": float(shift[0]), "dy": float(shift[1])})
                    break
    shifts = {name: {"expr": f"datum.{name}"} for name in ("dx", "dy")}
    return {
        "data": {"values": rows},
        "transform": [{"filter": f"datum.size == (width < {_WIDTHS['wide']} ? 'narrow' : 'wide')"}],
        "mark": {"type": "text", "fontSize": 12, "cursor": "pointer"} | shifts,
        "encoding": place | {"text": field("word", None, "nominal")},
    }
