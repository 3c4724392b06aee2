"""The jobs that test every word for a lost or a gained sense."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from lexshift.corpus.design.sides import divided
from lexshift.corpus.subcorpus import Subcorpus
from lexshift.execution.job import Job, Tick
from lexshift.execution.runner import Runner
from lexshift.io.frames import read_frame
from lexshift.methods.caveats import Confusion
from lexshift.senses.background import Background
from lexshift.senses.gain_and_loss import FEWEST_USES, lost_and_gained, sense_frame
from lexshift.senses.labels import label_rates, short_label
from lexshift.stats.sides import apart
from lexshift.usages.formulas import outside_formulas
from lexshift.usages.legibility import beside_any, legible
from lexshift.usages.scanning import scan_uses
from lexshift.usages.sense_vectors import SenseSpace, windows
from lexshift.usages.static_vectors import ContextModel

_USES = 4000  # of a word in all; a sense in 2% of one side's is then 40 uses, enough to be found
_FEWEST = 400  # in each of many periods, any of which may be the only one with the sense
_CUTS = 3  # tried in a timeline; a sense is then dated at any boundary
GROUPS_TRIED = 6  # the largest are each set against the rest; time grows with their number
_TINGE = 0.25  # the share that misreadings can pass for, if they are under a tenth of the uses
_LEAST_RISE = 0.5  # of the smaller share; a third of what the test itself asks
_PART, _PARTS = 4_000_000, 4  # the most uses in one job, and the fewest jobs, for several cores


def sense_quota(periods: int) -> int:
    """How many of a word's uses in each period are tested for a sense."""
    return max(_USES // periods, _FEWEST)


def find_senses(
    runner: Runner,
    periods: Sequence[Subcorpus],
    metric: Path,
    ids: np.ndarray,
    confusion: Confusion,
    witnesses: Sequence[np.ndarray] = (),
    ordered: bool = True,
) -> pl.DataFrame:
    """For each word with enough uses, its `id` and its rows of `gain_and_loss.SCHEMA`.

    `metric` is the output of `Learn`. Among more than two periods, `witnesses` are each period's
    groups' numbers among all periods'. Periods that are not `ordered` are groups.
    """
    sizes = np.cumsum([period.words for period in periods])
    marks = sizes[-1] * np.arange(1, _CUTS + 1) / (_CUTS + 1)
    cuts = np.unique(np.abs(sizes[:-1, None] - marks).argmin(axis=0) + 1).tolist()
    if not ordered:
        largest = np.argsort([-period.words for period in periods], kind="stable")
        cuts = [apart(group) for group in largest[:GROUPS_TRIED].tolist()]
    weighed = list(runner.run("Weighing periods", [Weigh(periods, cut) for cut in cuts]))

    quota = sense_quota(len(periods))
    counts = np.array([np.minimum(period.counts[ids], quota) for period in periods])
    sides = [np.min([sum(side) for side in divided(list(counts), cut)], axis=0) for cut in cuts]
    enough = np.max(sides, axis=0) >= FEWEST_USES
    ids, uses = ids[enough], np.cumsum(counts.sum(axis=0)[enough])
    total = counts[:, enough].sum()
    count = max(total // _PART + 1, _PARTS)
    parts = np.split(ids, np.searchsorted(uses, total * np.arange(1, count) / count))
    numbers = _renumbered(periods, witnesses)
    by_cut = dict(zip(cuts, weighed, strict=True))
    shared = metric, by_cut, numbers, confusion.misleading
    jobs = [FindSenses(periods, part, *shared) for part in parts if len(part)]
    found = [read_frame(out / "senses.arrow") for out in runner.run("Seeking senses", jobs)]
    return _without_misreadings(pl.concat([sense_frame([]), *found]), confusion)


def _without_misreadings(found: pl.DataFrame, confusion: Confusion) -> pl.DataFrame:
    """A sense with no `cut` is not tested, and so makes no room for false discoveries either."""
    word, size = pl.col("id"), (pl.col("share_new") - pl.col("share_old")).abs()
    misread = word.is_in(confusion.collided) | word.is_in(confusion.tinged) & (size < _TINGE)
    # The shares are of all the uses. If they hardly differ, only those that were left out did.
    misread |= size < _LEAST_RISE * pl.min_horizontal("share_old", "share_new")
    return found.with_columns(pl.when(~misread).then("cut"))


def _renumbered(periods: Sequence[Subcorpus], witnesses: Sequence[np.ndarray]) -> list[np.ndarray]:
    """Witnesses by their first appearance, which follows from their words and not their names."""
    if len(periods) == 2:  # Each period is a side, so its groups are the witnesses.
        return [np.arange(period.groups.max(initial=0) + 1) for period in periods]
    _, firsts, numbers = np.unique(np.concatenate(witnesses), True, True)
    return np.split(firsts[numbers], np.cumsum([len(each) for each in witnesses])[:-1])


@dataclass
class Weigh(Job):
    """The `Background` of one cut, in `background.npz`."""

    periods: Sequence[Subcorpus]
    cut: int

    def inputs(self) -> object:
        return [(period.key, period.grouping) for period in self.periods], self.cut

    def write(self, folder: Path, tick: Tick) -> None:
        np.savez(folder / "background.npz", *Background.of(*divided(self.periods, self.cut)))


@dataclass
class FindSenses(Job):
    """Its rows of what `find_senses` gives, in `senses.arrow`."""

    periods: Sequence[Subcorpus]
    ids: np.ndarray
    metric: Path
    backgrounds: dict[int, Path]  # for each cut, the output of `Weigh`
    witnesses: Sequence[np.ndarray]
    misleading: np.ndarray  # token ids, beside which no use counts
    memory = 200 * _PART

    def inputs(self) -> object:
        witnesses = [hashlib.sha256(each.data).hexdigest() for each in self.witnesses]
        backgrounds = [folder.name for folder in self.backgrounds.values()]
        return self.ids.tolist(), self.metric.name, backgrounds, witnesses, self.misleading.tolist()

    def write(self, folder: Path, tick: Tick) -> None:
        store, model = self.periods[0].store, ContextModel.load(self.metric)
        tokens, words = np.asarray(store.tokens), store.vocabulary["word"]
        samples = scan_uses(self.periods, self.ids, sense_quota(len(self.periods)))
        counted = outside_formulas(tokens, samples.rows, samples.firsts)
        unknown = np.asarray(~model.contexts.any(axis=1))
        unknown[self.misleading] = False
        counted &= legible(self.periods, samples, unknown)
        counted &= ~beside_any(tokens, samples.rows, self.misleading)
        space, backgrounds = SenseSpace(model), {}
        for cut, output in self.backgrounds.items():
            with np.load(output / "background.npz") as arrays:
                backgrounds[cut] = Background(*arrays.values())
        starts = np.cumsum([0, *map(len, self.witnesses)])
        witnesses = np.concatenate(self.witnesses)
        totals = np.transpose([period.counts[self.ids] for period in self.periods])
        counts = sum((period.counts for period in self.periods), np.zeros(1))
        rates, found = label_rates(words, counts), []
        for number, word in enumerate(self.ids.tolist()):
            own, rows = slice(*samples.firsts[number : number + 2]), samples[number]
            around = windows(tokens, rows)
            leans = {
                cut: (each, each.lean(around, rows["group"])) for cut, each in backgrounds.items()
            }
            rows["group"] = witnesses[starts[rows["period"]] + rows["group"]]
            senses = lost_and_gained(
                space.vectors(around),
                around,
                rows,
                counted[own],
                totals[number],
                leans,
                partial(short_label, tokens, rows, rates=rates, name=words.__getitem__),
            )
            found += [sense | {"id": word} for sense in senses]
            tick(1 / len(self.ids))
        sense_frame(found).write_ipc(folder / "senses.arrow")
