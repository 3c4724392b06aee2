"""How much to train, from the size of the text and the effort asked for."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lexshift.corpus.subcorpus import Subcorpus
from lexshift.embeddings.training_job import Train
from lexshift.methods.study import seed_for
from lexshift.settings import Judging, Options, Training

_EFFORTS = {"low": 1 / 3, "normal": 1, "high": 3}
_WINDOWS = (2, 5, 10)  # narrow ones see grammar and wide ones see topic
SAVED_PAIR = 1  # whose vectors a run keeps: that of window 5, which is gensim's default
_DIM = 96  # fills whole vector registers, where 100 would be padded to 112
_PAIR_WORK = 40e6  # words times epochs for a pair of models, where the text is small
_LARGEST_PERIOD, _LARGEST_POOL = 100e6, 50e6  # words; more text is sampled down


@dataclass(frozen=True)
class Plan:
    periods: list[Subcorpus]  # what each period's models are trained on
    pairs: list[list[Train]]  # for each replicate, a model of each period
    pooled: Train  # one model of all periods together

    def record(self) -> dict:
        return {
            "windows": [pair[0].settings.window for pair in self.pairs],
            "vectors_window": self.pairs[SAVED_PAIR][0].settings.window,
            "epochs": [job.settings.epochs for job in self.pairs[0]],
            "trained_words": [period.words for period in self.periods],
            "pooled": vars(self.pooled.settings),
        }


def plan_training(texts: Sequence[Subcorpus], options: Options) -> Plan:
    given, effort = _sized(options), _EFFORTS[options[Judging].effort]

    def epochs(words: float) -> int:
        fewest = 2 if effort < 1 else 3
        return given.epochs or min(max(round(_PAIR_WORK * min(effort, 1) / words), fewest), 12)

    def job(text: Subcorpus, window: int, epochs: int, *purpose: int) -> Train:
        return Train(
            text, replace(given, window=window, epochs=epochs, seed=seed_for(options, *purpose))
        )

    periods = [_at_most(period, 2 * _LARGEST_PERIOD * effort / len(texts)) for period in texts]
    words = sum(period.words for period in periods)
    rounds = max(round((2 if 3 * words <= _PAIR_WORK else 1) * effort), 1)
    windows = [given.window or window for window in _WINDOWS[: 2 if effort < 1 else 3]] * rounds
    pairs = [
        [job(period, window, epochs(words), side, number) for side, period in enumerate(periods)]
        for number, window in enumerate(windows)
    ]
    pool = _at_most(Subcorpus.joined(texts), _LARGEST_POOL * effort)
    return Plan(periods, pairs, job(pool, 5, epochs(pool.words)))


def plan_index(texts: Sequence[Subcorpus], options: Options) -> Train:
    """The one model of an index. It serves no test of drift, so a large text needs one pass."""
    pool, given = _at_most(Subcorpus.joined(texts), _LARGEST_POOL), _sized(options)
    epochs = given.epochs or min(max(round(_PAIR_WORK / pool.words), 1), 12)
    return Train(pool, replace(given, epochs=epochs, seed=seed_for(options)))


def _sized(options: Options) -> Training:
    return replace(options[Training], dim=options[Training].dim or _DIM)


def _at_most(text: Subcorpus, words: float) -> Subcorpus:
    """Evenly spaced sentences that hold about this many words."""
    if text.words <= words:
        return text
    return text[
        np.linspace(0, len(text) - 1, math.ceil(len(text) * words / text.words)).astype(int)
    ]
