"""The jobs that compare words' uses: learn a metric on some words, then measure any."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lexshift.corpus.selection import Selection
from lexshift.corpus.uses import sample_uses
from lexshift.jobs.job import Job, Tick
from lexshift.vectors.space import Space
from lexshift.vectors.two_sample import STATISTICS, compare_periods
from lexshift.vectors.usage import Metric, bundles, context_vectors

_USES = 600  # of a word in a period
_BUNDLES = np.array([8, 16, 32, 48])  # a word is padded to one of these in each period
_BATCH = 32  # words


@dataclass
class _OverUses(Job):
    periods: Sequence[Selection]
    ids: np.ndarray
    source: Path  # the output of the job before

    def inputs(self) -> object:
        periods = [(period.key, period.grouping) for period in self.periods]
        return periods, self.ids.tolist(), self.source.name

    def _batches(self, contexts: np.ndarray, tick: Tick) -> Iterator[tuple[np.ndarray, ...]]:
        """Rows of `ids` with their bundles. A word's padding depends on that word alone."""
        uses, tokens = sample_uses(self.periods, self.ids, _USES), self.periods[0].store.tokens
        spread = np.max([period.spread[self.ids] for period in self.periods], axis=0)
        padded = _BUNDLES[np.searchsorted(_BUNDLES[:-1], spread)]
        for most in _BUNDLES:
            alike = np.flatnonzero(padded == most)
            for start in range(0, len(alike), _BATCH):
                words = alike[start : start + _BATCH]
                yield words, *bundles(tokens, uses, words, contexts, len(self.periods), most)
                tick(len(words) / len(self.ids))


class Learn(_OverUses):
    """From a space trained on all periods, the vectors of context words and their metric."""

    def write(self, folder: Path, tick: Tick) -> None:
        counts = np.sum([period.counts for period in self.periods], axis=0)
        contexts, metric = context_vectors(Space.load(self.source), counts), Metric()
        for _, sums, weights in self._batches(contexts, tick):
            metric.learn(sums, weights)
        for name, array in zip(_LEARNT, (contexts, *metric.solve()), strict=True):
            np.save(folder / name, array)


_LEARNT = ("contexts.npy", "projection.npy", "centres.npy")


def learnt(folder: Path) -> list[np.ndarray]:
    """The output of `Learn`: context vectors, projection, centres."""
    return [np.asarray(np.load(folder / name, mmap_mode="r")) for name in _LEARNT]


class Measure(_OverUses):
    """From the output of `Learn`, each word's two-sample statistics, in `statistics.npy`."""

    def write(self, folder: Path, tick: Tick) -> None:
        contexts, projection, centres = learnt(self.source)
        statistics = np.empty((len(self.ids), len(STATISTICS)))
        for words, sums, weights in self._batches(contexts, tick):
            centred = sums @ projection - weights[..., None] * centres[:, None]
            statistics[words] = compare_periods(centred, weights)
        np.save(folder / "statistics.npy", statistics)
