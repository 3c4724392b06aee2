"""A contextual run beside an earlier one."""

import polars as pl

from lexshift.notes import Headline, some
from lexshift.run.result import Result, load
from lexshift.settings import Contextual


def earlier_table(settings: Contextual) -> pl.DataFrame | None:
    if settings.earlier is None:
        return None
    return (
        settings.earlier if isinstance(settings.earlier, Result) else load(settings.earlier)
    ).table


def beside(table: pl.DataFrame, earlier: pl.DataFrame) -> tuple[pl.DataFrame, str]:
    """The table with the earlier verdicts, and a note on where the two agree."""
    theirs = earlier.select("word", earlier_verdict="verdict", earlier_score="score")
    table = table.join(theirs, on="word", how="left", maintain_order="left")
    ours, before = pl.col("verdict") == "changed", pl.col("earlier_verdict") == "changed"
    scored = pl.col("score").is_not_null() & pl.col("earlier_score").is_not_null()
    table = table.with_columns(agree=pl.when(scored).then(ours == before))
    lists = {
        "both runs": ours & before,
        "this run alone": ours & ~before,
        "the earlier run alone": ~ours & before,
    }
    said = [
        f" Changed in {name}: {some(words)}."
        for name, which in lists.items()
        if (words := table.filter(scored & which)["word"].to_list())
    ]
    agreed = f"{table['agree'].sum()} of {table['agree'].count()} words"
    return table, Headline(f"This run and the earlier one agree on {agreed}.{''.join(said)}")
