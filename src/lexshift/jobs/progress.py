"""Progress bars with the time left, on standard error."""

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
    if not (console.is_terminal or console.is_jupyter):
        yield _log_lines(title, console)
        return
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    left = TimeRemainingColumn(compact=True), TextColumn("left")
    with Progress(*columns, *left, console=console, transient=True) as bar:
        task = bar.add_task(title, total=1)
        yield lambda share: bar.advance(task, share)


def _log_lines(title: str, console: Console) -> Callable[[float], None]:
    """For a log file: a line every half minute, so that a quick run leaves none."""
    start = shown = console.get_time()
    done = 0.0

    def advance(share: float) -> None:
        nonlocal done, shown
        done += share
        now = console.get_time()
        if now - shown > 30 and done > 0:
            shown, left = now, (now - start) * max(1 - done, 0) / done
            console.out(f"{title}: {done:.0%}, {left // 60:.0f} min {left % 60:02.0f} s left")

    return advance
