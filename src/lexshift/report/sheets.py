"""A table of an answer, ready to be shown in a terminal, a notebook or the explorer."""

from typing import NamedTuple


class Sheet(NamedTuple):
    title: str
    columns: tuple[str, ...]
    numbers: tuple[str, ...]  # the columns that are set right
    rows: list[list[str]]
