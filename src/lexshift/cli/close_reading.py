"""The commands for reading a word's uses."""

import json
from pathlib import Path
from typing import Annotated

import typer

import lexshift
from lexshift.cli.arguments import Json, Overwrite, Run
from lexshift.cli.show import say, show
from lexshift.report.keywords import KeywordLines

Word = Annotated[str, typer.Argument(help="A word, or a phrase in quotation marks.")]
_LINES = 30  # that a terminal shows


def concordance(
    run: Run,
    word: Word,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", help="Write all the lines to this .csv file.")
    ] = None,
    where: Annotated[
        list[str] | None,
        typer.Option(help="Keep documents that meet this, as in 'year>=1950'. Repeatable."),
    ] = None,
    period: Annotated[
        str | None, typer.Option(help="One of the run's periods or groups, or years: 1950-1959.")
    ] = None,
    near: Annotated[
        list[str] | None, typer.Option(help="Keep uses with this beside them. Repeatable.")
    ] = None,
    window: Annotated[int, typer.Option(help="Words on each side that count as beside it.")] = 5,
    sort: Annotated[
        str, typer.Option(help="One of: corpus, date, left, right, random.")
    ] = "corpus",
    as_json: Json = False,
    overwrite: Overwrite = False,
) -> None:
    """List every use of a word or a phrase, with its document's metadata."""
    from lexshift.io.output import staged_file, write_spreadsheet
    from lexshift.run.filters import narrowed
    from lexshift.usages.quoting import lines

    if output and output.suffix.lower() != ".csv":
        raise lexshift.LexshiftError("A concordance is a table. End the name after -o in .csv.")
    result = lexshift.load(run)
    uses = narrowed(result, result.find(word), where, period, near, window, sort)
    shown = lines(uses if output or as_json else uses[:_LINES], result.periods)
    if output:
        with staged_file(output, overwrite, result.inputs) as draft:
            write_spreadsheet(shown, draft)
        say(f"Wrote {len(uses):,} uses to {output}", stderr=True)
    if as_json:
        print(json.dumps({"uses": shown.to_dicts()}, indent=2))
    elif not output:
        show(KeywordLines(shown))
        say(f"{len(shown)} of {len(uses):,} uses. -o FILE.csv writes them all.", "dim")
