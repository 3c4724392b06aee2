"""The commands that read a saved run."""

import json
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import typer
from rich.console import Group

import lexshift
from lexshift.cli.arguments import Folder, Json, Overwrite, Run
from lexshift.cli.show import say, show, show_evaluation


def explain(
    run: Run,
    words: Annotated[list[str], typer.Argument(help="Words, or phrases in quotation marks.")],
    as_json: Json = False,
    report: Annotated[
        Path | None, typer.Option(help="Also write a report with their pages to this HTML file.")
    ] = None,
    concordance: Annotated[
        Path | None, typer.Option(help="Also write their uses to this CSV file.")
    ] = None,
    full: Annotated[
        bool, typer.Option("--full", help="Every use in the corpus, and not the run's sample.")
    ] = False,
    corpus: Annotated[
        list[str] | None,
        typer.Option(help="For a run with no index, where its corpus is. Repeatable."),
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Show how a word changed: its neighbours, its senses and its most telling sentences."""
    import polars as pl

    from lexshift.io.output import reserved_file, staged_file, write_spreadsheet
    from lexshift.report.terminal import explanation_parts

    if (full or corpus) and not concordance:
        raise lexshift.LexshiftError(
            "--full and --corpus need a file to write. Give --concordance."
        )
    result = lexshift.load(run)
    if (phrase := " ".join(words).lower()) in result.table["word"].str.to_lowercase():
        words = [phrase]
    inputs = [*result.inputs, *(corpus or ())]
    with ExitStack() as places:  # If either file is refused, neither is written.
        for path in filter(None, (concordance, report)):
            places.enter_context(reserved_file(path, overwrite, inputs))
        found = [result.explain(word).to_dict() for word in words]
        if concordance:
            lines = pl.concat(result.concordance(word, full, corpus or ()) for word in words)
            with staged_file(concordance, overwrite, inputs) as draft:
                write_spreadsheet(lines, draft)
            say(f"Wrote {len(lines):,} uses to {concordance}", stderr=True)
        if report:
            result.write_report(report, words, overwrite)
            link = report.expanduser().absolute().as_uri()
            say(f"Open {link}#word={quote(found[0]['word'])}", stderr=True)
    if as_json:
        print(json.dumps(found if len(found) > 1 else found[0], indent=2))
    else:
        show(Group(*(Group(explanation_parts(each), "") for each in found)))


def figure(
    run: Run,
    output: Annotated[
        list[Path],
        typer.Option(
            "-o",
            "--output",
            help="The picture (.svg, .png, .pdf), table (.csv) or Vega-Lite (.json). Repeatable.",
        ),
    ],
    word: Annotated[str | None, typer.Argument(help="Without one, all words are drawn.")] = None,
    kind: Annotated[
        str | None, typer.Option(help="A word's senses, frequency or, in a timeline, path.")
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Write one of the report's figures, or its data, to a file."""
    found = lexshift.load(run).figure(word, kind)
    for path in output:
        found.save(path, overwrite)
        say(f"Wrote {path}", stderr=True)


def uses(
    run: Run,
    words: Annotated[list[str], typer.Argument(help="Words, or phrases in quotation marks.")],
    output: Folder,
    count: Annotated[int, typer.Option(min=1, help="Uses from each period.")] = 50,
    overwrite: Overwrite = False,
) -> None:
    """Export a random sample of words' uses, for annotation in DURel."""
    lexshift.load(run).export_uses(output, words, count, overwrite)
    say(f"Each word has a uses.csv under {output / 'data'}")


def evaluate(
    run: Run,
    binary: Annotated[Path | None, typer.Option(help="Gold file: a word, then 0 or 1.")] = None,
    graded: Annotated[Path | None, typer.Option(help="Gold file: a word, then a number.")] = None,
    as_json: Json = False,
) -> None:
    """Measure a run against SemEval or DIACR-Ita gold files."""
    measures = lexshift.load(run).evaluate(binary, graded)
    if as_json:
        print(json.dumps(measures, indent=2))
    else:
        show_evaluation(measures)
