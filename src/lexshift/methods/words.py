"""Which words a run reports on, and the verdicts that follow from counts alone."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from lexshift.corpus.selection import Selection
from lexshift.corpus.words import typed_words
from lexshift.errors import LexshiftError
from lexshift.methods.study import Study
from lexshift.settings import Judging, Training

_FEWEST_DOCUMENTS = 5


def target_rows(
    entries: Sequence[str], old: Selection, new: Selection, min_count: int, lemmas: bool = False
) -> pl.DataFrame:
    """A row for each target: `word`, the `target` as typed, and its token `id` or null.

    A target without its tag stands for its commonest tag that both periods have. With `lemmas`,
    every target is a lemma, and stands for its commonest such form.
    """
    store = old.store
    unit = store.wording.unit or "token"
    words = [" ".join(parts) for parts in typed_words(entries, store.wording)]
    rows = pl.DataFrame({"target": entries, "word": words, "id": store.find(entries)})
    rows = rows.with_columns(
        pl.when(pl.col("word") == "").then("target").otherwise("word").alias("word")
    )
    if unit.endswith("+pos") or (lemmas and unit != "lemma"):
        found = store.variants(entries, "lemma" if lemmas else unit.removesuffix("+pos"))
        ids = found["id"].to_numpy()
        best = (
            found.with_columns(shared=np.minimum(old.counts, new.counts)[ids] >= min_count)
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


def word_like(study: Study) -> np.ndarray:
    """By token id: not a number, a mark or a single letter."""
    store = study.old.store
    stem = store.vocabulary["word"]
    if (store.wording.unit or "").endswith("+pos"):
        stem = stem.str.replace("_[^_]*$", "")
    return stem.str.contains(r"^(\p{L}.*\w|[\p{Han}\p{Hangul}])").to_numpy()


def likely_names(vocabulary: pl.DataFrame) -> pl.Series:
    """By token id: mostly capitalised inside sentences. Null where capitals tell nothing.

    They tell nothing in a text that has none, or, like German, has them on every noun.
    """
    capitals, inner = pl.col("capitals"), pl.col("inner")
    common = inner >= 10
    telling = (capitals.sum() > 0) & (
        (2 * capitals > inner).filter(common).mean() < 0.45
    ).fill_null(True)
    return vocabulary.select(pl.when(telling).then(2 * capitals > inner)).to_series()


def established(period: Selection, study: Study) -> np.ndarray:
    """By token id: used often enough, and widely enough, to be worth a reader's time."""
    uses = max(study.options[Judging].min_uses, study.options[Training].min_count)
    documents = min(_FEWEST_DOCUMENTS, (period.group_count + 1) // 2)
    return (period.counts >= uses) & (period.spread >= documents)


def reportable(study: Study) -> np.ndarray:
    """The token ids that a run without targets scores."""
    return np.flatnonzero(
        word_like(study) & established(study.old, study) & established(study.new, study)
    )


def words_to_score(study: Study) -> np.ndarray:
    if study.targets is not None:
        return np.intersect1d(study.targets, study.shared())
    if not len(ids := reportable(study)):
        raise LexshiftError(
            f"No word has {study.options[Judging].min_uses} uses, in several documents, in both "
            "periods. Add text, lower --min-uses, or give --targets."
        )
    return ids


def only_in(period: Selection, other: Selection, least: int) -> np.ndarray:
    """By token id: used in one period, and all but absent from the other beyond chance."""
    expected = period.counts * (other.words / period.words)
    absent = (other.counts < least) & (expected >= np.maximum(3, 50 * other.counts))
    return (period.counts >= least) & absent


def full_table(study: Study, scored: pl.DataFrame, targets: pl.DataFrame | None) -> pl.DataFrame:
    """The scored words, most changed first, and then those that are new, gone or rare."""
    old, new, least = study.old, study.new, study.options[Training].min_count
    arrived, left = only_in(new, old, least), only_in(old, new, least)
    facts = old.store.vocabulary.select(
        "word",
        id=pl.int_range(pl.len(), dtype=pl.Int32),
        unscored=pl.when(pl.Series(arrived))
        .then(pl.lit("new"))
        .when(pl.Series(left))
        .then(pl.lit("gone")),
        count_old=old.counts,
        count_new=new.counts,
        frequency_ratio=(new.counts + 0.5) / (old.counts + 0.5) * (old.words / new.words),
        likely_name=likely_names(old.store.vocabulary),
    )
    scored = scored.with_columns(pl.col("id").cast(pl.Int32))
    if targets is None:
        listed = word_like(study) & (
            arrived & established(new, study) | left & established(old, study)
        )
        listed[scored["id"].to_numpy()] = True
        rows = facts.filter(listed)
        if study.options[Judging].hide_names:
            rows = rows.filter(pl.col("likely_name").ne_missing(True))
    else:
        rows = targets.unique("word", keep="first").join(facts.drop("word"), on="id", how="left")
    rows = rows.join(scored, on="id", how="left").with_columns(
        pl.coalesce("verdict", "unscored", pl.lit("rare")).alias("verdict"),
        pl.col("count_old", "count_new").fill_null(0),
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
