"""The commands for reading a word's uses."""

import json
from pathlib import Path
from typing import Annotated

import typer

import lexshift
from lexshift.cli.arguments import Json, Overwrite, Run
from lexshift.cli.questions import BlockBy, By, Every, Groups, Periods, Split, Where, give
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
    where: Where = None,
    period: Annotated[
        str | None, typer.Option(help="One of the run's periods or groups, or years: 1950-1959.")
    ] = None,
    near: Annotated[
        list[str] | None, typer.Option(help="Keep uses with this beside them. Repeatable.")
    ] = None,
    window: Annotated[int, typer.Option(help="Words on each side that count as beside it.")] = 5,
    sense: Annotated[
        str | None, typer.Option(help="Keep this sense: its name or number in `lexshift senses`.")
    ] = None,
    found_sense: Annotated[
        int | None, typer.Option(help="Keep the sense with this number in `lexshift explain`.")
    ] = None,
    senses: Annotated[bool, typer.Option("--senses", help="Add each use's sense.")] = False,
    sample: Annotated[
        int | None, typer.Option(help="So many at random, with an empty column `sense` to code in.")
    ] = None,
    sort: Annotated[
        str, typer.Option(help="One of: corpus, date, left, right, random.")
    ] = "corpus",
    as_json: Json = False,
    overwrite: Overwrite = False,
) -> None:
    """List every use of a word or a phrase, with its document's metadata."""
    from lexshift.io.output import staged_file, write_spreadsheet
    from lexshift.run.filters import concordance_lines, narrowed

    if output and output.suffix.lower() != ".csv":
        raise lexshift.LexshiftError("A concordance is a table. End the name after -o in .csv.")
    result = lexshift.load(run)
    filters = where, period, near, window, sense, found_sense, sample, sort
    uses = narrowed(result, result.find(word), *filters)
    some = uses if output or as_json else uses[:_LINES]
    shown = concordance_lines(result, some, senses, bool(sample))
    if output:
        with staged_file(output, overwrite, result.inputs) as draft:
            write_spreadsheet(shown, draft)
        say(f"Wrote {len(uses):,} uses to {output}", stderr=True)
    if as_json:
        print(json.dumps({"uses": shown.to_dicts()}, indent=2))
    elif not output:
        show(KeywordLines(shown))
        say(f"{len(shown)} of {len(uses):,} uses. -o FILE.csv writes them all.", "dim")


def senses(
    run: Run,
    word: Word,
    define: Annotated[
        Path | None,
        typer.Option(help="Your own senses, in a TOML or JSON file. The run keeps them."),
    ] = None,
    labels: Annotated[
        list[Path] | None,
        typer.Option(
            help="Coded uses: a table with id and sense, or DURel's judgments. The run keeps them, "
            "in place of earlier imports. Repeatable."
        ),
    ] = None,
    keep: Annotated[bool, typer.Option(help="--no-keep only tries those files out.")] = True,
    undo: Annotated[
        bool, typer.Option("--undo", help="First take back the last step on this word.")
    ] = False,
    by: By = None,
    groups: Groups = None,
    every: Every = None,
    split: Split = None,
    periods: Periods = None,
    where: Where = None,
    block_by: BlockBy = None,
    codes: Annotated[
        Path | None, typer.Option(help="Also write the coded uses to this .csv file.")
    ] = None,
    as_json: Json = False,
    output: Annotated[
        Path | None,
        typer.Option(
            "-o",
            "--output",
            help="Also write the shares (.csv), figure (.svg, .png, .pdf) or definitions (.toml).",
        ),
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Show a word's senses and their shares. Define your own, and correct them by coded uses."""
    from lexshift.io.output import staged_file, write_spreadsheet

    result = lexshift.load(run)
    if undo:
        say(f"Undone: {result.codebook(word).undo()}", stderr=True)
    found = result.senses(
        word,
        define,
        labels,
        keep=keep,
        by=by,
        groups=groups,
        every=every,
        split=split,
        periods=periods,
        where=where,
        block_by=block_by,
    )
    if keep and (define or labels):
        say(f"Kept in {run / 'coding'}. --undo takes back a step.", stderr=True)
    if codes:
        if found.codes is None:
            raise lexshift.LexshiftError(
                f"No use of {word!r} is coded, so --codes has none to write."
            )
        with staged_file(codes, overwrite, found.inputs) as draft:
            write_spreadsheet(found.codes, draft)
    give(found, as_json, output, overwrite)


def explore(
    run: Run,
    browser: Annotated[bool, typer.Option(help="Open the link in your browser.")] = True,
    port: Annotated[int, typer.Option(help="0 is any free one.")] = 0,
) -> None:
    """Read a run in your browser: any word's uses, senses and questions. Ctrl-C ends it."""
    lexshift.explore(run, port, browser)
