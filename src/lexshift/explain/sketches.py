"""Shorter explanations, which are cheap enough to give to every word of a report.

A sketch has an explanation's neighbours, counts and sentences, but no senses.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import polars as pl

from lexshift.corpus.design.sides import cuts_by_id
from lexshift.corpus.documents import CITATION
from lexshift.corpus.index import Index
from lexshift.explain.examples import QUOTED
from lexshift.explain.explainer import Explainer
from lexshift.explain.lexicon import Lexicon
from lexshift.schema import Record
from lexshift.stats.sides import later_side
from lexshift.usages.query import Query
from lexshift.usages.quoting import quotes, use_ids
from lexshift.usages.static_vectors import ContextModel
from lexshift.usages.uses import Uses, counted_uses

_USES, _FEWEST = 160, 30  # that sentences are chosen from: in all, and in each of many periods
_EXAMPLES = 3  # sentences of each side
_SHORT = 7  # words; a shorter sentence shows little
_CANDIDATES = 6000  # the commonest words of a period; the time for all words grows with this
_NEAREST = 8  # one line of chips, since the report holds these for every word
_BLOCK = 20  # similarities whose maximum stands for them all in a first pass


def sketches(
    rows: pl.DataFrame, record: Record, parts: Mapping[str, Any], index: Index | None
) -> Iterator[dict[str, Any]]:
    """`rows` are of the run's table. Without an index, a sketch has no sentences."""
    tables = {
        name: parts[name]
        for name in ("words", "neighbours", "bins", "cuts", "paths")
        if name in parts
    }
    model = (
        ContextModel.of_run(parts, len(index.vocabulary)) if index and "metric" in parts else None
    )
    ids = Lexicon(parts["words"], record["wording"]["unit"]).ids(rows["word"]).tolist()
    periods = len(record["periods"])
    cuts = cuts_by_id(parts, periods)
    for word, found in zip(ids, Explainer(record, tables).of(rows), strict=True):
        if index and word >= 0:
            uses = counted_uses(index, Query.of(index, word), max(_USES // periods, _FEWEST))
            found |= _telling(uses, later_side(uses.rows["period"], cuts[word]), model)
        yield found | {"sketch": True}


def _telling(uses: Uses, later: np.ndarray, model: ContextModel | None) -> dict[str, list[dict]]:
    """Of each side, the sentences that are least like the other side, from different witnesses."""
    lean = np.zeros(len(uses))
    if model and later.any() and not later.all():
        vectors = model.embed(uses.tokens, uses.rows)
        lean = vectors @ (vectors[later].mean(axis=0) - vectors[~later].mean(axis=0))
    short = uses.rows["end"] - uses.rows["start"] < _SHORT
    order = np.lexsort((uses.rows["priority"], np.where(later, -lean, lean), short))
    order = order[np.sort(np.unique(2 * uses.rows["group"][order] + later[order], True)[1])]
    chosen = np.concatenate([order[later[order] == side][:_EXAMPLES] for side in (False, True)])
    best, found = uses[chosen], {"examples_old": [], "examples_new": []}  # type: ignore[var-annotated]
    credits = uses.index.documents[CITATION].gather(best.documents)
    for side, (left, word, right), id, credit in zip(
        later[chosen], quotes(best, QUOTED), use_ids(best), credits, strict=True
    ):
        found["examples_new" if side else "examples_old"].append(
            {"text": left + word + right, "start": len(left), "end": len(left + word)}
            | {"id": id, "citation": credit, "sense": None}
        )
    return found


def nearest_words(table: pl.DataFrame, ids: np.ndarray) -> dict[int, dict[int, list[int]]]:
    """By word id and period: the common words that are nearest, by the mean over the models.

    `table` is a run's `neighbours`. A word gets the first and the last period that has its vector.
    """
    wanted = pl.col("id").is_in(ids)
    period = pl.col("period")
    ends = (period == period.min().over("id")) | (period == period.max().over("id"))
    found: dict[int, dict[int, list[int]]] = {}
    for rows in table.with_columns(asked=wanted & ends).partition_by("period"):
        known, asked = rows["id"].to_numpy(), np.flatnonzero(rows["asked"].to_numpy())
        models = [column.to_numpy() for column in rows.drop("period", "id", "asked")]
        if not models:
            break
        vectors = np.hstack(models).astype(np.float32)
        for first in range(0, len(asked), 256):
            some = asked[first : first + 256]
            alike = vectors[some] @ vectors[:_CANDIDATES].T
            alike[some < _CANDIDATES, some[some < _CANDIDATES]] = -np.inf
            best = _greatest(alike, min(_NEAREST, alike.shape[1] - 1))
            for word, near in zip(known[some].tolist(), known[best].tolist(), strict=True):
                found.setdefault(word, {})[rows["period"][0]] = near
    return found


def _greatest(values: np.ndarray, count: int) -> np.ndarray:
    """The columns of each row's greatest values, in order. They lie in its greatest blocks."""
    blocks = values.shape[1] // _BLOCK
    columns = np.broadcast_to(np.arange(values.shape[1]), values.shape)
    if blocks > count and not values.shape[1] % _BLOCK:
        peaks = values.reshape(len(values), _BLOCK, blocks).max(axis=1)
        best = np.argpartition(-peaks, count, axis=1)[:, :count, None]
        columns = (best + blocks * np.arange(_BLOCK)).reshape(len(values), -1)
    order = np.argsort(-np.take_along_axis(values, columns, 1), axis=1, kind="stable")
    return np.take_along_axis(columns, order[:, :count], 1)
