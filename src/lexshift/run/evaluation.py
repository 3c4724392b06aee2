"""A run's verdicts and scores against gold data."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from lexshift.errors import LexshiftError
from lexshift.io.lists import read_gold
from lexshift.settings import Tokenization
from lexshift.stats.ranks import ranks
from lexshift.text.tokenizing import typed_keys

Gold = str | os.PathLike | Mapping[str, float]


def evaluate(
    table: pl.DataFrame, tokenization: Tokenization, binary: Gold | None, graded: Gold | None
) -> dict[str, Any]:
    """A gold word without a score counts as not changed, and ranks last."""
    if binary is None and graded is None:
        raise LexshiftError(
            "There is nothing to evaluate against. Give --binary, --graded or both."
        )
    measures: dict[str, Any] = {}
    unscored: set[str] = set()
    for gold, measure in ((binary, _binary_measures), (graded, _graded_measures)):
        if gold is not None:
            name = "The gold data" if isinstance(gold, Mapping) else str(gold)
            rows = _matched(table, tokenization, gold, name)
            if gold is binary and not rows["gold"].is_in([0.0, 1.0]).all():
                raise LexshiftError(f"{name} has values other than 0 and 1. Give it as --graded.")
            measures |= measure(rows.with_columns(pl.col("score").fill_null(-np.inf)))
            unscored |= set(rows.filter(pl.col("score").is_null())["entry"])
    return measures | {"unscored": sorted(unscored)}


def _matched(
    table: pl.DataFrame, tokenization: Tokenization, gold: Gold, name: str
) -> pl.DataFrame:
    def keys(entries: list[str]) -> pl.Series:
        return typed_keys(entries, tokenization)

    rows = pl.DataFrame(read_gold(gold), ["entry", "gold"], orient="row")
    rows = rows.with_columns(keys(rows["entry"].to_list())).unique(
        ["key", "gold"], maintain_order=True
    )
    for entry in rows.filter(pl.col("key").is_duplicated())["entry"]:
        raise LexshiftError(f"{name} gives {entry!r} two different values. Keep one.")
    names = [column for column in ("target", "word") if column in table]
    run = pl.concat(table.select("verdict", "score", keys(table[c].to_list())) for c in names)
    rows = rows.join(run.unique("key", keep="first"), on="key", how="left", maintain_order="left")
    if rows["verdict"].is_null().all():
        raise LexshiftError(
            f"{name} shares no word with the run. Run compare with these --targets."
        )
    return rows


def _binary_measures(rows: pl.DataFrame) -> dict[str, Any]:
    gold, score = rows["gold"].to_numpy() == 1, rows["score"].to_numpy()
    called = rows["verdict"].eq_missing("changed").to_numpy()
    hits = np.sum(gold & called)
    threshold, best = optimal_threshold(score, gold)
    return {
        "binary_words": len(gold),
        "accuracy": float(np.mean(gold == called)),
        "majority_accuracy": float(max(gold.mean(), 1 - gold.mean())),
        "precision": _ratio(hits, called.sum()),
        "recall": _ratio(hits, gold.sum()),
        "f1": _ratio(2 * hits, called.sum() + gold.sum()),
        "auc": auc(score, gold),
        "optimal_threshold": threshold,
        "optimal_accuracy": best,
    }


def _graded_measures(rows: pl.DataFrame) -> dict[str, Any]:
    rho = spearman(rows["score"].to_numpy(), rows["gold"].to_numpy())
    return {"graded_words": len(rows), "spearman": rho}


def auc(score: np.ndarray, gold: np.ndarray) -> float | None:
    changed = gold.sum()
    return _ratio(ranks(score)[gold].sum() - changed * (changed + 1) / 2, changed * np.sum(~gold))


def spearman(score: np.ndarray, gold: np.ndarray) -> float | None:
    a, b = (ranks(values) - (len(values) + 1) / 2 for values in (score, gold))
    return _ratio(a @ b, np.sqrt((a @ a) * (b @ b)))


def optimal_threshold(score: np.ndarray, gold: np.ndarray) -> tuple[float | None, float | None]:
    """The cut on the score that gives the best accuracy, and that accuracy."""
    values = np.unique(score[np.isfinite(score)])
    if not len(values):
        return None, None
    cuts = np.array([np.nextafter(values[0], -np.inf), *(values[1:] + values[:-1]) / 2, values[-1]])
    missed, cleared = (np.searchsorted(np.sort(score[g]), cuts, "right") for g in (gold, ~gold))
    right = gold.sum() - missed + cleared
    return float(cuts[right.argmax()]), float(right.max() / len(gold))


def _ratio(above: float, below: float) -> float | None:
    return float(above / below) if below else None
