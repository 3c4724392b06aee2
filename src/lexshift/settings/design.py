"""Which documents are studied, in which periods."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypedDict

from lexshift.errors import LexshiftError
from lexshift.settings.fields import Settings, flag, setting

NO_COLUMN = "none"  # for --block-by and --control, in place of what would be chosen


@dataclass(frozen=True)
class Design(Settings):
    """Choosing the documents and the periods"""

    split: str | int | None = setting(None, "The year or date that opens the later period.")
    periods: str | Sequence | None = setting(None, "Ranges, as in 1810-1860,1960-2010.")
    every: int | None = setting(None, "Years in each period.", within=(1, 10_000))
    by: str | None = setting(None, "Compare the groups in this column.")
    groups: str | Sequence[str] | None = setting(None, "With --by, only these values, as in A,B,C.")
    where: list[str] | str | None = setting(
        None, "Keep documents that meet this, as in genre=news or 'year>=1950'. Repeatable."
    )
    block_by: str | None = setting(
        None, "Count each value of this column as one witness, or none. Default: found in the text."
    )
    control: str | Sequence[str] | None = setting(
        None,
        "Compare like with like in these columns, year or decade, or none. Default: time, where "
        "groups differ in date.",
    )
    balance: str | None = setting(None, "Give all periods the same mix of this column.")
    metadata: str | os.PathLike | Any = setting(None, "Table that describes the files.")
    name_pattern: str | None = setting(
        None, "Columns from file paths, as in '(?P<country>[A-Z]+)_'."
    )
    date_column: str | None = setting(None, "The column with the dates, or file.")
    date_order: str | None = setting(None, "How to read 01/02/1850.", choices=("dmy", "mdy"))

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.cuts) > 1:
            raise LexshiftError(f"{' and '.join(self.cuts)} both set the periods. Give only one.")
        if self.groups and not self.by:
            raise LexshiftError("--groups needs the column that holds them. Give --by too.")

    @property
    def cuts(self) -> list[str]:
        """The options given that cut a corpus into periods."""
        return [flag(n) for n in ("split", "periods", "every", "by") if vars(self)[n] is not None]


class CommonDesignKeywords(TypedDict, total=False):
    """Those that the main calls declare themselves."""

    split: str | int | None
    periods: str | Sequence | None
    every: int | None
    by: str | None
    groups: str | Sequence[str] | None
    where: list[str] | str | None
    block_by: str | None
    metadata: str | os.PathLike | Any


class DesignKeywords(TypedDict, total=False):
    control: str | Sequence[str] | None
    balance: str | None
    name_pattern: str | None
    date_column: str | None
    date_order: Literal["dmy", "mdy"] | None
