"""The program. Each command imports what it needs when it runs, so that `--help` is quick."""

import gc
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

import lexshift
from lexshift.cli.close_reading import concordance, explore, senses
from lexshift.cli.on_corpora import compare, demo, index, inspect, rerun, stability, timeline, train
from lexshift.cli.on_runs import evaluate, explain, figure, uses
from lexshift.cli.process import clean_up_when_ended, write_any_script
from lexshift.cli.questions import axis, breadth, collocates, regress
from lexshift.cli.show import say, show_cache

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _version(asked: bool) -> None:
    if asked:
        say(f"lexshift {lexshift.__version__}")
        raise typer.Exit


@app.callback()
def about(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, help="Show the version.")
    ] = False,
) -> None:
    """Find the words that changed meaning between corpora, and how sure you can be."""


def cache(
    clear: Annotated[
        bool, typer.Option("--clear", help="Remove all that no run is using.")
    ] = False,
    folder: Annotated[Path | None, typer.Option("--cache", help="Another cache folder.")] = None,
) -> None:
    """Show or clear the finished work that runs reuse."""
    from lexshift.execution.cache import Cache, cache_folder, size_of
    from lexshift.execution.scratch import abandoned, remove_abandoned

    place = cache_folder(folder)
    kept = Cache(place) if place.exists() else None
    if clear:
        remove_abandoned(place)
    if clear and kept:
        kept.trim(0)
    left = abandoned(place) + (kept.abandoned() if kept else [])
    show_cache(place, kept.entries() if kept else [], sum(map(size_of, left)))


for command in (
    demo,
    inspect,
    compare,
    timeline,
    rerun,
    index,
    explore,
    explain,
    concordance,
    senses,
    figure,
    collocates,
    axis,
    regress,
    breadth,
    uses,
    evaluate,
    stability,
    train,
    cache,
):
    app.command()(command)


def main() -> None:
    gc.set_threshold(100_000)  # Importing makes many objects and no garbage.
    status: Any = 0
    write_any_script()
    clean_up_when_ended()
    try:
        # On Windows, Typer would expand a glob into many arguments, even in quotation marks.
        app(prog_name="lexshift", windows_expand_args=False)
    except SystemExit as stop:
        status = stop.code or 0
    except lexshift.LexshiftError as error:
        say(f"Error: {error.for_command_line()}", "red", stderr=True)
        status = 1
    except MemoryError:
        say(
            "Error: Out of memory. Lower --workers or --dim, or raise --min-count.",
            "red",
            stderr=True,
        )
        status = 1
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):  # The terminal may have closed.
            stream.flush()
    os._exit(status)  # After Ctrl-C a thread may still be compiling, and Python would wait for it.
