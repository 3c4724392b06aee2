"""A finished study -> the parts that its run keeps."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lexshift.corpus.catalogue import catalogue
from lexshift.corpus.design.periods import Periods
from lexshift.corpus.design.sides import OTHER_WORDS, many_groups
from lexshift.corpus.documents import PERIOD, YEAR
from lexshift.embeddings.merging_job import Merge
from lexshift.embeddings.replicates import Replicates
from lexshift.execution.runner import Runner
from lexshift.explain.explainer import Explainer
from lexshift.explain.highlights import leading
from lexshift.methods.calibrated.measure import learn
from lexshift.methods.listing import likely_names, reportable
from lexshift.notes import recorded
from lexshift.pipeline.run_tables import neighbour_table, word_table
from lexshift.run.result import Result
from lexshift.schema import TEXT_PARTS, Record
from lexshift.settings import Design, Options, Storage, Training
from lexshift.stats.sides import apart
from lexshift.usages.static_vectors import ContextModel

_FEWEST_SHARED = 20  # words that a metric can be learnt from
_TEACHERS = 1000  # words; half of what a test takes, because this metric serves no test


def replicates_for(periods: Periods, targets: np.ndarray | None, options: Options) -> Replicates:
    """Neighbours are sought among the words that are worth reporting, and the targets."""
    extra = np.zeros(0, int) if targets is None else targets
    ids = (np.union1d(np.flatnonzero(reportable(text, options)), extra) for text in periods.texts)
    each = zip(ids, periods.texts, strict=True)
    return Replicates([its[np.argsort(-text.counts[its], kind="stable")] for its, text in each])


def catalogue_parts(
    periods: Periods, targets: np.ndarray | None, options: Options, finer: bool
) -> dict[str, Any]:
    """The parts `documents`, `bins` and `words`."""
    found = catalogue(periods, options[Design], options[Storage].cite, finer)
    ids = np.flatnonzero(found.counts.sum(axis=0) >= options[Training].min_count)
    ids = ids if targets is None else np.union1d(ids, targets)
    vocabulary = periods.texts[0].store.vocabulary
    words = word_table(vocabulary, ids, found.counts)
    words = words.with_columns(likely_name=likely_names(vocabulary)[ids])
    return {"documents": found.documents, "bins": found.bins, "words": words}


def model_parts(
    periods: Periods, replicates: Replicates, metric: Path | None, runner: Runner
) -> dict[str, Any]:
    """`metric` is the output of `Learn`, if the method has one."""
    metric = metric or _metric(periods, replicates, runner)
    contexts = ContextModel.load(metric).tables() if metric else {}
    return contexts | {"neighbours": neighbour_table(replicates)}


def finish(table: pl.DataFrame, record: Record, parts: Mapping[str, Any]) -> Result:
    """Explain the leading words, and then drop the text if the run may not keep it."""
    table = table.drop("id")
    record["notes"], record["headlines"] = recorded(record["notes"])
    if many_groups(record):  # A word without a cut of its own has the first group's.
        usual = pl.DataFrame({"id": [OTHER_WORDS], "cut": [apart(0)]})
        own = [parts["cuts"]] if "cuts" in parts else []
        parts = {**parts, "cuts": pl.concat([*own, usual], how="vertical_relaxed")}
    if "documents" in parts and not parts["documents"][YEAR].has_nulls():
        years = parts["documents"].group_by(PERIOD).agg(first=pl.min(YEAR), last=pl.max(YEAR))
        for period, first, last in years.filter(pl.col(PERIOD) >= 0).iter_rows():
            record["periods"][period]["years"] = [first, last]
    explained, parts = {}, {**parts, "table": table}
    if "verdict" in table:
        last_chance = record["settings"]["no_text"] and "target" in table
        rows = table if last_chance else leading(table)
        explained = {found["word"]: found for found in Explainer(record, parts).of(rows)}
    if record["settings"]["no_text"]:
        parts = {name: parts[name] for name in parts if name not in TEXT_PARTS}
        record["index"] = {"kept": "nowhere"}
        for found in explained.values():
            found["examples_old"], found["examples_new"] = [], []
            found["senses"] = [sense | {"examples": []} for sense in found["senses"]]
    return Result(table, record, {**parts, "explanations": explained})


def _metric(periods: Periods, replicates: Replicates, runner: Runner) -> Path | None:
    """The paper's methods train no model of all the text, so their aligned pair stands in."""
    words = np.intersect1d(replicates.ids[0], replicates.ids[-1])
    if not replicates.aligned or len(words) < _FEWEST_SHARED:
        return None
    counts = [text.counts for text in periods.texts]
    (space,) = runner.run("Merging", [Merge(replicates.aligned, counts)])
    return learn(runner, periods.texts, space, words[:: len(words) // _TEACHERS + 1])
