"""The two sides of a word in a run of many periods or groups, and their names."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import numpy as np

from lexshift.schema import Record
from lexshift.stats.sides import later_side

T = TypeVar("T")
OTHER_WORDS = -1  # in a run's `cuts`, the id that stands for the words without a row


def many_groups(record: Record) -> bool:
    return bool(record["settings"]["by"]) and len(record["periods"]) > 2


def cuts_by_id(parts: Mapping[str, Any], periods: int) -> Mapping[int, int]:
    """Each word's cut, as `stats.sides` describes it. `parts` are a run's."""
    cuts = dict(parts["cuts"].select("id", "cut").iter_rows()) if "cuts" in parts else {}
    usual = cuts.get(OTHER_WORDS, periods // 2)
    return defaultdict(lambda: usual, cuts)


def divided(items: Sequence[T], cut: int) -> tuple[list[T], list[T]]:
    """Those on each side, of an item for each period or group."""
    later = later_side(np.arange(len(items)), cut)
    first, second = ([items[n] for n in np.flatnonzero(side).tolist()] for side in (~later, later))
    return first, second


def side_names(names: Sequence[str], cut: int) -> tuple[str, str]:
    """The first is empty if there is only one side."""
    first, second = divided(names, cut)
    if cut >= 0:
        return span(first) if first else "", span(second)
    return " and ".join(first) if len(first) <= 2 else "the rest", " and ".join(second)


def span(names: Sequence[str]) -> str:
    """One name for a run of periods."""
    first, last = (re.fullmatch(r"(\d+)(?:-(\d+))?", name) for name in (names[0], names[-1]))
    if len(names) == 1:
        return names[0]
    return f"{first[1]}-{last[2] or last[1]}" if first and last else f"{names[0]} to {names[-1]}"
