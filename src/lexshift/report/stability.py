"""The picture of a stability run."""

from pathlib import Path

import polars as pl

from lexshift.report.charts import chart, drawn, field


def draw_stability(table: pl.DataFrame, folder: Path) -> None:
    encoding = {
        "x": field("dim", "Embedding size", scale={"zero": False, "nice": False}),
        "y": field("rank_sd", "Standard deviation of rank, mean over targets"),
        "color": field("unit", "Unit", "nominal", sort=None),
    }
    spec = chart(
        "How far ranks move between alignments (lower is more consistent)",
        table.to_dicts(),
        [{"mark": {"type": "line", "point": True, "strokeWidth": 1.2}, "encoding": encoding}],
        height=380,
    )
    for ending in (".svg", ".png"):
        (folder / f"stability{ending}").write_bytes(drawn(spec, ending))
