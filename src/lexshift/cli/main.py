"""The commands. Each imports what it needs when it runs, so that `--help` is quick."""

import json
import os
import shlex
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import lexshift
from lexshift.cli.options import with_settings
from lexshift.cli.show import (
    say,
    show_cache,
    show_evaluation,
    show_explanation,
    show_notes,
    show_result,
    show_stability,
)
from lexshift.settings import (
    COMPARE,
    INSPECT,
    STABILITY,
    TIMELINE,
    TRAIN,
    Judging,
    Keeping,
    Machine,
    Opinion,
    Training,
)

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

Old = Annotated[str, typer.Argument(help="A corpus: a file, folder, archive or quoted glob.")]
New = Annotated[str | None, typer.Argument(help="The later corpus, if there are two.")]
Folder = Annotated[Path, typer.Option("-o", "--output", help="Folder for the results.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace earlier results.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
_TARGETS = typer.Option(help="File of words to judge, one a line.")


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


@app.command()
@with_settings(Judging, Opinion, Keeping, Training, Machine)
def demo(
    output: Folder = Path("lexshift-demo"), overwrite: Overwrite = False, **settings: Any
) -> None:
    """Compare the State of the Union addresses before 1900 with those since."""
    from lexshift.output import check_free, unused_name
    from lexshift.run.folder import FILES

    if output == Path("lexshift-demo") and not overwrite:
        output = unused_name(output)
    check_free(output, FILES, overwrite)
    _finish(lexshift.demo(**settings), output, overwrite)


@app.command()
@with_settings(*COMPARE, without=["every"])
def compare(
    old: Old,
    output: Folder,
    new: New = None,
    targets: Annotated[Path | None, _TARGETS] = None,
    overwrite: Overwrite = False,
    **settings: Any,
) -> None:
    """Find the words that changed between two corpora, or two parts of one."""
    from lexshift.output import check_free
    from lexshift.run.folder import FILES

    check_free(output, FILES, overwrite)
    _finish(lexshift.compare(old, new, targets=targets, **settings), output, overwrite)


@app.command()
@with_settings(*TIMELINE, without=["by", "groups", "method", "threshold"])
def timeline(
    corpora: Annotated[list[str], typer.Argument(help="A dated corpus, or one for each period.")],
    output: Folder,
    targets: Annotated[Path | None, _TARGETS] = None,
    overwrite: Overwrite = False,
    **settings: Any,
) -> None:
    """Find which words changed over many periods, and when."""
    from lexshift.output import check_free
    from lexshift.run.folder import FILES

    check_free(output, FILES, overwrite)
    _finish(lexshift.timeline(*corpora, targets=targets, **settings), output, overwrite)


def _finish(result: "lexshift.Result", output: Path, overwrite: bool) -> None:
    result.save(output, overwrite)
    show_result(result)
    say(f"All {len(result.table):,} rows are in {output / 'changes.csv'}")
    say(f"The report is {output / 'report.html'}", "bold")
    for word in result.table["word"].head(1):
        say("To see how a word changed: " + shlex.join(["lexshift", "explain", str(output), word]))


@app.command()
def explain(
    run: Annotated[Path, typer.Argument(help="A run folder.")],
    word: Annotated[list[str], typer.Argument(help="A word or phrase of the run.")],
    as_json: Json = False,
    concordance: Annotated[
        Path | None, typer.Option(help="Also write its uses to this CSV file.")
    ] = None,
    full: Annotated[
        bool, typer.Option("--full", help="Every use in the corpus, and not the run's sample.")
    ] = False,
    corpus: Annotated[
        list[str] | None, typer.Option(help="With --full, where a corpus has moved to. Repeatable.")
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Show how a word changed: its neighbours, its senses and its most telling sentences."""
    from lexshift.output import staged_file, write_spreadsheet

    if (full or corpus) and not concordance:
        raise lexshift.LexshiftError(
            "--full and --corpus need a file to write. Give --concordance."
        )
    found = (result := lexshift.load(run)).explain(" ".join(word))
    if concordance:
        with staged_file(concordance, overwrite) as draft:
            write_spreadsheet(lines := result.concordance(found.word, full, corpus or ()), draft)
        say(f"Wrote {len(lines):,} uses to {concordance}", stderr=True)
    if as_json:
        print(json.dumps(found.to_dict(), indent=2))
    else:
        show_explanation(found.to_dict())


@app.command()
def uses(
    run: Annotated[Path, typer.Argument(help="A run folder.")],
    words: Annotated[list[str], typer.Argument(help="Words of the run.")],
    output: Folder,
    count: Annotated[int, typer.Option(min=1, help="Uses from each period.")] = 50,
    overwrite: Overwrite = False,
) -> None:
    """Export a random sample of words' uses, for annotation in DURel."""
    lexshift.load(run).export_uses(output, words, count, overwrite)
    say(f"Each word has a uses.csv under {output / 'data'}")


@app.command()
@with_settings(*INSPECT)
def inspect(
    corpora: Annotated[list[str], typer.Argument(help="One corpus, or several.")],
    targets: Annotated[Path | None, _TARGETS] = None,
    as_json: Json = False,
    **settings: Any,
) -> None:
    """Show how a corpus is read and cut into periods, before any training."""
    from lexshift.cli.inspection import show_inspection

    record = lexshift.inspect(*corpora, targets=targets, **settings).record
    if as_json:
        print(json.dumps(record, indent=2))
    else:
        show_inspection(record)


@app.command()
def evaluate(
    run: Annotated[Path, typer.Argument(help="A run folder.")],
    binary: Annotated[Path | None, typer.Option(help="Gold file: a word, then 0 or 1.")] = None,
    graded: Annotated[Path | None, typer.Option(help="Gold file: a word, then a number.")] = None,
    as_json: Json = False,
) -> None:
    """Measure a run against SemEval or DIACR-Ita gold files."""
    from lexshift.result import load

    measures = load(run).evaluate(binary, graded)
    if as_json:
        print(json.dumps(measures, indent=2))
    else:
        show_evaluation(measures)


@app.command()
@with_settings(*STABILITY, without=["every"])
def stability(
    old: Old,
    output: Folder,
    targets: Annotated[Path, _TARGETS],
    new: New = None,
    overwrite: Overwrite = False,
    **settings: Any,
) -> None:
    """Plot how consistent the targets' ranks are, by unit and embedding size."""
    from lexshift.output import check_free
    from lexshift.result import STABILITY_FILES

    check_free(output, STABILITY_FILES, overwrite)
    found = lexshift.stability(old, new, targets=targets, **settings)
    found.save(output, overwrite)
    show_stability(found)
    say(f"The table is {output / 'stability.csv'}, and the picture {output / 'stability.png'}")


@app.command()
@with_settings(*TRAIN, without=["split", "periods", "every", "by", "groups", "block_by", "balance"])
def train(
    corpus: Old,
    output: Annotated[Path, typer.Option("-o", "--output", help="File to write; .bin is binary.")],
    overwrite: Overwrite = False,
    **settings: Any,
) -> None:
    """Train word vectors and write them in word2vec format."""
    from lexshift.output import check_free

    check_free(output.parent, [output.name], overwrite)
    vectors = lexshift.train(corpus, **settings)
    vectors.save(output, overwrite)
    show_notes(vectors.notes)
    say(f"Wrote {len(vectors.words):,} vectors to {output}")


@app.command()
def cache(
    clear: Annotated[
        bool, typer.Option("--clear", help="Remove all that no run is using.")
    ] = False,
    folder: Annotated[Path | None, typer.Option("--cache", help="Another cache folder.")] = None,
) -> None:
    """Show or clear the finished work that runs reuse."""
    from lexshift.jobs.cache import Cache, cache_folder

    place = cache_folder(folder)
    if clear and place.exists():
        Cache(place).trim(0)
    show_cache(place, Cache(place).entries() if place.exists() else [])


def main() -> None:
    status: Any = 0
    try:
        app(prog_name="lexshift")
    except SystemExit as stop:
        status = stop.code or 0
    except lexshift.LexshiftError as error:
        say(f"Error: {error}", "red", stderr=True)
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
