"""Text and tables for a terminal."""

import io
import os
import re
import shlex
import subprocess
from typing import TYPE_CHECKING, Any

from rich import box
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

if TYPE_CHECKING:
    import polars as pl

_VERDICTS = {"changed": "bold red", "stable": "green", "unclear": "yellow"}


def plain(text: object, style: str = "") -> Text:
    """Text that neither Rich nor the terminal takes for an instruction."""
    return Text(re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "\ufffd", str(text)), style)


def command_line(*arguments: object) -> str:
    """A command to copy, quoted for this system's shell."""
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join(["lexshift", *map(str, arguments)])


def table_of(*columns: str, numbers: tuple[str, ...] = ()) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True, show_edge=False)
    for name in columns:
        table.add_column(
            plain(name), justify="right" if name in numbers else "left", overflow="fold"
        )
    return table


def frame_table(frame: "pl.DataFrame", called: dict[str, str] | None = None) -> Group:
    """`called` has other names for some of the columns and verdicts."""
    called = called or {}
    numbers = tuple(name for name, kind in frame.schema.items() if kind.is_numeric())
    table = table_of(*frame.columns, numbers=numbers)
    for column, name in zip(table.columns, frame.columns, strict=True):
        column.header = plain(called[name]) if name in called else column.header
    for row in frame.iter_rows(named=True):
        styles = {"verdict": _VERDICTS.get(row.get("verdict", ""), "")}
        row |= {"verdict": called[row["verdict"]]} if row.get("verdict") in called else {}
        table.add_row(*(plain(cell(v, 2 + (n == "q")), styles.get(n, "")) for n, v in row.items()))
    return Group("", table, "")


def cell(value: Any, digits: int = 3) -> str:
    if isinstance(value, float):
        return f"{value:.0e}" if 0 < abs(value) < 0.001 else f"{value:.{digits}f}"
    return "" if value is None else f"{value:,}" if isinstance(value, int) else str(value)


def as_text(parts: RenderableType) -> str:
    Console(file=(out := io.StringIO()), width=100, force_jupyter=False).print(parts)
    return re.sub(r" +\n", "\n", out.getvalue()).rstrip()
