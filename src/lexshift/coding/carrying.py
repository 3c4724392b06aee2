"""Carrying definitions over to a run that found other senses, where their numbers mean nothing.

With each definition that takes found senses, its `marks` are kept: its number of uses, and the
`draws` of some. Those follow from a sentence's words alone, so the new run knows them too.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lexshift.coding.definitions import Definition
from lexshift.coding.own_senses import OwnSenses
from lexshift.senses.assignment import WordSenses
from lexshift.usages.concordance import draws
from lexshift.usages.quoting import use_ids

_MARKED = 30  # uses of each sense; they tell its largest part from a third of it
_CLEAR = 0.6  # the share of a new found sense that an old sense must have, to take it whole
_BITS = np.uint64(2**48 - 1)  # of a draw: enough to be unique, and exact in any reader of JSON


def marks(own: OwnSenses) -> dict[str, Any]:
    numbers, found = draws(own.uses), {}
    for number, sense in enumerate(own.definitions):
        if sense.senses:
            its = np.sort(numbers[own.senses == number])
            found[sense.name] = {"uses": len(its), "draws": (its[:_MARKED] & _BITS).tolist()}
    return found


def carried(
    definitions: Sequence[Definition], marked: Mapping[str, Any], found: WordSenses
) -> list[Definition]:
    """A sense takes the new found senses that are mostly its. If none is, its uses seed it."""
    numbers, count = draws(found.uses) & _BITS, len(found.inventory.senses)
    places, votes = [], np.zeros((len(definitions), count))
    for number, sense in enumerate(definitions):
        its = marked.get(sense.name, {"uses": 0, "draws": []})
        places.append(np.flatnonzero(np.isin(numbers, np.array(its["draws"], np.uint64))))
        weight = its["uses"] / max(len(its["draws"]), 1)
        votes[number] = np.bincount(found.senses[places[-1]], minlength=count) * weight
    new = []
    for sense, seeds, won in zip(definitions, places, votes > _CLEAR * votes.sum(0), strict=True):
        parts = tuple(str(part + 1) for part in np.flatnonzero(won))
        ids = () if parts else tuple(use_ids(found.uses[seeds]))
        new.append(replace(sense, senses=parts, sentences=sense.sentences + ids))
    return new
