"""The company that each form keeps on either side: the words just before it and after it.

The ends of sentences are disregarded, because the sides may differ in punctuation too.
"""

import numba
import numpy as np
from numpy import uint64

from lexshift.corpus.respelling import forms as forms_module
from lexshift.corpus.respelling.forms import Forms, run_at
from lexshift.jit import kernel

_CLASSES = 256  # of neighbours: one each for the commonest words, and the rest shared by lot
_STEADY = 1.5  # A neighbour counts if it is at most so much commoner on one side.
_USES = 1000  # of a form on each side; more would tell no more about its company
_MOST_PROFILES = 100_000  # forms; each takes 2 kB
_RARITY = 0.75  # A class weighs its share to minus this power. 1 would give the chi-square metric.
_PLAINEST = 0.1  # the least that a form's company is taken to differ from the whole text's
_KNOWN = 100  # neighbours, from which a form's company is known as well as a commoner form's


class Company:
    def __init__(self, forms: Forms) -> None:
        uses, store = forms.counts.sum(axis=0), forms.sides[0].store
        wanted = np.argsort(-uses, kind="stable")[: min(np.sum(uses >= 4), _MOST_PROFILES)]
        self._rows = np.full(len(uses), -1, np.int32)
        self._rows[wanted] = np.arange(len(wanted))
        counts = np.array([side.counts for side in forms.sides])
        classes, ids = _classes(counts), forms.table["id"].drop_nulls().to_numpy()
        usual = np.bincount(classes[classes >= 0], counts.sum(axis=0)[classes >= 0], _CLASSES) + 1.0
        self._usual = np.tile(usual / usual.sum() / 2, 2)
        homes = np.full(len(classes), -1, np.int32), self._rows[len(ids) :]
        homes[0][ids] = self._rows[: len(ids)]
        self._profiles = np.zeros((2, len(wanted), 2 * _CLASSES), np.uint16)
        for side, its, profiles in zip(forms.sides, forms.counts, self._profiles, strict=True):
            chances = (_USES / np.maximum(its[wanted], 1)).astype(np.float32)
            for chunk in side.chunks():
                text = store.tokens, store.offsets, chunk.sentences
                _add_company(text, forms.runs, homes, classes, chances, profiles)

    def fits(self, forms: np.ndarray, sides: np.ndarray, others: np.ndarray) -> np.ndarray:
        """How alike each form's company on its side is to that of the other form, on both sides.

        Where the other form is the same, its company on the opposite side counts. The measure is
        a cosine between the ways in which each differs from the whole text, and is about 1 for
        the same company however few the uses. NaN is unknown.
        """
        rows = self._rows[forms], sides.astype(np.int64), self._rows[others]
        return _fits(self._profiles, self._usual, *rows)


def _classes(counts: np.ndarray) -> np.ndarray:
    """By token id. A word that is itself respelled would tell the sides apart, so it has -1."""
    rates = counts / counts.sum(axis=1, keepdims=True)
    steady = np.flatnonzero(rates.max(axis=0) <= _STEADY * rates.min(axis=0))
    ranks, own = np.arange(len(steady)), _CLASSES // 2
    classes = np.full(counts.shape[1], -1, np.int16)
    commonest = steady[np.argsort(-counts[:, steady].sum(axis=0), kind="stable")]
    classes[commonest] = np.where(ranks < own, ranks, own + ranks % own)
    return classes


@kernel(forms_module)
def _add_company(
    text: tuple,
    runs: tuple,
    homes: tuple,
    classes: np.ndarray,
    chances: np.ndarray,
    profiles: np.ndarray,
) -> None:
    """Count the classes of the words before and after, for a sample of each form's uses.

    `homes` has the row in `profiles` of each token id, and of each run.
    """
    (tokens, offsets, sentences), (of_tokens, of_runs) = text, homes
    lot, before = 0.0, -1
    for s, sentence in enumerate(sentences):
        end, following = offsets[sentence + 1], offsets[sentences[(s + 1) % len(sentences)]]
        for at in range(offsets[sentence], end):
            lot += 0.6180339887  # Multiples of the golden ratio fall evenly between 0 and 1.
            lot -= lot >= 1
            token, run = (
                uint64(tokens[uint64(at)]),
                run_at(tokens, at, runs) if at + 1 < end else -1,
            )
            of_run = of_runs[run] if run >= 0 else np.int32(-1)
            for row, beyond in ((of_tokens[token], at + 1), (of_run, at + 2)):
                if row >= 0 and lot < chances[row]:
                    after = classes[tokens[beyond if beyond < end else following]]
                    if before >= 0:
                        profiles[row, before] += 1
                    if after >= 0:
                        profiles[row, _CLASSES + after] += 1
            before = classes[token]


@numba.njit(fastmath=True)
def _product(
    a: np.ndarray, b: np.ndarray, usual: np.ndarray, weights: np.ndarray, own: int
) -> float:
    """The weighted product of two profiles' shares less the `usual` ones.

    With `own` 1 the two are the same. No neighbour is then paired with itself, which would make a
    rare form's company look distinct.
    """
    size_a, size_b, total = a.sum(), b.sum(), 0.0
    for k in range(len(a)):
        both = a[k] * (b[k] - own) / (size_a * (size_b - own))
        total += weights[k] * (both + usual[k] * (usual[k] - a[k] / size_a - b[k] / size_b))
    return total


@kernel()
def _fits(
    profiles: np.ndarray, usual: np.ndarray, rows: np.ndarray, sides: np.ndarray, others: np.ndarray
) -> np.ndarray:
    fits, weights = np.full(len(rows), np.nan), usual**-_RARITY
    least = _PLAINEST * (weights * usual**2).sum()
    for pair in range(len(rows)):
        row, side, other = rows[pair], sides[pair], others[pair]
        if min(row, other) < 0:
            continue
        a, b = profiles[side, row].astype(np.float64), profiles[1 - side, other].astype(np.float64)
        if other != row:
            b += profiles[side, other]
        trust_a, trust_b = min(a.sum(), _KNOWN), min(b.sum(), _KNOWN)
        if min(trust_a, trust_b) >= 2:
            square = trust_a * _product(a, a, usual, weights, 1)
            square += trust_b * _product(b, b, usual, weights, 1)
            square = max(square / (trust_a + trust_b), least)
            fits[pair] = _product(a, b, usual, weights, 0) / square
    return fits
