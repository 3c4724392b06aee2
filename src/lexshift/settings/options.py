"""The settings that each call takes."""

import difflib
from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any, TypeVar

from lexshift.errors import LexshiftError
from lexshift.settings.design import CommonDesignKeywords, Design, DesignKeywords
from lexshift.settings.fields import Settings, flag
from lexshift.settings.machine import Machine, MachineKeywords
from lexshift.settings.methods import (
    Alignment,
    AlignmentKeywords,
    Contextual,
    ContextualKeywords,
    Judging,
    JudgingKeywords,
)
from lexshift.settings.reading import Reading, ReadingKeywords
from lexshift.settings.storage import Storage, StorageKeywords
from lexshift.settings.tokenization import Tokenization, TokenizationKeywords
from lexshift.settings.training import Training, TrainingKeywords

INSPECT = (Design, Reading, Tokenization, Machine)
TRAIN = (Design, Reading, Tokenization, Training, Machine)
STABILITY = (Design, Reading, Tokenization, Training, Alignment, Machine)
COMPARE = (Judging, Contextual, Storage, *STABILITY)
INDEX = (Storage, *TRAIN)
TIMELINE = (Judging, *INDEX)

ALL_FIELDS = {item.name: item for group in COMPARE for item in fields(group)}


class InspectKeywords(DesignKeywords, ReadingKeywords, TokenizationKeywords, MachineKeywords):
    """Here and below: a call's keywords, beyond those that it declares itself."""


class IndexKeywords(InspectKeywords, TrainingKeywords, StorageKeywords):
    pass


class TimelineKeywords(IndexKeywords, JudgingKeywords):
    pass


class CompareKeywords(TimelineKeywords, AlignmentKeywords, ContextualKeywords):
    pass


class TrainKeywords(CommonDesignKeywords, InspectKeywords, TrainingKeywords):
    pass


class StabilityKeywords(TrainKeywords, AlignmentKeywords):
    pass


Group = TypeVar("Group", bound=Settings)


class Options:
    """The keywords of one call, sorted into their groups."""

    def __init__(self, given: Mapping[str, Any], *groups: type[Settings]) -> None:
        known = {item.name: item for group in groups for item in fields(group)}
        for name in given.keys() - known.keys():
            close = difflib.get_close_matches(name, known, n=1, cutoff=0)[0]
            raise LexshiftError(f"There is no setting {name!r} here. Did you mean {close!r}?")
        self._groups = {
            group: group(**{f.name: given[f.name] for f in fields(group) if f.name in given})
            for group in groups
        }
        method = self[Judging].method if Judging in groups else None
        for name, value in given.items():
            served = known[name].metadata["methods"]
            if method and served and method not in served and value != known[name].default:
                raise LexshiftError(
                    f"{flag(name)} does not apply to --method {method}. "
                    f"Leave it out, or use --method {' or '.join(served)}."
                )

    def __getitem__(self, group: type[Group]) -> Group:
        chosen = self._groups[group]
        assert isinstance(chosen, group)
        return chosen

    def having(self, **changes: Any) -> "Options":
        return Options(self.by_keyword() | vars(self[Machine]) | changes, *self._groups)

    def by_keyword(self) -> dict[str, Any]:
        """The settings that bear on a result."""
        groups = (chosen for group, chosen in self._groups.items() if group is not Machine)
        return {name: value for chosen in groups for name, value in vars(chosen).items()}

    def record(self) -> dict[str, Any]:
        """The same, as JSON can hold them."""
        return {name: _plain(value) for name, value in self.by_keyword().items()}


def _plain(value: Any) -> Any:
    """A value as JSON can hold it."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    return (
        f"a {type(value).__name__}"
        if isinstance(value, Iterable) or hasattr(value, "lazy") or hasattr(value, "table")
        else str(value)
    )
