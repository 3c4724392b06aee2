"""The jobs that compare words' uses: learn a metric on some words, then measure any."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lexshift.corpus.subcorpus import Subcorpus
from lexshift.embeddings.space import Space
from lexshift.execution.job import Job, Tick
from lexshift.stats.change_points import ChangePoints, after_selection, change_points, divisions
from lexshift.stats.sides import later_side
from lexshift.stats.two_sample import STATISTICS, two_sample
from lexshift.usages.sampling import quota
from lexshift.usages.scanning import Samples, sample_uses
from lexshift.usages.static_vectors import ContextModel, Metric, bundle_up, bundles, context_vectors

_BUNDLES = np.array([8, 16, 32, 48])  # a word is padded to one of these in each period
_IN_A_PERIOD = 16  # bundles, where there are many periods; they only choose the cut
_BATCH = 32  # words, whose bundles stay in the processor's cache
_PART = 3_000_000  # uses in one job, which then needs under 500 MB
_USE_COST = 25_000  # testing a use takes as long as training on about 17 words


def _sampled(periods: Sequence[Subcorpus], ids: np.ndarray) -> np.ndarray:
    return np.sum(
        [np.minimum(period.counts[ids], quota(len(periods))) for period in periods], axis=0
    )


def testing_cost(periods: Sequence[Subcorpus], ids: np.ndarray) -> float:
    """On the scale of a `Train` job's cost."""
    return _USE_COST * float(_sampled(periods, ids).sum())


def in_parts(periods: Sequence[Subcorpus], ids: np.ndarray) -> list[np.ndarray]:
    """Words for jobs with like numbers of uses. Each job passes over all the text."""
    uses = np.cumsum(_sampled(periods, ids))
    count = max(min(len(ids) // 2000 + 1, 8) * 2, uses[-1] // _PART + 1)
    cuts = np.searchsorted(uses, uses[-1] * np.arange(1, count) / count)
    return [part for part in np.split(ids, cuts) if len(part)]


@dataclass
class _OverUses(Job):
    periods: Sequence[Subcorpus]
    ids: np.ndarray
    source: Path  # the output of the job before
    memory = 150 * _PART

    def inputs(self) -> object:
        periods = [(period.key, period.grouping) for period in self.periods]
        return periods, self.ids.tolist(), self.source.name

    def _uses(self) -> Samples:
        return sample_uses(self.periods, self.ids, quota(len(self.periods)))

    def _batches(self, contexts: np.ndarray, tick: Tick) -> Iterator[tuple[np.ndarray, ...]]:
        """Rows of `ids` with their bundles. A word's padding depends on that word alone."""
        uses, tokens = self._uses(), self.periods[0].store.tokens
        spread = np.max([period.spread[self.ids] for period in self.periods], axis=0)
        padded = _BUNDLES[np.searchsorted(_BUNDLES[:-1], spread)]
        for most in _BUNDLES:
            alike = np.flatnonzero(padded == most)
            for start in range(0, len(alike), _BATCH):
                words = alike[start : start + _BATCH]
                yield words, *bundles(tokens, uses, words, contexts, len(self.periods), most)
                tick(len(words) / len(self.ids))


@dataclass
class Learn(_OverUses):
    """From a space trained on all periods, the vectors of context words and their metric."""

    misleading: Sequence[int] = ()  # token ids that get no vector, since a period misspells them

    def inputs(self) -> object:
        return super().inputs(), self.misleading

    def write(self, folder: Path, tick: Tick) -> None:
        counts = np.sum([period.counts for period in self.periods], axis=0)
        contexts, metric = context_vectors(Space.load(self.source), counts), Metric()
        contexts[list(self.misleading)] = 0
        for _, sums, weights in self._batches(contexts, tick):
            metric.learn(sums, weights)
        ContextModel(contexts, *metric.solve()).save(folder)


class Measure(_OverUses):
    """From the output of `Learn`, each word's two-sample statistics, in `statistics.npy`."""

    def write(self, folder: Path, tick: Tick) -> None:
        contexts, projection, centres = ContextModel.load(self.source)
        statistics = np.empty((len(self.ids), len(STATISTICS)))
        for words, sums, weights in self._batches(contexts, tick):
            centred = sums @ projection - weights[..., None] * centres[:, None]
            statistics[words] = two_sample(centred, weights)
        np.save(folder / "statistics.npy", statistics)


@dataclass
class Follow(_OverUses):
    """From the output of `Learn`, each word's `ChangePoints`, and its statistics across its cut."""

    witnesses: Sequence[np.ndarray]  # for each period, its groups' numbers among all periods'
    fewest: int  # uses on each side of a cut
    ordered: bool = True  # The periods are times, and not groups.

    def inputs(self) -> object:
        witnesses = [hashlib.sha256(each.data).hexdigest() for each in self.witnesses]
        return super().inputs(), witnesses, self.fewest, self.ordered

    def write(self, folder: Path, tick: Tick) -> None:
        model = ContextModel.load(self.source)
        counts = np.transpose([period.counts[self.ids] for period in self.periods])
        find = change_points if self.ordered else divisions
        found = [
            find(sums, weights, counts[words], self.fewest)
            for words, sums, weights in self._bundled(model, self._uses(), None, tick)
        ]
        points = ChangePoints(*map(np.concatenate, zip(*found, strict=True)))
        # Across its cut, a word is sampled and tested just as a comparison at that cut would do.
        uses = sample_uses(self.periods, self.ids, quota(2), points.cut)
        tests = [
            two_sample(sums, weights)
            for _, sums, weights in self._bundled(model, uses, points.cut, tick)
        ]
        np.savez(folder / "points.npz", *points)
        np.save(folder / "statistics.npy", after_selection(np.concatenate(tests), points))

    def _bundled(
        self, model: ContextModel, uses: Samples, cuts: np.ndarray | None, tick: Tick
    ) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """Rows of `ids`, with their bundles in each period or on each side of their `cuts`."""
        starts = np.cumsum([0, *map(len, self.witnesses)])
        groups = starts[uses.rows["period"]] + uses.rows["group"]
        uses.rows["group"] = np.concatenate(self.witnesses)[groups]
        shape = (len(self.periods), _IN_A_PERIOD) if cuts is None else (2, _BUNDLES[-1])
        for start in range(0, len(self.ids), _BATCH):
            words = np.arange(start, min(start + _BATCH, len(self.ids)))
            sums = np.zeros((len(words), *shape, model.projection.shape[1]), np.float32)
            weights = np.zeros(sums.shape[:3], np.float32)
            for word, its_sums, its_weights in zip(words.tolist(), sums, weights, strict=True):
                rows = uses[word]
                vectors = model.embed(self.periods[0].store.tokens, rows)
                if cuts is not None:  # A witness's uses on one side must be adjacent.
                    rows["period"] = later_side(rows["period"], cuts[word])
                    order = np.lexsort((rows["group"], rows["period"]))
                    vectors, rows = vectors[order], rows[order]
                bundle_up(vectors, rows, its_sums, its_weights)
            yield words, sums, weights
            tick(len(words) / len(self.ids) / 2)
