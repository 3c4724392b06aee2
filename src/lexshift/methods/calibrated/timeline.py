"""The calibrated method for many periods: each word is judged across the cut where it turned.

Many groups are studied in the same way. Their cuts set one group, or two, against the rest.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from lexshift.corpus.design.periods import Periods
from lexshift.corpus.design.sides import side_names
from lexshift.corpus.subcorpus import Subcorpus
from lexshift.embeddings.align import Aligned, orthogonal
from lexshift.embeddings.replicates import Replicates
from lexshift.embeddings.space import Space
from lexshift.embeddings.training_job import train_all
from lexshift.errors import LexshiftError
from lexshift.execution.runner import Runner
from lexshift.methods.calibrated.advice import FEW_GROUPS, advise
from lexshift.methods.calibrated.jobs import Follow, in_parts, testing_cost
from lexshift.methods.calibrated.judge import CHANCE, FEWEST_USES, judge
from lexshift.methods.calibrated.measure import learn
from lexshift.methods.calibrated.plan import Plan, plan_training
from lexshift.methods.calibrated.sense_jobs import GROUPS_TRIED, find_senses
from lexshift.methods.caveats import Confusion
from lexshift.methods.listing import reportable
from lexshift.methods.presence import first_periods
from lexshift.methods.study import Findings
from lexshift.methods.table import frequency_ratio
from lexshift.methods.verdicts import Rules
from lexshift.settings import Design, Judging, Options, Training
from lexshift.stats.change_points import ChangePoints
from lexshift.stats.geometry import cosine_distance
from lexshift.stats.sides import later_side
from lexshift.stats.two_sample import STATISTICS

_THIN = 0.1  # of the median period's words; its distances are then three times as noisy


@dataclass
class TimelineStudy:
    """Many periods of text."""

    periods: Periods
    targets: np.ndarray | None
    options: Options
    runner: Runner
    replicates: Replicates

    @property
    def ordered(self) -> bool:
        return not self.options[Design].by


def thin_periods(texts: Sequence[Subcorpus]) -> list[bool]:
    usual = np.median([text.words for text in texts])
    return [text.group_count < FEW_GROUPS or bool(text.words < _THIN * usual) for text in texts]


def turning_points(study: TimelineStudy) -> tuple[Findings, pl.DataFrame]:
    """The findings, and a row for each word and period with the word's distance from its start."""
    periods, options, runner = study.periods, study.options, study.runner
    fewest = min(FEWEST_USES, options[Judging].min_uses)
    texts = [text.without_repeats() for text in periods.texts]
    plan, everything = plan_training(texts, options), Subcorpus.joined(texts)
    listed = reportable(everything, options, periods=2)
    trained = plan.pooled.text.counts >= options[Training].min_count
    ids = np.flatnonzero(trained & (everything.counts >= 2 * fewest))
    common = ids[np.lexsort((-everything.counts[ids], -everything.spread[ids]))]
    common = common[: max(listed.sum(), 1000)]
    modelled = _modelled(plan, common, periods.names, options[Training])

    replicates = [[models[number] for number in modelled] for models in plan.pairs]
    training = [plan.pooled, *(job for jobs in replicates for job in jobs)]
    pooled, *folders = train_all(runner, training, testing_cost(texts, ids))
    metric = learn(runner, texts, pooled, common, confusion := Confusion.of(periods))
    witnesses = periods.witnesses()
    jobs = [
        Follow(texts, part, metric, witnesses, fewest, study.ordered)
        for part in in_parts(texts, ids)
    ]
    outputs = list(runner.run("Following words", jobs))
    parts = [np.load(output / "points.npz").values() for output in outputs]
    turn = ChangePoints(*map(np.concatenate, zip(*parts, strict=True)))
    statistics = np.concatenate([np.load(output / "statistics.npy") for output in outputs])
    counts = np.array([text.counts[ids] for text in texts])
    later = later_side(np.arange(len(texts))[:, None], turn.cut)
    weights = np.array([counts * ~later, counts * later])  # [side, period, word]
    known = np.array([text.counts[ids] >= options[Training].min_count for text in plan.periods])
    scored = (weights * known)[:, modelled].any(axis=1).all(axis=0)
    if not scored.any():
        raise LexshiftError(
            f"No word has {fewest} uses in three documents or groups on both sides of any cut. "
            "Add documents, or give each text a file of its own."
        )
    ids, weights, turn = ids[scored], weights[..., scored], ChangePoints(*(a[scored] for a in turn))
    distances = []
    for start in range(0, len(folders), len(modelled)):
        models = dict(zip(modelled, folders[start:], strict=False))
        distances += _distances(models, Space.load(pooled), common, ids, weights)
        study.replicates.add(
            [Space.load(models[n]) if n in models else None for n in range(len(texts))]
        )

    sides, found = weights.sum(axis=1), dict(zip(STATISTICS, statistics[scored].T, strict=True))
    family = listed[ids]
    senses = find_senses(runner, texts, metric, ids, confusion, witnesses, study.ordered)
    table, senses = judge(ids, distances, found, senses, sides, family, Rules.of(options))
    table = _dated(table.with_columns(cut=turn.cut), study)
    wanted = family if study.targets is None else np.isin(ids, study.targets)
    each = zip(periods.names, periods.texts, texts, plan.periods, strict=True)
    details, notes = advise(options, list(each), table.with_columns(uses=sides.min(axis=0)), wanted)
    if not study.ordered and len(texts) > GROUPS_TRIED:
        notes.append(f"A sense of its own was sought only in the {GROUPS_TRIED} largest groups.")
    findings = Findings(table.filter(wanted), plan.record() | details, notes, metric, senses=senses)
    return findings, _paths(ids[wanted], ChangePoints(*(array[wanted] for array in turn)))


def _dated(table: pl.DataFrame, study: TimelineStudy) -> pl.DataFrame:
    """Name the period of each sense. A word whose finding is its sense turns with that sense."""
    names, rules = study.periods.names, Rules.of(study.options)
    only_sense = rules.has_sense() & (pl.col("p_value") >= rules.false_discoveries)
    by_sense = only_sense | rules.changed_in_sense() & ~rules.moved()
    table = table.with_columns(cut=pl.when(by_sense).then("sense_cut").otherwise("cut"))
    title = "sense_change_point" if study.ordered else "sense_apart"
    return table.with_columns(sense_cut=named(table["sense_cut"], names)).rename(
        {"sense_cut": title}
    )


def named(cuts: pl.Series, names: list[str]) -> pl.Series:
    """For each cut, the period that follows it, or the groups that it sets apart."""
    found = {c: names[c] if c >= 0 else side_names(names, c)[1] for c in cuts.drop_nulls().unique()}
    return pl.Series([found.get(cut) for cut in cuts], dtype=pl.String)


def recounted(table: pl.DataFrame, texts: Sequence[Subcorpus]) -> pl.DataFrame:
    """With the uses of each word that has a cut counted across that."""
    ids, cuts = (table[name].fill_null(0).to_numpy() for name in ("id", "cut"))
    later = later_side(np.arange(len(texts))[:, None], cuts)
    counts = np.array([text.counts[ids] for text in texts])
    sizes = np.array([[text.words] for text in texts])
    old, new = ((counts * side).sum(axis=0) for side in (~later, later))
    ratio = frequency_ratio(old, new, (sizes * ~later).sum(axis=0), (sizes * later).sum(axis=0))
    across = {"count_old": old, "count_new": new, "frequency_ratio": ratio}
    return table.with_columns(
        pl.when(pl.col("cut") != 0).then(pl.Series(values)).otherwise(name).alias(name)
        for name, values in across.items()
    ).with_columns(pl.col("frequency_ratio").fill_nan(None))


def turned(options: Options) -> pl.Expr:
    """Whether a word's cut is more than the best of several chance ones."""
    significant = pl.col("q_value") < options[Judging].false_discoveries
    return (pl.col("verdict") != "stable") & significant


def across_cuts(table: pl.DataFrame, periods: Periods, options: Options) -> pl.DataFrame:
    """Name the periods where each word turns, comes and goes, and count its uses across its cut."""
    table, ids = recounted(table, periods.texts), table["id"].fill_null(0).to_numpy()
    point = pl.when(turned(options)).then(named(table["cut"], periods.names)).alias("change_point")
    for name, way in (("first_period", 1), ("last_period", -1)):
        numbers = first_periods(periods.texts[::way], ids, options[Training].min_count)
        found = pl.Series([None, *periods.names[::way][1:]]).gather(numbers)
        table = table.with_columns(pl.when(pl.col("id").is_not_null()).then(found).alias(name))
    return table.insert_column(2, point)


def _modelled(plan: Plan, common: np.ndarray, names: list[str], training: Training) -> list[int]:
    """The periods with enough words to train a model of their own, and to align it."""
    dim = plan.pooled.settings.dim or 0
    sizes = [np.sum(text.counts[common] >= training.min_count) for text in plan.periods]
    modelled = [number for number, size in enumerate(sizes) if size > dim]
    if len(modelled) < 2:
        raise LexshiftError(
            f"The parts are too small: {names[np.argsort(sizes)[-2]]} has {sorted(sizes)[-2]:,} "
            f"words to align, and needs more than {dim}. Cut it less, or lower --dim."
        )
    return modelled


def _distances(
    models: dict[int, Path], pooled: Space, common: np.ndarray, ids: np.ndarray, weights: np.ndarray
) -> list[np.ndarray]:
    """Between each word's mean vectors before and after its cut, in the pooled model's space."""
    means = np.zeros((2, 2, len(ids), pooled.vectors.shape[1]), np.float32)
    for period, folder in models.items():
        space = Space.load(folder)
        shared, known = common[space.rows(common) >= 0], np.flatnonzero(space.rows(ids) >= 0)
        views = (space, pooled), (space.exchanged(), pooled.exchanged())
        for mean, (own, target) in zip(means, views, strict=True):
            aligned = Aligned(own.of(shared), target.of(shared), orthogonal)
            uses = weights[:, period, known, None].astype(np.float32)
            mean[:, known] += uses * aligned.place(0, own.of(ids[known]))
    return [cosine_distance(*mean).astype(np.float64) for mean in means]


def _paths(ids: np.ndarray, turn: ChangePoints) -> pl.DataFrame:
    periods = np.arange(turn.path.shape[1])
    path = turn.path[..., 1:].clip(0, 2)
    path[periods == turn.start[:, None]] = 0
    path[..., -1] *= CHANCE
    columns = dict(zip(STATISTICS[1:], path.reshape(-1, path.shape[-1]).T, strict=True))
    keys = {
        "id": np.repeat(ids, len(periods)).astype(np.int32),
        "period": np.tile(periods, len(ids)),
    }
    return pl.DataFrame(keys | columns).fill_nan(None)
