"""`--robustness`: judging a run's changed words again, under variations of the run."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import polars as pl

from lexshift.corpus.catalogue import catalogue
from lexshift.corpus.design.nearby_cuts import nearby_cut
from lexshift.corpus.design.periods import Periods
from lexshift.corpus.design.sources import Sources
from lexshift.corpus.documents import END
from lexshift.corpus.index import Index
from lexshift.corpus.indexing import BuildIndex
from lexshift.corpus.reuse_job import find_reuse
from lexshift.errors import LexshiftError, WorkFailed
from lexshift.execution.runner import Runner
from lexshift.methods.calibrated.timeline import TimelineStudy, turning_points
from lexshift.methods.caveats import Confusion
from lexshift.methods.registry import METHODS
from lexshift.methods.study import Findings, Study
from lexshift.methods.verdicts import Rules
from lexshift.notes import Headline
from lexshift.pipeline.gathering import replicates_for
from lexshift.run.indexes import open_index
from lexshift.schema import Check, Command, Record, Robustness
from lexshift.settings import Design, Judging, Options, Training
from lexshift.usages.scanning import scan_uses

_SEEDS = 2  # as many as there are nearby cuts; each check costs most of a run
_AT_ONCE = 4_000_000  # uses that are held, at about 150 bytes each


def checked(
    table: pl.DataFrame, periods: Periods, record: Record, options: Options, runner: Runner
) -> pl.DataFrame:
    """Add `robust` and `failed_checks` for the changed words, and record the checks."""
    ids = np.sort(table.filter(verdict="changed")["id"].to_numpy())
    # A contextual run's q-values are over its targets, so all of them are judged again.
    asked = table["id"].drop_nulls().to_numpy() if "target" in table else ids
    facts: Robustness = {"findings": len(ids), "survivors": 0, "checks": [], "sources": []}
    failures, notes = [pl.lit(None, pl.String)], list[str]()
    variations = _variations(periods, ids, options, facts, notes) if len(ids) else ()
    for check, its_periods, its_options in variations:
        runner.say(f"Checking the findings: {check['name']}")
        try:
            found = _judged(its_periods, asked, its_options, runner, record["command"])
            lost = np.setdiff1d(ids, _survivors(table, found, options[Judging]))
        except WorkFailed:
            raise
        except LexshiftError:  # The run itself had only just enough text.
            notes.append(f"The check “{check['name']}” left too little text to judge any word.")
            lost = ids
        facts["checks"].append(check | {"survivors": len(ids) - len(lost)})
        failures.append(pl.when(pl.col("id").is_in(lost)).then(pl.lit(check["name"])))
    failed = pl.concat_str(failures, separator="; ", ignore_nulls=True).replace("", None)
    robust = pl.when(verdict="changed").then(failed.is_null())
    table = table.with_columns(robust=robust, failed_checks=failed)
    facts["survivors"] = int(table["robust"].sum())
    record["robustness"] = facts
    record["notes"] += [_summary(facts), *notes]
    return table


def _judged(
    periods: Periods, ids: np.ndarray, options: Options, runner: Runner, command: Command
) -> Findings:
    """The method alone. The corpus is not read again, and no word is explained."""
    find_reuse(periods.texts, runner)
    replicates, method = replicates_for(periods, ids, options), options[Judging].method
    if command == "timeline" or len(periods.texts) > 2:
        return turning_points(TimelineStudy(periods, ids, options, runner, replicates))[0]
    old, new = periods.texts
    study = Study(old, new, ids, options, runner, replicates, periods.names, Confusion.of(periods))
    if method == "contextual":
        (folder,) = runner.run("Indexing", [BuildIndex.of(periods)])
        documents = catalogue(periods, options[Design]).documents
        study.index = Index({**open_index(folder), "documents": documents}, old.store.tokenization)
    return METHODS[method](study)


def _survivors(table: pl.DataFrame, found: Findings, judging: Judging) -> np.ndarray:
    """The ids of the words that changed again, unless the sense that was their finding is reversed.

    A fashion of the years just after a cut is a gained sense, and a lost one at a later cut.
    """
    again = found.table.filter(verdict="changed")["id"].to_numpy()
    if found.senses is None:
        return again
    by_sense = table.filter(~Rules(judging.false_discoveries, judging.stable_below).moved())
    same = by_sense.join(
        found.senses, left_on=["id", "sense"], right_on=["id", "trend"], how="semi"
    )
    reversed_ = np.setdiff1d(
        np.intersect1d(by_sense["id"].drop_nulls(), found.senses["id"]), same["id"]
    )
    return np.setdiff1d(again, reversed_)


def _variations(
    periods: Periods, ids: np.ndarray, options: Options, facts: Robustness, notes: list[str]
) -> Iterator[tuple[Check, Periods, Options]]:
    """One at a time, since each holds its own list of the sentences."""
    design, seed = options[Design], options[Training].seed
    if options[Judging].method != "contextual":  # That method draws nothing from the seed.
        for other in (seed ^ number for number in range(1, _SEEDS + 1)):
            yield {"kind": "seed", "name": f"seed {other}"}, periods, options.having(seed=other)
    for later in (False, True) if design.cuts and not design.by else ():
        if found := nearby_cut(periods, design, later):
            yield {"kind": "cut", "name": found[0]}, found[1], options
        else:
            way = "later" if later else "earlier"
            notes.append(f"No {way} cut was checked: the dates are too coarse for one.")
    sources = Sources(periods)
    facts["sources"] = sources.columns
    check: Check = {"kind": "sources", "name": "without its largest sources"}
    yield check, _without_largest(periods, sources, ids), options


def _without_largest(periods: Periods, sources: Sources, ids: np.ndarray) -> Periods:
    """Each word loses its sentences in its own largest sources, so one run checks all words."""
    texts, ends = periods.texts, periods.documents[END].to_numpy()
    counts = np.sum([text.counts[ids] for text in texts], axis=0)
    dropped = np.zeros(len(texts[0].store.hashes), bool)
    for part in np.split(ids, np.flatnonzero(np.diff(np.cumsum(counts) // _AT_ONCE)) + 1):
        uses = scan_uses(texts, part, counts.max())
        words, sentences = np.repeat(part, np.diff(uses.firsts)), uses.rows["sentence"]
        dropped[sentences[sources.largest(words, np.searchsorted(ends, sentences, "right"))]] = True
    return replace(periods, texts=[text[~dropped[text.sentences]] for text in texts])


def _summary(facts: Robustness) -> str:
    if not facts["findings"]:
        return "No word changed, so there was nothing to check for robustness."
    each = "; ".join(f"{check['name']}: {check['survivors']:,}" for check in facts["checks"])
    survive = f"{facts['survivors']:,} of the {facts['findings']:,} findings survive every check"
    return Headline(f"{survive} ({each}).")
