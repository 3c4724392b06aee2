"""The company that each form keeps on either side: the words just before it and after it.

The ends of sentences are disregarded, because the sides may differ in punctuation too.
"""

import numba
import numpy as np
from numpy import uint64

from lexshift.corpus.respelling.forms import CHUNK, Forms, run_table, runs_in
from lexshift.jit import kernel

_CLASSES = 256  # of neighbours: one each for the commonest words, and the rest shared by lot
_STEADY = 1.5  # A neighbour counts if it is at most so much commoner on one side.
_FEWEST, _USES = 4, 500  # uses of a form; more on a side would tell no more about its company
_GOLDEN = 2654435769  # Its multiples fall evenly among the numbers of 32 bits.
_MOST_PROFILES = 100_000  # forms; each takes 2 kB
_RARITY = 0.75  # A class weighs its share to minus this power. 1 would give the chi-square metric.
_PLAINEST = 0.1  # the least that a form's company is taken to differ from the whole text's
_KNOWN = 100  # neighbours, from which a form's company is known as well as a commoner form's


def fits(forms: Forms, these: np.ndarray, sides: np.ndarray, those: np.ndarray) -> np.ndarray:
    """How alike each form's company on its side is to that of the other form, on both sides.

    Where the other form is the same, its company on the opposite side counts. The measure is a
    cosine between the ways in which each differs from the whole text, and is about 1 for the same
    company however few the uses. NaN is unknown.
    """
    uses, wanted = forms.counts.sum(axis=0), np.union1d(these, those)
    wanted = wanted[np.argsort(-uses[wanted], kind="stable")[:_MOST_PROFILES]]
    wanted = np.sort(wanted[uses[wanted] >= _FEWEST])
    if not len(wanted):
        return np.full(len(these), np.nan)
    rows = np.full(len(uses), -1, np.int32)
    rows[wanted] = np.arange(len(wanted))
    counts = np.array([side.counts for side in forms.sides])
    classes = _classes(counts)
    usual = np.bincount(classes[classes >= 0], counts.sum(axis=0)[classes >= 0], _CLASSES) + 1.0
    profiles, usual = _profiles(forms, wanted, classes), np.tile(usual / usual.sum() / 2, 2)
    return _fits(profiles, usual, rows[these], sides.astype(np.int64), rows[those])


def _profiles(forms: Forms, wanted: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """[side, form, class before and then after], for rising `wanted`. Runs come after words."""
    store, ids = forms.sides[0].store, forms.table["id"].drop_nulls().to_numpy()
    words, runs = np.split(wanted, [np.searchsorted(wanted, len(ids))])
    homes = np.zeros(len(classes), np.int32)
    homes[ids[words]] = np.arange(len(words))
    table = run_table(*(half[runs - len(ids)] for half in forms.runs))
    profiles = np.zeros((2, len(wanted), 2 * _CLASSES), np.uint16)
    for side, counts, its in zip(forms.sides, forms.counts, profiles, strict=True):
        chances = np.minimum(_USES / np.maximum(counts[wanted], 1), 1).astype(np.float32)
        by_token = np.zeros(len(classes), np.float32)
        by_token[ids[words]] = chances[: len(words)]
        for chunk in side.chunks(CHUNK):
            text = store.tokens, store.offsets, chunk.sentences
            _add_company(text, _drawn_words(text, homes, by_token), 1, classes, its)
            if len(runs):
                found = runs_in(text, table)
                lots = np.arange(1, len(found) + 1, dtype=np.uint32) * np.uint32(_GOLDEN)
                drawn = lots < chances[len(words) + found[:, 0]] * 2.0**32
                _add_company(text, found[drawn], 2, classes, its[len(words) :])
    return profiles


def _classes(counts: np.ndarray) -> np.ndarray:
    """By token id. A word that is itself respelled would tell the sides apart, so it has -1."""
    rates = counts / counts.sum(axis=1, keepdims=True)
    steady = np.flatnonzero(rates.max(axis=0) <= _STEADY * rates.min(axis=0))
    ranks, own = np.arange(len(steady)), _CLASSES // 2
    classes = np.full(counts.shape[1], -1, np.int16)
    commonest = steady[np.argsort(-counts[:, steady].sum(axis=0), kind="stable")]
    classes[commonest] = np.where(ranks < own, ranks, own + ranks % own)
    return classes


@kernel()
def _drawn_words(text: tuple, homes: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """A sample of the words' uses, as `runs_in` lists runs. Both tables are by token id."""
    tokens, offsets, sentences = text
    words = (offsets[sentences + 1] - offsets[sentences]).sum()
    found, count, lot = np.empty((words + 1, 3), np.int64), 0, np.uint32(0)
    for s, sentence in enumerate(sentences):
        for at in range(offsets[sentence], offsets[sentence + 1]):
            token, lot = uint64(tokens[uint64(at)]), np.uint32(lot + _GOLDEN)
            found[count, 0], found[count, 1], found[count, 2] = token, s, at
            count += lot < chances[token] * 2.0**32
    for use in range(count):
        found[use, 0] = homes[found[use, 0]]
    return found[:count]


@kernel()
def _add_company(
    text: tuple, uses: np.ndarray, length: int, classes: np.ndarray, profiles: np.ndarray
) -> None:
    """Count the classes of the words before and after these uses of forms of `length` words."""
    tokens, offsets, sentences = text
    for use in range(len(uses)):
        row, s, at = uses[use, 0], uses[use, 1], uses[use, 2]
        before, after = at - 1, at + length
        if at == offsets[sentences[s]]:
            before = offsets[sentences[s - 1] + 1] - 1
        if after == offsets[sentences[s] + 1]:
            after = offsets[sentences[(s + 1) % len(sentences)]]
        # Without a branch, the processor can wait for several rows at once.
        left, right = classes[tokens[before]], classes[tokens[after]]
        profiles[row, max(left, 0)] += left >= 0
        profiles[row, _CLASSES + max(right, 0)] += right >= 0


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
