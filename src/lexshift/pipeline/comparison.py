"""A comparison, from its inputs to its result."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from lexshift.corpus.design.periods import Periods
from lexshift.corpus.index import Index
from lexshift.corpus.indexing import BuildIndex
from lexshift.corpus.opening import Opened, Targets
from lexshift.corpus.subcorpus import Subcorpus
from lexshift.embeddings.replicates import Replicates
from lexshift.embeddings.word2vec import WordVectors
from lexshift.errors import LexshiftError
from lexshift.execution.blas import one_thread
from lexshift.execution.runner import Runner
from lexshift.io.guard import named_files
from lexshift.io.lists import read_entries
from lexshift.io.readers.wug import marked_words
from lexshift.methods.calibrated.groups import group_table
from lexshift.methods.calibrated.timeline import (
    TimelineStudy,
    across_cuts,
    thin_periods,
    turning_points,
)
from lexshift.methods.caveats import Confusion, with_caveats
from lexshift.methods.pretrained import Pretrained
from lexshift.methods.registry import METHODS
from lexshift.methods.study import Study
from lexshift.methods.table import full_table, target_rows
from lexshift.notes import some
from lexshift.pipeline.agreement import beside, earlier_table
from lexshift.pipeline.gathering import catalogue_parts, finish, model_parts, replicates_for
from lexshift.pipeline.provenance import describe_text, describe_vectors, digest
from lexshift.pipeline.robustness import checked
from lexshift.pipeline.run_tables import neighbour_table, word_table
from lexshift.run.indexes import adopt_index
from lexshift.run.result import Result
from lexshift.schema import Command, Record
from lexshift.settings import (
    COMPARE,
    Contextual,
    Design,
    Judging,
    Machine,
    Options,
    Tokenization,
    Training,
    flag,
)
from lexshift.stats.sides import MOST_GROUPS
from lexshift.usages.contextual_vectors import identify


def study_texts(
    command: Command, corpora: Sequence[Any], targets: Targets | None, options: Options
) -> Result:
    """`command` is compare or timeline."""
    earlier = None
    if options[Judging].method == "contextual":
        identify(options[Contextual].model)  # A missing model should not wait for the reading.
        if (earlier := earlier_table(options[Contextual])) is not None and targets is None:
            targets = earlier.drop_nulls("score")["word"].head(options[Contextual].top).to_list()
    with Runner(options[Machine], options[Training].threads) as runner:
        return _study(command, Opened(corpora, targets, options, runner), options, earlier)


def _study(
    command: Command, opened: Opened, options: Options, earlier: pl.DataFrame | None
) -> Result:
    """Its mapped files close when it returns. Until then Windows would not let the runner tidy."""
    periods, runner = opened.periods(), opened.runner
    record = describe_text(command, options, opened, periods)
    if earlier is not None:
        record["fingerprints"]["earlier"] = digest(earlier.write_csv().encode())
    entries = opened.entries or marked_words(periods.documents)
    if len(periods.names) > 2 and options[Design].by:
        _check_many(periods.names, options)
    if command == "timeline" or len(periods.names) > 2:
        return follow_periods(periods, entries, record, options, runner)
    return compare_periods(periods, entries, record, options, runner, earlier)


def _check_many(names: Sequence[str], options: Options) -> None:
    by, method = options[Design].by, options[Judging].method
    if method != "calibrated":
        raise LexshiftError(
            f"--method {method} compares two groups, and --by {by} has: {some(names)}. Choose two "
            "with --groups A,B, or leave out --method."
        )
    if len(names) > MOST_GROUPS:
        raise LexshiftError(
            f"--by {by} has {len(names):,} groups, and a comparison takes {MOST_GROUPS}. Choose "
            "some with --groups A,B,C, or ask `lexshift axis` or `regress` of an index."
        )


def compare_periods(
    periods: Periods,
    entries: Sequence[str],
    record: Record,
    options: Options,
    runner: Runner,
    earlier: pl.DataFrame | None = None,
) -> Result:
    rows, ids = _targets(periods, entries, options)
    if ids is None and options[Judging].method == "contextual":
        raise LexshiftError(
            "--method contextual is too slow for a whole vocabulary. Give --targets, or --earlier "
            "with a run whose top words to check."
        )
    parts = _indexed(periods, ids, record, options, runner)
    old, new = periods.texts
    study = Study(
        old, new, ids, options, runner, replicates_for(periods, ids, options), periods.names
    )
    study.confusion, study.index = Confusion.of(periods), Index(parts, old.store.tokenization)
    findings = METHODS[options[Judging].method](study)
    record["method"], record["notes"] = findings.details, periods.notes + findings.notes
    table = _qualified(full_table(study, findings.table, rows), periods, record, options, runner)
    if earlier is not None:
        table, agreement = beside(table, earlier)
        record["notes"].append(agreement)
    parts |= model_parts(periods, study.replicates, findings.metric, runner)
    if findings.embeddings is not None:
        parts["embeddings"] = findings.embeddings
    if findings.senses is not None:
        parts["senses"] = findings.senses
    return finish(table, record, parts | _spaces(study.replicates, old.store.vocabulary))


def follow_periods(
    periods: Periods,
    entries: Sequence[str],
    record: Record,
    options: Options,
    runner: Runner,
) -> Result:
    texts, names = periods.texts, periods.names
    if len(texts) < 2:
        raise LexshiftError(
            f"All the text falls in one period, {names[0]}. Make the periods shorter."
        )
    rows, ids = _targets(periods, entries, options)
    parts = _indexed(periods, ids, record, options, runner)
    replicates = replicates_for(periods, ids, options)
    study = TimelineStudy(periods, ids, options, runner, replicates)
    findings, paths = turning_points(study)
    for period, thin in zip(record["periods"], thin_periods(texts), strict=True):
        period["thin"] = thin
    if thin_names := [period["name"] for period in record["periods"] if period["thin"]]:
        kind = "periods" if study.ordered else "groups"
        findings.notes.append(f"Thin {kind}, whose figures are rough: {some(thin_names, 30)}.")
    record["method"], record["notes"] = findings.details, periods.notes + findings.notes

    if study.ordered:
        middle = len(texts) // 2
        early, late = Subcorpus.joined(texts[:middle]), Subcorpus.joined(texts[middle:])
        table = full_table(Study(early, late, ids, options, runner), findings.table, rows)
        table = across_cuts(table, periods, options)
    else:
        table = group_table(study, findings.table, rows)
    parts |= model_parts(periods, replicates, findings.metric, runner)
    table = _qualified(table, periods, record, options, runner)
    cuts = table.select("id", "cut").drop_nulls()
    return finish(
        table.drop("cut"), record, parts | {"paths": paths, "cuts": cuts, "senses": findings.senses}
    )


def _qualified(
    table: pl.DataFrame, periods: Periods, record: Record, options: Options, runner: Runner
) -> pl.DataFrame:
    """Withhold the verdicts that damage to the text explains, and check the rest if asked."""
    if "respelling" in record:
        table = with_caveats(table, record["respelling"], record["wording"]["unit"])
    return (
        checked(table, periods, record, options, runner) if options[Judging].robustness else table
    )


def _indexed(
    periods: Periods, targets: np.ndarray | None, record: Record, options: Options, runner: Runner
) -> dict[str, Any]:
    parts = catalogue_parts(periods, targets, options, finer=record["command"] != "timeline")
    (folder,) = runner.run("Indexing", [BuildIndex.of(periods)])
    return {**parts, **adopt_index(folder, record, lasting=not runner.machine.no_cache)}


def _targets(
    periods: Periods, entries: Sequence[str], options: Options
) -> tuple[pl.DataFrame | None, np.ndarray | None]:
    if not entries:
        return None, None
    rows = target_rows(entries, periods.texts, options[Training].min_count)
    return rows, rows["id"].drop_nulls().to_numpy()


def compare_vectors(
    sources: Sequence[Any],
    spaces: Sequence[WordVectors],
    targets: Targets | None,
    settings: dict[str, Any],
) -> Result:
    settings = settings | {"method": settings.get("method") or "ort-bin"}
    options = Options(settings, *COMPARE)
    if (method := options[Judging].method) in ("calibrated", "contextual"):
        raise LexshiftError(
            f"The {method} method needs the texts. For vectors, use --method ort-bin or cca-bin."
        )
    for group in (Design, Tokenization, Training):
        for name, value in vars(options[group]).items():
            if value != vars(group())[name] and name not in ("seed", "keep_case"):
                raise LexshiftError(
                    f"{flag(name)} does not apply to vectors that are already trained. Leave it "
                    "out."
                )
    options = Options(settings | {"dim": max(space.vectors.shape[1] for space in spaces)}, *COMPARE)
    with one_thread():
        given = Pretrained(spaces, [] if targets is None else read_entries(targets), options)
        findings = METHODS[options[Judging].method](given)
    findings.details.pop("training", None)
    record = describe_vectors(options, sources, spaces, given.tokenization)
    record["lists"] |= named_files({"targets": targets})
    record["method"], record["notes"] = findings.details, findings.notes
    table = given.full_table(findings.table)
    ids = np.union1d(np.concatenate(given.replicates.ids), table["id"].drop_nulls().to_numpy())
    parts = {
        "words": word_table(given.vocabulary, ids, None),
        "neighbours": neighbour_table(given.replicates),
    }
    return finish(table, record, parts | _spaces(given.replicates, given.vocabulary))


def _spaces(replicates: Replicates, vocabulary: pl.DataFrame) -> dict[str, Any]:
    return {
        name: WordVectors(vocabulary["word"].gather(space.ids).to_list(), space.vectors)
        for name, space in zip(("old", "new"), replicates.aligned, strict=False)
    }
