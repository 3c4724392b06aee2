"""A setting: its default, its range and its help."""

import math
import numbers
from collections.abc import Sequence
from dataclasses import Field, dataclass, field, fields
from typing import Any

from lexshift.errors import LexshiftError


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def setting(
    default: Any,
    help: str,
    *,
    within: tuple[float, float] | None = None,
    choices: Sequence[str] = (),
    methods: Sequence[str] = (),
) -> Any:
    """A field. Integer bounds in `within` ask for a whole number; `methods` are those it serves."""
    rules = {"help": help, "within": within, "choices": choices, "methods": methods}
    return field(default=default, metadata=rules)


@dataclass(frozen=True)
class Settings:
    """A group of settings, checked when it is made."""

    def __post_init__(self) -> None:
        for item in fields(self):
            value = getattr(self, item.name)
            if value is not None or item.default is not None:
                object.__setattr__(self, item.name, _checked(item, value))


def _checked(item: Field, value: Any) -> Any:
    choices, within = item.metadata["choices"], item.metadata["within"]
    if choices:
        if str(value).lower() not in choices:
            raise LexshiftError(f"{flag(item.name)} is {value!r}. Choose {', '.join(choices)}.")
        return str(value).lower()
    if within:
        low, high = within
        whole = isinstance(low, int)
        number = isinstance(value, numbers.Integral if whole else numbers.Real)
        if not number or math.isnan(value) or not low <= value <= high:
            kind = "a whole number" if whole else "a number"
            raise LexshiftError(
                f"{flag(item.name)} is {value!r}. Give {kind} from {low:,} to {high:,}."
            )
        return int(value) if whole else float(value)
    return value
