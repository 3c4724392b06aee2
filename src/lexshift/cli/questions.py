"""The commands that ask a saved run about a word."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import lexshift
from lexshift.cli.arguments import Json, Overwrite, Run
from lexshift.cli.show import say, show

if TYPE_CHECKING:
    from lexshift.run.answers import Answer

Words = Annotated[list[str], typer.Argument(help="Words, or phrases in quotation marks.")]
By = Annotated[str | None, typer.Option(help="Compare the groups in this column.")]
Groups = Annotated[str | None, typer.Option(help="With --by, only these values, as in A,B,C.")]
Every = Annotated[int | None, typer.Option(help="Years in each period.")]
Split = Annotated[str | None, typer.Option(help="The year or date that opens the later period.")]
Periods = Annotated[str | None, typer.Option(help="Ranges, as in 1810-1860,1960-2010.")]
Where = Annotated[
    list[str] | None,
    typer.Option(
        help="Keep documents that meet this, as in genre=news or 'year>=1950'. Repeatable."
    ),
]
BlockBy = Annotated[
    str | None,
    typer.Option(help="Cluster the errors by this column, or none. Default: the run's witnesses."),
]
Output = Annotated[
    Path | None,
    typer.Option(
        "-o", "--output", help="Also write the table (.csv) or figure (.svg, .png, .pdf)."
    ),
]
_SENTENCES = 20  # that a terminal shows


def collocates(
    run: Run,
    word: Annotated[str, typer.Argument(help="A word, or a phrase in quotation marks.")],
    by: By = None,
    groups: Groups = None,
    every: Every = None,
    split: Split = None,
    periods: Periods = None,
    where: Where = None,
    block_by: BlockBy = None,
    window: Annotated[int, typer.Option(help="Words on each side that count as beside it.")] = 5,
    sentences: Annotated[
        str | None, typer.Option(help="Give this collocate's sentences instead of the table.")
    ] = None,
    as_json: Json = False,
    output: Output = None,
    overwrite: Overwrite = False,
) -> None:
    """Show the words that rose or fell beside a word, or that set groups apart."""
    found = lexshift.load(run).collocates(
        word,
        window=window,
        by=by,
        groups=groups,
        every=every,
        split=split,
        periods=periods,
        where=where,
        block_by=block_by,
    )
    if sentences is None:
        give(found, as_json, output, overwrite)
    else:
        _give_sentences(found, sentences, as_json, output, overwrite)


def axis(
    run: Run,
    words: Words,
    toward: Annotated[str | None, typer.Option(help="One pole's words, as in A,B.")] = None,
    away: Annotated[str | None, typer.Option(help="The other pole's words.")] = None,
    lexicon: Annotated[
        Path | None, typer.Option(help="In place of poles, a file of words and their scores.")
    ] = None,
    by: By = None,
    groups: Groups = None,
    every: Every = None,
    split: Split = None,
    periods: Periods = None,
    control: Annotated[str | None, typer.Option(help="Columns to hold fixed, as in year.")] = None,
    where: Where = None,
    block_by: BlockBy = None,
    as_json: Json = False,
    output: Output = None,
    overwrite: Overwrite = False,
) -> None:
    """Test whether words moved toward some words, or lie nearer them in one group."""
    found = lexshift.load(run).axis(
        words,
        toward,
        away,
        lexicon=lexicon,
        control=control,
        by=by,
        groups=groups,
        every=every,
        split=split,
        periods=periods,
        where=where,
        block_by=block_by,
    )
    give(found, as_json, output, overwrite)


def regress(
    run: Run,
    words: Words,
    on: Annotated[str, typer.Option(help="Columns of categories, numbers or dates: party,year.")],
    where: Where = None,
    block_by: BlockBy = None,
    as_json: Json = False,
    output: Output = None,
    overwrite: Overwrite = False,
) -> None:
    """Test whether words' use depends on columns, each with the others held fixed."""
    found = lexshift.load(run).regress(words, on, where=where, block_by=block_by)
    give(found, as_json, output, overwrite)


def breadth(
    run: Run,
    words: Words,
    by: By = None,
    groups: Groups = None,
    every: Every = None,
    split: Split = None,
    periods: Periods = None,
    where: Where = None,
    block_by: BlockBy = None,
    as_json: Json = False,
    output: Output = None,
    overwrite: Overwrite = False,
) -> None:
    """Test whether words' use broadened or narrowed, whatever their frequency."""
    found = lexshift.load(run).breadth(
        words,
        by=by,
        groups=groups,
        every=every,
        split=split,
        periods=periods,
        where=where,
        block_by=block_by,
    )
    give(found, as_json, output, overwrite)


def give(found: "Answer", as_json: bool, output: Path | None, overwrite: bool) -> None:
    from lexshift.report.answers import answer_parts

    if output:
        found.save(output, overwrite)
        say(f"Wrote {output}", stderr=True)
    if as_json:
        print(json.dumps(found.to_dict(), indent=2))
    else:
        show(answer_parts(found.question, found.findings))


def _give_sentences(
    found: "lexshift.Collocates",
    collocate: str,
    as_json: bool,
    output: Path | None,
    overwrite: bool,
) -> None:
    from lexshift.io.output import staged_file, write_spreadsheet
    from lexshift.report.phrasing import credit

    if output and output.suffix.lower() != ".csv":
        raise lexshift.LexshiftError("--sentences writes a table. End the name after -o in .csv.")
    lines = found.sentences(collocate)
    if output:
        with staged_file(output, overwrite, found.inputs) as draft:
            write_spreadsheet(lines, draft)
        say(f"Wrote {len(lines):,} uses to {output}", stderr=True)
    if as_json:
        print(json.dumps({"sentences": lines.to_dicts()}, indent=2))
        return
    shown = lines.gather_every(-(-len(lines) // _SENTENCES))
    for row in shown.iter_rows(named=True):
        say(f"• {row['left']}*{row['word']}*{row['right']} ({credit(row)})")
    say(f"{len(shown)} of {len(lines):,} uses. -o FILE.csv writes them all.", "dim")
