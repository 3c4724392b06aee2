"""A comparison, from its inputs to its result."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from lexshift.corpus.lists import read_entries
from lexshift.errors import LexshiftError
from lexshift.jobs.runner import Runner
from lexshift.methods.binary import cca_bin, ort_bin
from lexshift.methods.calibrated.judge import calibrated
from lexshift.methods.chance import coin_toss
from lexshift.methods.given import Given
from lexshift.methods.listing import reportable
from lexshift.methods.ranking import cca_ranking
from lexshift.methods.study import Study
from lexshift.methods.words import full_table, target_rows
from lexshift.opening import Opened, Targets
from lexshift.result import Result
from lexshift.run.record import describe_text, describe_vectors, provenance
from lexshift.settings import COMPARE, Design, Judging, Machine, Options, Training, Wording, flag
from lexshift.vectors.kept import Kept
from lexshift.vectors.word2vec import WordVectors

METHODS: dict[str | None, Any] = {
    "calibrated": calibrated,
    "ort-bin": ort_bin,
    "cca-bin": cca_bin,
    "cca-ranking": cca_ranking,
    "random": coin_toss,
}


def compare_texts(corpora: Sequence[Any], targets: Targets | None, options: Options) -> Result:
    with Runner(options[Machine]) as runner:
        opened = Opened(corpora, targets, options, runner)
        periods = opened.periods()
        old, new = periods.texts
        rows = (
            target_rows(opened.entries, periods.texts, options[Training].min_count)
            if opened.entries
            else None
        )
        ids = None if rows is None else rows["id"].drop_nulls().to_numpy()
        extra = np.zeros(0, int) if ids is None else ids
        kept = Kept(
            [np.union1d(np.flatnonzero(reportable(text, options)), extra) for text in periods.texts]
        )
        study = Study(old, new, ids, options, runner, kept)
        findings = METHODS[options[Judging].method](study)
        record = provenance("compare", options) | describe_text(opened.scanned, periods)
        record |= {"method": findings.details, "notes": periods.notes + findings.notes}
        table = full_table(study, findings.table, rows)
        return Result(table.drop("id"), record, _spaces(kept, old.store.vocabulary))


def compare_vectors(
    names: Sequence[str],
    spaces: Sequence[WordVectors],
    targets: Targets | None,
    settings: dict[str, Any],
) -> Result:
    settings = settings | {"method": settings.get("method") or "ort-bin"}
    options = Options(settings, *COMPARE)
    if options[Judging].method == "calibrated":
        raise LexshiftError(
            "The calibrated method needs the texts. For vectors, use --method ort-bin or cca-bin."
        )
    for group in (Design, Wording, Training):
        for name, value in vars(options[group]).items():
            if value != vars(group())[name] and name not in ("seed", "keep_case"):
                raise LexshiftError(
                    f"{flag(name)} does not apply to vectors that are already trained. Leave it "
                    "out."
                )
    options = Options(settings | {"dim": max(space.vectors.shape[1] for space in spaces)}, *COMPARE)
    with Runner(options[Machine]):
        given = Given(spaces, [] if targets is None else read_entries(targets), options)
        findings = METHODS[options[Judging].method](given)
    findings.details.pop("training", None)
    record = provenance("compare", options) | describe_vectors(names, spaces, given.wording)
    record |= {"method": findings.details, "notes": findings.notes}
    table = given.full_table(findings.table)
    return Result(table.drop("id"), record, _spaces(given.kept, given.vocabulary))


def _spaces(kept: Kept, vocabulary: pl.DataFrame) -> list[WordVectors]:
    return [
        WordVectors(vocabulary["word"].gather(s.ids).to_list(), s.vectors) for s in kept.aligned
    ]
