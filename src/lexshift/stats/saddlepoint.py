"""A test of whether the witnesses on one side hold more of some stakes than chance would give."""

import numpy as np

from lexshift.jit import kernel


@kernel(fastmath=True)
def evidence(stakes: np.ndarray, sides: np.ndarray, masses: np.ndarray) -> float:
    """A normal score for the sum of the stakes of the witnesses on one side, marked 1."""
    stakes = stakes - masses * stakes.sum() / masses.sum()
    stakes /= np.sqrt((stakes * stakes).sum()) + 1e-12
    won = (stakes * sides).sum()
    # A side that is sampled more densely has larger stakes for each witness. So its chance is
    # taken by witnesses and by uses, and the less favourable stands.
    by_uses = (masses * sides).sum() / masses.sum()
    return min(_tail(stakes, won, sides.mean()), _tail(stakes, won, by_uses))


@kernel(fastmath=True)
def _tail(stakes: np.ndarray, won: float, chance: float) -> float:
    """How rarely so much is won, if each stake is won with this chance, as a normal score.

    The stakes add up to 0, and their squares to 1. A few are large, so the tail is far from
    normal, and comes from Barndorff-Nielsen's saddlepoint approximation.
    """
    deviation = np.sqrt(chance * (1 - chance))
    if won < deviation:  # The approximation is unstable near the mean, where it matters least.
        return won / deviation
    tilt, variance = 0.0, 1.0
    for _ in range(30):  # Newton's method, which takes about five steps
        odds = chance * np.exp(tilt * stakes)
        chances = odds / (1 - chance + odds)
        variance = (stakes * stakes * chances * (1 - chances)).sum() + 1e-12
        step = (won - (stakes * chances).sum()) / variance
        tilt += max(min(step, 8), -8)
        if abs(step) < 0.02:
            break
    rate = tilt * won - np.log(1 - chance + chance * np.exp(tilt * stakes)).sum()
    root = np.sqrt(max(2 * rate, 1e-9))
    # Where all is won the saddlepoint runs off, and the root alone is a bound.
    return root + min(max(np.log(abs(tilt) * np.sqrt(variance) / root + 1e-9), -1), 0) / root
