"""A finished study -> the tables that its run keeps."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lexshift.corpus.design.periods import Periods
from lexshift.embeddings.merging_job import Merge
from lexshift.embeddings.replicates import Replicates
from lexshift.execution.runner import Runner
from lexshift.explain import evidence
from lexshift.explain.explainer import Explainer
from lexshift.explain.highlights import leading
from lexshift.methods.calibrated.measure import learn
from lexshift.methods.listing import reportable
from lexshift.notes import recorded
from lexshift.run.result import Result
from lexshift.settings import Design, Options, Training
from lexshift.usages.static_vectors import ContextModel


def replicates_for(periods: Periods, targets: np.ndarray | None, options: Options) -> Replicates:
    """Neighbours are sought among the words that are worth reporting, and the targets."""
    extra = np.zeros(0, int) if targets is None else targets
    ids = (np.union1d(np.flatnonzero(reportable(text, options)), extra) for text in periods.texts)
    each = zip(ids, periods.texts, strict=True)
    return Replicates([its[np.argsort(-text.counts[its], kind="stable")] for its, text in each])


def gather(
    periods: Periods,
    table: pl.DataFrame,
    replicates: Replicates,
    metric: Path | None,
    options: Options,
    runner: Runner,
) -> dict[str, Any]:
    """`table` is the run's, with `id`. `metric` is the output of `Learn`, if the method has one."""
    periods, stretches, counts = evidence.stretches(
        periods, options[Design], "change_point" not in table
    )
    tiers = [rows["id"].drop_nulls().to_numpy() for rows in (leading(table), table)]
    texts, cutoffs = evidence.sample(periods, tiers)
    common = np.flatnonzero(counts.sum(axis=0) >= options[Training].min_count)
    ids = np.union1d(common, tiers[1])
    words = evidence.word_table(texts[0].store.vocabulary, ids, counts)
    tables = evidence.text_tables(periods.documents, texts) | {
        "words": words.with_columns(cutoffs=pl.Series(cutoffs[:, ids].T.copy())),
        "stretches": stretches,
        "neighbours": evidence.neighbour_table(replicates),
    }
    if metric := metric or _metric(periods, replicates, runner):
        phrases = texts[0].store.phrases
        tables |= evidence.metric_tables(ContextModel.load(metric), tables["pieces"], phrases)
    return tables


def finish(table: pl.DataFrame, record: dict[str, Any], parts: dict[str, Any]) -> Result:
    """Explain the leading words, and then drop the text if the run may not keep it."""
    table, record = table.drop("id"), record | recorded(record["notes"])
    explained = {found["word"]: found for found in Explainer(leading(table), record, parts)}
    if record["settings"]["no_text"]:
        parts = {name: part for name, part in parts.items() if name not in evidence.TEXT_TABLES}
        for found in explained.values():
            found["examples_old"], found["examples_new"] = [], []
            found["senses"] = [sense | {"examples": []} for sense in found["senses"]]
    return Result(table, record, parts | {"explanations": explained})


def _metric(periods: Periods, replicates: Replicates, runner: Runner) -> Path | None:
    """The paper's methods train no model of all the text, so their aligned pair stands in."""
    if (
        not replicates.aligned
        or len(words := np.intersect1d(replicates.ids[0], replicates.ids[1])) < 20
    ):
        return None
    (space,) = runner.run("Merging", [Merge(replicates.aligned, [t.counts for t in periods.texts])])
    return learn(runner, periods.texts, space, words[:: len(words) // 1000 + 1])
