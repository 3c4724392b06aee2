"""Keywords in context, for a terminal."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rich.cells import cell_len, set_cell_size
from rich.console import Console, ConsoleOptions
from rich.text import Text

from lexshift.report.console import plain

if TYPE_CHECKING:
    import polars as pl

_WIDEST_DATE = 12  # cells


@dataclass(frozen=True)
class KeywordLines:
    """One line for each row of a concordance, with the words in one column."""

    lines: "pl.DataFrame"

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        rows = self.lines.to_dicts()
        dates = [row["date"] or row["period"] for row in rows]
        width = min(max(map(cell_len, dates), default=0), _WIDEST_DATE)
        room = max((options.max_width - width) // 2 - 5, 1)
        for date, row in zip(dates, rows, strict=True):
            line = Text.assemble(
                plain(set_cell_size(date, width) + " ", "dim"),
                plain(set_cell_size(row["left"][::-1], room)[::-1]),
                plain(f"*{row['word']}*", "bold cyan"),
                plain(row["right"]),
            )
            line.truncate(options.max_width, overflow="crop")
            yield line
