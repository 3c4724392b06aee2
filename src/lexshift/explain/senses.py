"""A word's senses in an explanation: their shares of each side, their trends and their dates."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lexshift.senses.assignment import WordSenses
from lexshift.senses.gain_and_loss import step
from lexshift.senses.shares import Shares, sense_shares
from lexshift.stats.sides import later_side

FEWEST_USES = 5  # for a side or a bin to have shares
# A sense is gained if it was at most the first share, and is at least the second, and so many
# times what it was. Otherwise it grew, if it did by so many points.
_RARE, _ESTABLISHED, _FOLD, _SHIFT = 0.1, 0.15, 4, 0.1
_STRICT = 1.7  # 95% margins, or p = 0.001: for a difference that no test of the word vouches for
_DIFFERENT = 0.002  # a word's own p-value, below which its senses' trends need only one margin


def shares_by(word: WordSenses, groups: np.ndarray, count: int) -> Shares:
    """`groups` numbers each use, from 0 up to `count`."""
    shape = count, len(word.inventory.senses)
    return sense_shares(word.senses, groups, word.uses.rows["group"], shape)


def rounded(shares: Shares, name: str, group: int) -> list[float] | None:
    """One group's `share`, `low` or `high` of each sense, if it has enough uses."""
    enough = shares.uses[group].sum() >= FEWEST_USES
    return getattr(shares, name)[group].round(3).tolist() if enough else None


def describe(
    word: WordSenses, row: dict[str, Any], cut: int, periods: Sequence[str], level: float
) -> list[dict[str, Any]]:
    """A dictionary for each sense. `row` is the word's in the table, and `level` the q it needs.

    No trend is named that the table denies. `periods` are the names to date senses by, if any.
    """
    sides = shares_by(word, later_side(word.uses.rows["period"], cut), 2)
    margins: float = _STRICT
    if row.get("q_value") is not None:
        margins = 1 if row["q_value"] < level or row["p_value"] < _DIFFERENT else np.inf
    found = []
    for number, sense in enumerate(word.inventory.senses):
        entry: dict[str, Any] = {"labels": sense.labels, "phrase": sense.phrase}
        for group, side in enumerate(("old", "new")):
            entry[f"uses_{side}"] = int(sides.uses[group, number])
            for name in ("share", "low", "high"):
                values = rounded(sides, name, group)
                entry[f"{name}_{side}"] = values and values[number]
        tested = sense.tested
        entry["q_value"] = tested and tested["q_value"]
        entry["trend"] = tested["trend"] if tested else _trend(sides, number, margins)
        if row["verdict"] == "stable" and row.get("q_value") is not None:
            entry["trend"] = {"gained": "grew", "lost": "shrank"}.get(
                entry["trend"], entry["trend"]
            )
        turn = None
        if periods and (tested or margins < np.inf):
            turn = tested["cut"] if tested else _turn(word, number, len(periods))
        if tested:  # Its own cut may not be the word's.
            own = shares_by(word, later_side(word.uses.rows["period"], tested["cut"]), 2)
            entry["tested_shares"] = own.share[:, number].round(3).tolist()
        found.append(entry | {"change_point": periods[turn] if turn else None})
    return found


def _trend(sides: Shares, sense: int, margins: float) -> str:
    """The margin of the difference is Newcombe's, from the two intervals."""
    if sides.uses.sum(axis=1).min() < FEWEST_USES:
        return "steady"
    share, low, high = (each[:, sense] for each in sides[1:])
    less, more = np.argsort(share)
    margin = np.hypot(share[more] - low[more], high[less] - share[less])
    if share[more] - share[less] <= max(margins * (margin + 1e-9), _SHIFT):
        return "steady"
    fresh = share[less] <= _RARE and share[more] >= max(_ESTABLISHED, _FOLD * share[less])
    return (("grew", "shrank"), ("gained", "lost"))[int(fresh)][less]


def _turn(word: WordSenses, sense: int, periods: int) -> int | None:
    """The first period after the likeliest step in the sense's share, if that is a trend."""
    homes = word.uses.rows["period"]
    members, uses = (np.bincount(homes, each, periods) for each in (word.senses == sense, None))
    cut = step(members, uses)
    steady = _trend(shares_by(word, homes >= cut, 2), sense, _STRICT) == "steady"
    return None if steady else cut
