"""A run's table: its targets, and the verdicts that follow from counts alone."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from lexshift.corpus.subcorpus import Subcorpus
from lexshift.methods.listing import likely_names, reportable
from lexshift.methods.presence import first_periods
from lexshift.methods.study import Study
from lexshift.settings import Judging, Training
from lexshift.text.tokenizing import typed_words


def target_rows(
    entries: Sequence[str], periods: Sequence[Subcorpus], min_count: int, lemmas: bool = False
) -> pl.DataFrame:
    """A row for each target: `word`, the `target` as typed, and its token `id` or null.

    A target without its tag stands for its commonest tag that both periods have. With `lemmas`,
    every target is a lemma, and stands for its commonest such form.
    """
    store = periods[0].store
    unit = store.tokenization.unit or "token"
    words = typed_words(entries, store.tokenization)
    rows = pl.DataFrame({"target": entries, "word": words, "id": store.find(entries)})
    rows = rows.with_columns(
        pl.when(pl.col("word") == "").then("target").otherwise("word").alias("word")
    )
    if unit.endswith("+pos") or (lemmas and unit != "lemma"):
        found = store.variants(entries, "lemma" if lemmas else unit.removesuffix("+pos"))
        ids = found["id"].to_numpy()
        best = (
            found.with_columns(shared=np.min([p.counts[ids] for p in periods], axis=0) >= min_count)
            .sort("shared", "count", "id")
            .group_by("entry")
            .agg(variant=pl.col("id").last())
        )
        rows = rows.with_row_index("entry").join(
            best, on="entry", how="left", maintain_order="left"
        )
        variant = store.vocabulary["word"].gather(rows["variant"])
        rows = rows.select(
            "target", pl.coalesce(variant, "word").alias("word"), id=pl.coalesce("variant", "id")
        )
    return rows


def frequency_ratio(old: np.ndarray, new: np.ndarray, old_words: Any, new_words: Any) -> np.ndarray:
    """The later rate over the earlier, or NaN for a word with no earlier use."""
    return new / np.where(old > 0, old, np.nan) * old_words / new_words


def full_table(study: Study, scored: pl.DataFrame, targets: pl.DataFrame | None) -> pl.DataFrame:
    """The scored words, most changed first, and then those that are new, gone or rare."""
    old, new, least = study.old, study.new, study.options[Training].min_count
    ids = np.arange(len(old.counts))
    arrived, left = (first_periods(texts, ids, least) > 0 for texts in ((old, new), (new, old)))
    facts = old.store.vocabulary.select(
        "word",
        id=pl.int_range(pl.len(), dtype=pl.Int32),
        unscored=pl.when(pl.Series(arrived))
        .then(pl.lit("new"))
        .when(pl.Series(left))
        .then(pl.lit("gone")),
        count_old=old.counts,
        count_new=new.counts,
        frequency_ratio=pl.Series(
            frequency_ratio(old.counts, new.counts, old.words, new.words), nan_to_null=True
        ),
        likely_name=likely_names(old.store.vocabulary),
    )
    if targets is None:
        in_old, in_new = (reportable(text.without_repeats(), study.options) for text in (old, new))
        listed = arrived & in_new | left & in_old
        listed[scored["id"].to_numpy()] = True
        rows = facts.filter(listed)
        if study.options[Judging].hide_names:
            rows = rows.filter(pl.col("likely_name").ne_missing(True))
    else:
        rows = targets.unique("word", keep="first").join(facts.drop("word"), on="id", how="left")
    return ranked(rows.with_columns(pl.col("count_old", "count_new").fill_null(0)), scored)


def ranked(rows: pl.DataFrame, scored: pl.DataFrame) -> pl.DataFrame:
    """Add their scores to words. One without a score gets the verdict in `unscored`, or `rare`."""
    scored = scored.with_columns(pl.col("id").cast(pl.Int32))
    rows = rows.join(scored, on="id", how="left").with_columns(
        pl.coalesce("verdict", "unscored", pl.lit("rare")).alias("verdict"),
        *(pl.lit(None, pl.Float64).alias(c) for c in ("distance", "q_value") if c not in scored),
    )
    order = pl.col("verdict").replace_strict(["new", "gone", "rare"], [1, 2, 3], default=0)
    uses = pl.col("count_old") + pl.col("count_new")
    first = ["word", "verdict", "score", "distance", "q_value", "count_old", "count_new"]
    return (
        rows.sort(-pl.col("score"), order, -uses, "word", nulls_last=True)
        .select(*first, pl.exclude(*first, "unscored"))
        .with_columns(pl.col(pl.Float32).cast(pl.Float64))
    )
