"""The program. Each command imports what it needs when it runs, so that `--help` is quick."""

import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import lexshift
from lexshift.cli.on_corpora import compare, demo, index, inspect, stability, timeline, train
from lexshift.cli.on_runs import evaluate, explain, uses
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
    from lexshift.execution.cache import Cache, cache_folder

    place = cache_folder(folder)
    if clear and place.exists():
        Cache(place).trim(0)
    show_cache(place, Cache(place).entries() if place.exists() else [])


for command in (
    demo,
    inspect,
    compare,
    timeline,
    index,
    explain,
    uses,
    evaluate,
    stability,
    train,
    cache,
):
    app.command()(command)


def main() -> None:
    status: Any = 0
    try:
        app(prog_name="lexshift")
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
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)  # After Ctrl-C a thread may still be compiling, and Python would wait for it.
