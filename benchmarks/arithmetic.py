"""The CPU's arithmetic limit, and the arithmetic that skip-gram needs."""

import numba
import numpy as np
from numba.core import cgutils
from numba.extending import intrinsic

from benchmarks.common import seconds
from lexshift.corpus.subcorpus import Subcorpus
from lexshift.embeddings.simd import WIDTH, Simd
from lexshift.settings import Training

_CHAINS = 12  # independent sums: enough to hide the latency, few enough for the registers


@intrinsic
def _multiply_add(typing, values, rounds):
    def generate(context, builder, signature, args):
        simd = Simd(builder)
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        factor = simd.load(data, 0)
        sums = [cgutils.alloca_once_value(builder, simd.load(data, n)) for n in range(_CHAINS)]
        with simd.along(args[1], 1):
            for total in sums:
                builder.store(simd.fma(builder.load(total), factor, factor), total)
        for n, total in enumerate(sums):
            simd.store(builder.load(total), data, n * WIDTH)

    return numba.void(values, rounds), generate


def limit() -> float:
    """Operations a second on one core, where it does nothing but multiply and add in registers."""
    spin, rounds = numba.njit(lambda values, n: _multiply_add(values, n)), 10**8
    taken = min(seconds(spin, np.full(_CHAINS * WIDTH, 0.5, np.float32), rounds) for _ in range(4))
    return 2 * WIDTH * _CHAINS * rounds / taken


def needed(text: Subcorpus, dim: int, window: int = 5) -> float:
    """Operations for each word of the text: a product and two updates for each pair of vectors."""
    settings, (starts, ends) = Training(), text.spans()
    counts = text.counts * (text.counts >= settings.min_count)
    plenty = settings.sample * counts.sum() / np.maximum(counts, 1)
    chances = (np.sqrt(plenty) + plenty) * (counts > 0)
    kept = np.random.default_rng(0).random(len(text.store.tokens)) < chances[text.store.tokens]
    before = np.append(0, np.cumsum(kept))
    lengths = before[ends] - before[starts]
    pairs = sum(
        2 * np.maximum(lengths - gap, 0).sum() * (window - gap + 1) / window
        for gap in range(1, window + 1)
    )
    return pairs * (settings.negatives + 1) * 3 * 2 * dim / text.words
