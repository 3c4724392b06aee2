"""The tables and the figure of a word's senses."""

from typing import TYPE_CHECKING, Any

import polars as pl

from lexshift.report.charts import BLUE, Spec, along, chart, field, panels
from lexshift.report.phrasing import credit, percent
from lexshift.report.sheets import Sheet

if TYPE_CHECKING:
    from lexshift.questions.findings import Findings

_MOST_GROUPS = 80  # that a figure has room for
_PANEL = 75  # pixels high


def meaning_of_ranges(found: "Findings") -> str:
    if not found.design["coded"]:
        return f"Beneath a share is its 95% interval, clustered by {found.design['cluster']}."
    return (
        "Beneath a share is its 95% interval. It holds however poor the model is, if the coded "
        "uses are a random sample within each of the run's periods."
    )


def ranged(row: dict[str, Any], prefix: str = "") -> str:
    share, low, high = (row[prefix + name] for name in ("share", "low", "high"))
    if share is None:
        return ""
    digits = int(0 < share < 0.01 or high - low < 0.015)
    return f"{share:.{digits}%}\n{100 * low:.{digits}f}–{100 * high:.{digits}f}"


def sense_sheets(found: "Findings") -> list[Sheet]:
    rows = found.tables["senses"].to_dicts()
    columns = {"share": ""} | (
        {"model": "model_", "sample": "sample_"} if "coded" in rows[0] else {}
    )
    cells = [
        [str(r["number"]), r["sense"], _context(r), f"{r['uses']:,}"]
        + [ranged(r, prefix) for prefix in columns.values()]
        for r in rows
    ]
    numbers = "uses", *columns
    examples = [
        [str(r["number"]), f"{e['left']}*{e['word']}*{e['right']} ({e['id']}; {credit(e)})"]
        for r in rows
        for e in r["examples"][:2]
    ]
    return [
        Sheet("Senses", ("", "sense", "typical context", *numbers), numbers, cells),
        *[share_sheet(found)] * (found.tables["shares"]["group"].n_unique() > 1),
        uptake_sheet(found),
        agreement_sheet(found),
        Sheet("Typical sentences", ("sense", "sentence"), (), examples),
    ]


def _context(sense: dict[str, Any]) -> str:
    return ", ".join(label for label in sense["labels"] if label not in sense["sense"].split(", "))


def share_sheet(found: "Findings") -> Sheet:
    """A row for each period or group, and a column for each sense."""
    shares, design = found.tables["shares"], found.design
    sizes = {"uses": "total"} | ({"coded": "coded"} if "coded" in shares else {})
    numbers = *sizes, *(f"sense {number}" for number in found.tables["senses"]["number"])
    rows = [
        [its["group"][0], *(f"{its[c][0]:,}" for c in sizes.values()), *map(ranged, its.to_dicts())]
        for its in shares.partition_by("group")
    ]
    return Sheet("Shares", (design["by"] or "period", *numbers), numbers, rows)


def uptake_sheet(found: "Findings") -> Sheet:
    def year(value: int | None) -> str:
        return "never" if value is None else str(value)

    rows = [
        [
            r["sense"],
            r["group"],
            year(r["year"]),
            f"{year(r['low'])} to {year(r['high'])}",
            f"{r['uses']:,}",
            percent(r["chance_first"]),
        ]
        for r in found.tables.get("uptake", pl.DataFrame()).iter_rows(named=True)
    ]
    numbers = "taken up", "95%", "uses", "chance of being first"
    return Sheet(
        "Who took it up when", ("sense", found.design["by"] or "", *numbers), numbers, rows
    )


def agreement_sheet(found: "Findings") -> Sheet:
    rows = [
        [
            " and ".join(filter(None, (r["first"], r["second"]))),
            f"{r['uses']:,}",
            "" if r["agreed"] is None else f"{r['agreed']:.0%}",
            "undefined" if r["value"] is None else f"{r['measure']} {r['value']:.2f}",
        ]
        for r in found.tables.get("agreement", pl.DataFrame()).iter_rows(named=True)
    ]
    numbers = "uses", "agreed", "beyond chance"
    return Sheet("Agreement", ("between", *numbers), numbers, rows)


def share_figure(found: "Findings") -> Spec:
    """A panel for each sense, so that a small one shows and nothing rests on colour."""
    rows, design = found.tables["shares"], found.design
    sizes = rows.unique("group", maintain_order=True)
    note = f"From {sizes['total'].sum():,} uses, with 95% intervals. "
    note += (
        f"Corrected by {design['coded']:,} coded uses."
        if design["coded"]
        else "Not corrected by coding."
    )
    if len(sizes) > _MOST_GROUPS:
        note += f" Of {len(sizes):,} groups, these are the {_MOST_GROUPS} with most uses."
        rows = rows.join(
            sizes.top_k(_MOST_GROUPS, by="total"), "group", "semi", maintain_order="left"
        )
    rows = rows.with_columns(name="group", label=pl.format("{}. {}", "number", "sense"))
    labels, names = (rows[c].unique(maintain_order=True).to_list() for c in ("label", "name"))
    x = along(names)

    def y(name: str) -> Spec:
        return field(name, None, axis={"format": "~%", "tickCount": 3, "minExtent": 36})

    tips = [field(c, c, "nominal") for c in ("sense", "group")]
    tips += [field(c, c, format=".1%") for c in ("share", "low", "high")]
    marks: list[tuple[Spec, Spec]] = [
        ({"type": "rule", "strokeWidth": 1.5}, {"y": y("low"), "y2": {"field": "high"}}),
        ({"type": "circle", "size": 55, "opacity": 1}, {"y": y("share"), "tooltip": tips}),
    ]
    if design["periods"] and not design["groups"]:
        marks.insert(0, ({"type": "line", "strokeWidth": 1.5, "opacity": 0.5}, {"y": y("share")}))
    layers = [{"mark": m | {"color": BLUE}, "encoding": {"x": x} | more} for m, more in marks]
    note += " Each panel has its own scale."
    return panels(chart(found.title, rows.to_dicts(), layers, _PANEL, note), "label", labels)
