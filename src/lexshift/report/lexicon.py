"""What the report knows of the words without a page of their own, and why a word was not judged."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from lexshift.corpus.design.sides import side_names
from lexshift.explain.lexicon import Lexicon
from lexshift.explain.sketches import nearest_words
from lexshift.explain.summary import opening
from lexshift.report.charts import frequency_chart
from lexshift.report.phrasing import figures
from lexshift.report.unjudged import REASONS, reasons
from lexshift.report.word_table import word_cuts
from lexshift.schema import Record

_UNJUDGED = 100_000  # the commonest of the words outside the table, at some 20 bytes each


def lexicon(
    table: pl.DataFrame, record: Record, parts: Mapping[str, Any], paged: set[str]
) -> dict[str, Any]:
    """`entries` has [word, counts by bin, reason] for a word outside the table, and for one in it
    [word, counts by bin, summary, figures, {period: nearest words}]. `paged` words need neither.
    """
    words, names = parts["words"], [period["name"] for period in record["periods"]]
    known = Lexicon(words, record["wording"]["unit"])
    rows = table.with_columns(cut=pl.Series(word_cuts(table, record, parts), dtype=pl.Int64))
    rows = rows.filter(~pl.col("word").is_in(list(paged)))
    ids, counted = known.ids(rows["word"]), "counts" in words
    counts = known.counts(ids).tolist() if counted else [[]] * len(ids)
    nearest, entries = nearest_words(parts["neighbours"], ids), []
    sides = {cut: side_names(names, cut) for cut in rows["cut"].unique()}
    for row, id, its_counts in zip(rows.iter_rows(named=True), ids.tolist(), counts, strict=True):
        found = {"word": row["word"], "verdict": row["verdict"], "row": row}
        found["old"], found["new"] = sides[row["cut"]]
        found["dated"] = not record["settings"]["by"]
        near = {names[p]: list(map(known.name, its)) for p, its in nearest.get(id, {}).items()}
        summary = " ".join(opening(found))
        entries.append([row["word"], its_counts, summary, figures(row, found), list(near.items())])

    others, least = words.join(table, on="word", how="anti"), record["settings"]["min_count"]
    if counted and len(others) > _UNJUDGED:
        totals = others["counts"].to_numpy().sum(axis=1)
        least = int(np.sort(totals)[-_UNJUDGED]) + 1
        others = others.filter(totals >= least)
    counts = others["counts"].to_list() if counted else [[]] * len(others)
    why = reasons(others, table, record, parts)
    entries += zip(others["word"], counts, why, strict=True)  # type: ignore[arg-type]
    bins = parts["bins"].to_dicts() if counted else []
    missing = f"It has fewer than {least} uses in the corpus, or none." if counted else ""
    return {
        "entries": entries,
        "bins": bins,
        "across": "By group" if record["settings"]["by"] else "Over time",
        "reasons": {name: text.format(**record["settings"]) for name, text in REASONS.items()},
        "missing": missing or "The vectors do not have it on both sides.",
        "chart": frequency_chart("{word}", bins) if len(bins) > 2 else None,
    }
