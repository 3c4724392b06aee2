"""The table of a study of many groups, where each word is judged across its clearest division."""

import numpy as np
import polars as pl

from lexshift.corpus.design.sides import divided
from lexshift.corpus.subcorpus import Subcorpus
from lexshift.methods.calibrated.timeline import TimelineStudy, named, recounted, turned
from lexshift.methods.listing import reportable
from lexshift.methods.presence import arrivals
from lexshift.methods.study import Study
from lexshift.methods.table import full_table
from lexshift.settings import Training
from lexshift.stats.sides import apart


def group_table(
    study: TimelineStudy, scored: pl.DataFrame, targets: pl.DataFrame | None
) -> pl.DataFrame:
    """`apart` names a word's second side, if that differs beyond chance or alone has the word."""
    texts, options = study.periods.texts, study.options
    rest, first = map(Subcorpus.joined, divided(texts, apart(0)))
    confined = _confined(study).join(scored, on="id", how="anti")
    judged = pl.concat([scored, confined], how="diagonal_relaxed")
    table = full_table(Study(rest, first, study.targets, options, study.runner), judged, targets)
    # To be missing from one group of many is nothing to list.
    missing = pl.col("verdict") == "gone"
    table = table.filter(~missing) if targets is None else table
    table = recounted(table, texts).with_columns(pl.col("verdict").replace("gone", "rare"))
    shown = turned(options) | (pl.col("verdict") == "new")
    return table.insert_column(
        2, pl.when(shown).then(named(table["cut"], study.periods.names)).alias("apart")
    )


def _confined(study: TimelineStudy) -> pl.DataFrame:
    """The words that one group has and all the others all but lack."""
    texts, found = [text.without_repeats() for text in study.periods.texts], []
    for group, text in enumerate(texts):
        listed = study.targets
        ids = np.flatnonzero(reportable(text, study.options)) if listed is None else listed
        rest = Subcorpus.joined(divided(texts, apart(group))[0])
        only = arrivals((rest, text), ids, study.options[Training].min_count) > 0
        rows = pl.DataFrame({"id": np.unique(ids[only]).astype(np.int64)})
        found.append(rows.with_columns(verdict=pl.lit("new"), cut=pl.lit(apart(group), pl.Int64)))
    return pl.concat(found)
