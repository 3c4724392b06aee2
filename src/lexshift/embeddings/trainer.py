"""Training one model: its vocabulary, the order of its sentences, its threads."""

import itertools
import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from lexshift.corpus.subcorpus import Subcorpus
from lexshift.embeddings.sgns import alias_table, share_progress, train_sentences
from lexshift.embeddings.simd import LINE, WIDTH
from lexshift.embeddings.space import Space
from lexshift.errors import LexshiftError
from lexshift.settings import Training

_CHUNK_WORK = 10**10  # words * dimensions * contexts * outputs in a chunk: a tenth of a second
_RUNS = 2**20  # a longer text is shuffled in runs of sentences, which a disk can read in order


def with_defaults(settings: Training, dim: int = 100, window: int = 5, epochs: int = 5) -> Training:
    """Fill in what the user left open. The defaults are the paper's."""
    return replace(
        settings,
        dim=settings.dim or dim,
        window=settings.window or window,
        epochs=settings.epochs or epochs,
    )


def train(
    text: Subcorpus, settings: Training, tick: Callable[[float], None] = lambda share: None
) -> Space:
    """Train skip-gram vectors. `tick` hears each share of the work done, and may raise to stop."""
    model = _Model(text, with_defaults(settings))
    chunks = itertools.count()
    if settings.threads == 1:
        model.work(0, chunks.__next__, tick)
    else:
        with ThreadPoolExecutor(settings.threads) as pool:
            list(pool.map(lambda t: model.work(t, chunks.__next__, tick), range(settings.threads)))
    vectors = model.weights[: 2 * len(model.ids), : model.dim]
    if not np.isfinite(model.weights.sum()):
        raise LexshiftError("Training diverged. Lower --learning-rate, --window or --negatives.")
    return Space(model.ids, *np.split(vectors, 2))


class _Model:
    def __init__(self, text: Subcorpus, settings: Training) -> None:
        assert settings.dim and settings.window and settings.epochs
        self.text, self.settings, self.dim = text, settings, settings.dim
        ids = np.flatnonzero(text.counts >= settings.min_count)
        if len(ids) < 2:
            raise LexshiftError(
                f"Fewer than two words occur {settings.min_count} times. "
                "Add text or lower --min-count."
            )
        self.ids = ids[np.argsort(-text.counts[ids], kind="stable")].astype(np.int32)
        counts = text.counts[self.ids].astype(np.float64)

        plenty = settings.sample * counts.sum() / counts if settings.sample else np.ones(len(ids))
        self.keep = np.zeros((len(text.counts), 2), np.uint32)
        self.keep[self.ids, 0] = np.arange(len(ids))
        self.keep[self.ids, 1] = np.minimum(np.sqrt(plenty) + plenty, 1) * 2**31
        self.noise = alias_table(counts**0.75)

        total = text.words * settings.epochs
        chunk = _CHUNK_WORK // (
            max(self.dim, 64) * (settings.window + 5) * (settings.negatives + 5)
        )
        if settings.threads > 1:
            chunk = min(chunk, max(total // (100 * settings.threads), 1000))
        self.per_epoch = min(math.ceil(text.words / chunk), len(text))
        self.chunks = self.per_epoch * settings.epochs

        # Threads that write the same cache lines run slower than one thread. So each works on its
        # own copy of the words that it meets often, and shares its progress after every chunk.
        # Where every thread has made the same correction, their sum would overshoot.
        uses = counts[counts >= 3 * self.per_epoch] / self.per_epoch
        self.busy = len(uses) if settings.threads > 1 else 0
        others = (settings.threads - 1) * uses[: self.busy] / 50
        self.shares = np.maximum(1 / (1 + others), 1.2 / settings.threads).astype(np.float32)

        rows = 2 * len(ids) + 1 + 2 * self.busy * settings.threads
        self.weights = _aligned_zeros(rows, math.ceil(self.dim / WIDTH) * WIDTH)
        inputs = self.weights[: len(ids)]  # Filled in place: fresh memory is slow to touch.
        np.random.default_rng(settings.seed).random(dtype=np.float32, out=inputs)
        inputs -= 0.5
        inputs *= 2 / self.dim * (np.arange(inputs.shape[1]) < self.dim).astype(np.float32)

    def work(self, thread: int, next_chunk: Callable[[], int], tick: Callable) -> None:
        """Train on chunks until none is left."""
        settings, words, busy = self.settings, len(self.ids), self.busy
        home = 2 * words + 1 + 2 * busy * thread
        common = self.weights[:busy], self.weights[words : words + busy]
        own = self.weights[home : home + 2 * busy].reshape(2, busy, self.weights.shape[1])
        own[:] = common
        before = own.copy()
        fall = (settings.learning_rate - settings.final_learning_rate) / self.chunks
        while (chunk := next_chunk()) < self.chunks:
            starts, ends = self.text.spans(self._order(*divmod(chunk, self.per_epoch)))
            rate = settings.learning_rate - fall * chunk
            seed = np.random.SeedSequence([settings.seed, chunk, 1]).generate_state(1, np.uint64)[0]
            if len(starts):
                train_sentences(
                    self.weights, self.text.store.tokens, starts, ends, self.keep, self.noise,
                    settings.window, settings.negatives, rate, rate - fall, seed, busy, home,
                )  # fmt: skip
            for side in range(2 if busy else 0):
                share_progress(common[side], own[side], before[side], self.shares)
            tick(1 / self.chunks)

    def _order(self, epoch: int, chunk: int) -> np.ndarray:
        """A chunk's sentences. An epoch strides through the text, so that no part comes last."""
        length = len(self.text) // _RUNS + 1
        runs = math.ceil(len(self.text) / length)
        random = np.random.default_rng([self.settings.seed, epoch, 2])
        first, stride = int(random.integers(runs)), int(runs * random.uniform(0.3, 0.45))
        while math.gcd(stride, runs) != 1:
            stride += 1
        steps = np.arange(runs * chunk // self.per_epoch, runs * (chunk + 1) // self.per_epoch)
        order = (((first + stride * steps) % runs * length)[:, None] + np.arange(length)).ravel()
        return order[order < len(self.text)]


def _aligned_zeros(rows: int, width: int) -> np.ndarray:
    """A matrix that starts on a cache line."""
    raw = np.zeros(rows * width + LINE, np.float32)
    skip = -raw.ctypes.data % (4 * LINE) // 4
    return raw[skip : skip + rows * width].reshape(rows, width)
