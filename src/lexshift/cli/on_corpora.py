"""The commands that read corpora."""

import json
import shutil
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Annotated, Any

import typer

import lexshift
from lexshift.cli.arguments import TARGETS, Folder, Json, New, Old, Overwrite, Run
from lexshift.cli.options import with_settings
from lexshift.cli.show import (
    say,
    show,
    show_differences,
    show_notes,
    show_result,
    show_stability,
)
from lexshift.report.console import command_line
from lexshift.settings import (
    COMPARE,
    INDEX,
    INSPECT,
    STABILITY,
    TIMELINE,
    TRAIN,
    Contextual,
    Judging,
    Machine,
    Storage,
    Training,
)


@with_settings(Judging, Contextual, Storage, Training, Machine)
def demo(
    output: Folder = Path("lexshift-demo"), overwrite: Overwrite = False, **settings: Any
) -> None:
    """Compare the State of the Union addresses before 1900 with those since."""
    from lexshift.io.output import unused_name

    if output == Path("lexshift-demo") and not overwrite:
        output = unused_name(output)
    with _reserved(output, "compare", overwrite, **settings):
        _finish(lexshift.demo(**settings), output, overwrite)


@with_settings(*COMPARE, without=["every"])
def compare(
    old: Old,
    output: Folder,
    new: New = None,
    targets: Annotated[Path | None, TARGETS] = None,
    overwrite: Overwrite = False,
    **settings: Any,
) -> None:
    """Find the words that changed between two corpora, or two parts of one."""
    with _reserved(output, "compare", overwrite, old, new, targets, **settings):
        _finish(lexshift.compare(old, new, targets=targets, **settings), output, overwrite)


@with_settings(*TIMELINE, without=["by", "groups", "method", "threshold"])
def timeline(
    corpora: Annotated[list[str], typer.Argument(help="A dated corpus, or one for each period.")],
    output: Folder,
    targets: Annotated[Path | None, TARGETS] = None,
    overwrite: Overwrite = False,
    **settings: Any,
) -> None:
    """Find which words changed over many periods, and when."""
    with _reserved(output, "timeline", overwrite, *corpora, targets, **settings):
        _finish(lexshift.timeline(*corpora, targets=targets, **settings), output, overwrite)


@with_settings(*INDEX)
def index(
    corpora: Annotated[list[str], typer.Argument(help="One corpus, or one for each period.")],
    output: Folder,
    overwrite: Overwrite = False,
    **settings: Any,
) -> None:
    """Index a corpus, to ask questions of it, with no comparison."""
    with _reserved(output, "index", overwrite, *corpora, **settings):
        result = lexshift.index(*corpora, **settings)
        result.save(output, overwrite)
    for period in result.record["periods"]:
        say(f"{period['name']}: {period['documents']:,} documents, {period['words']:,} words")
    show_notes(result.notes)
    say(f"Its {len(result.table):,} commoner words are in {output / 'words.csv'}")
    say("To read any word's uses: " + command_line("explore", output))


@with_settings(Machine)
def rerun(
    run: Run,
    output: Folder,
    corpus: Annotated[
        list[str] | None, typer.Option(help="Where a corpus has moved to. Repeatable.")
    ] = None,
    metadata: Annotated[Path | None, typer.Option(help="Where the metadata has moved to.")] = None,
    as_json: Json = False,
    overwrite: Overwrite = False,
    **settings: Any,
) -> None:
    """Repeat a run from its record, and say what differs: inputs, versions or results."""
    earlier = lexshift.load(run)
    inputs = *earlier.inputs, *(corpus or ()), metadata, run / "run.json"
    with _reserved(output, earlier.record["command"], overwrite, *inputs):
        result = lexshift.rerun(earlier, corpus or (), metadata, **settings)
        if (run / "coding").is_dir() and not (output / "coding").exists():
            shutil.copytree(run / "coding", output / "coding")  # It may hold the user's files too.
        result.save(output, overwrite)
    if as_json:
        print(json.dumps(result.record["differences"], indent=2))
    else:
        show_differences(result.record["differences"])
        say(f"The new run is {output}")


def _reserved(
    output: Path, command: str, overwrite: bool, *inputs: Any, **settings: Any
) -> AbstractContextManager:
    """Hold the folder while the work is done, so that a refusal comes before it."""
    from lexshift.io.guard import named_files
    from lexshift.io.output import reserved_run
    from lexshift.run.folder import FILES

    inputs += tuple(named_files(settings).values())
    return reserved_run(output, FILES[command], overwrite, inputs)


def _finish(result: "lexshift.Result", output: Path, overwrite: bool) -> None:
    result.save(output, overwrite)
    show_result(result)
    say(f"All {len(result.table):,} rows are in {output / 'changes.csv'}")
    say(f"The report is {output / 'report.html'}", "bold")
    for word in result.table["word"].head(1):
        say("To see how a word changed: " + command_line("explain", output, word))
    say("To read any word's uses: " + command_line("explore", output))


@with_settings(*INSPECT)
def inspect(
    corpora: Annotated[list[str], typer.Argument(help="One corpus, or several.")],
    targets: Annotated[Path | None, TARGETS] = None,
    as_json: Json = False,
    **settings: Any,
) -> None:
    """Show how a corpus is read and cut into periods, before any training."""
    from lexshift.report.inspection import inspection_parts

    record = lexshift.inspect(*corpora, targets=targets, **settings).record
    if as_json:
        print(json.dumps(record, indent=2))
    else:
        for part in inspection_parts(record):
            show(part)


@with_settings(*STABILITY, without=["every"])
def stability(
    old: Old,
    output: Folder,
    targets: Annotated[Path, TARGETS],
    new: New = None,
    overwrite: Overwrite = False,
    **settings: Any,
) -> None:
    """Plot how consistent the targets' ranks are, by unit and embedding size."""
    with _reserved(output, "stability", overwrite, old, new, targets, **settings):
        found = lexshift.stability(old, new, targets=targets, **settings)
        found.save(output, overwrite)
    show_stability(found)
    say(f"The table is {output / 'stability.csv'}, and the picture {output / 'stability.png'}")


@with_settings(
    *TRAIN,
    without=[
        "split",
        "periods",
        "every",
        "by",
        "groups",
        "block_by",
        "control",
        "balance",
        "keep_spelling",
    ],
)
def train(
    corpus: Old,
    output: Annotated[Path, typer.Option("-o", "--output", help="File to write; .bin is binary.")],
    overwrite: Overwrite = False,
    **settings: Any,
) -> None:
    """Train word vectors and write them in word2vec format."""
    from lexshift.io.guard import named_files
    from lexshift.io.output import reserved_file

    with reserved_file(output, overwrite, [corpus, *named_files(settings).values()]):
        vectors = lexshift.train(corpus, **settings)
        vectors.save(output, overwrite)
    show_notes(vectors.notes)
    say(f"Wrote {len(vectors.words):,} vectors to {output}")
