"""The test for a word next to the word, as in "sovereign debt", that one side all but lacks.

It sees an expression in 1% of the uses, which a direction would lose in a change of topic.
"""

import numpy as np

from lexshift.jit import kernel
from lexshift.senses import scoring
from lexshift.senses.scoring import NEXT, Neighbours
from lexshift.usages.sampling import REACH
from lexshift.usages.sense_vectors import NO_WORD

_FEWEST = 8  # witnesses; fewer pass no correction even if all are on one side, so are not tried
_FOLD = 5  # times as common on its side; a phrase that only became fashionable is no new sense


@kernel(fastmath=True)
def _binomial_score(hits: float, trials: float, chance: float) -> float:
    """The signed root of the likelihood ratio, with half a hit less for continuity."""
    hits = max(hits - 0.5, 1e-9)
    ratio = hits * np.log(hits / (trials * chance))
    ratio += (trials - hits) * np.log((trials - hits) / (trials * (1 - chance)))
    return np.sign(hits - trials * chance) * np.sqrt(max(2 * ratio, 0))


@kernel(scoring, fastmath=True)
def best_collocation(
    around: np.ndarray, near: Neighbours, own: np.ndarray, firsts: np.ndarray, growth: np.ndarray
) -> tuple[float, float, int, int, int]:
    """Its two normal scores, as `bet` gives them; the number tried; its gap; and its first use.

    Each witness that has it counts once. `growth` is the log of how much commoner each token id is
    on the sense's side, so the second score is for more than the neighbour's own rise.
    """
    count, on_side = len(own), 0.0
    for first in firsts[:-1]:
        on_side += own[first]
    # A common neighbour is on a side as often as a witness is, and a rare one as often as a use.
    chance = max(on_side / (len(firsts) - 1), own.sum() / count)
    odds, tried, best, found = chance / (1 - chance), 0, (-np.inf, -np.inf), (0, -1)
    for gap in range(NEXT):
        hits, trials = np.zeros(count), np.zeros(count)
        for use in range(count):
            if near.cells[gap, use] == use:
                hits[near.kinds[gap, use]] += own[use]
                trials[near.kinds[gap, use]] += 1
        for kind in range(count):
            token = around[kind, REACH - 1 + 2 * gap]
            if trials[kind] < _FEWEST or token == NO_WORD:
                continue
            tried += 1
            if hits[kind] >= _FOLD * odds * (trials[kind] - hits[kind]):
                its_odds = odds * np.exp(max(growth[token], 0))
                score = _binomial_score(hits[kind], trials[kind], its_odds / (1 + its_odds))
                if score > best[1]:
                    best, found = (
                        (_binomial_score(hits[kind], trials[kind], chance), score),
                        (gap, kind),
                    )
    return best[0], best[1], tried, found[0], found[1]
