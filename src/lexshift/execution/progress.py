"""Progress bars with the time left, on standard error."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn


def announce(text: str) -> None:
    Console(stderr=True).out(text, highlight=False)


@contextmanager
def progress_bar(title: str, quiet: bool) -> Iterator[Callable[[float], None]]:
    """Yields a function that takes each share of the work as it is done."""
    if quiet:
        yield lambda share: None
        return
    console = Console(stderr=True)
    if console.is_jupyter:  # Rich's bar would need ipywidgets. A notebook redraws a line after \r.
        yield _lines(title, 1, lambda line: print(f"\r{line:<79}", end="", flush=True))
        print(f"\r{'':<79}\r", end="", flush=True)
        return
    if not console.is_terminal:  # A log file, in which a quick run should leave nothing.
        yield _lines(title, 30, announce)
        return
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    left = TimeRemainingColumn(compact=True), TextColumn("left")
    with Progress(*columns, *left, console=console, transient=True) as bar:
        task = bar.add_task(title, total=1)
        yield lambda share: bar.advance(task, share)


def _lines(title: str, seconds: float, show: Callable[[str], None]) -> Callable[[float], None]:
    """Progress as a line of text every so many seconds."""
    start = shown = time.monotonic()
    done = 0.0

    def advance(share: float) -> None:
        nonlocal done, shown
        done += share
        now = time.monotonic()
        if now - shown > seconds and done > 0:
            shown, left = now, int((now - start) * max(1 - done, 0) / done)
            show(f"{title}: {done:.0%}, {left // 60} min {left % 60:02} s left")

    return advance
