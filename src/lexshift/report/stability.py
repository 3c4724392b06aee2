"""The picture of a stability run."""

from pathlib import Path

import altair as alt
import polars as pl


def draw_stability(table: pl.DataFrame, folder: Path) -> None:
    units = table["unit"].unique(maintain_order=True).to_list()
    chart = (
        alt.Chart(table, title="How far ranks move between alignments (lower is more consistent)")
        .mark_line(point=True, strokeWidth=1.2)
        .encode(
            alt.X("dim:Q", title="Embedding size", scale=alt.Scale(zero=False, nice=False)),
            alt.Y("rank_sd:Q", title="Standard deviation of rank, mean over targets"),
            alt.Color("unit:N", title="Unit", sort=units),
        )
        .properties(width=620, height=340)
    )
    chart.save(folder / "stability.svg")
    chart.save(folder / "stability.png", scale_factor=2)
