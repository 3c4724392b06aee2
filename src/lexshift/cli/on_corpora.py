"""The commands that read corpora."""

import json
import shlex
from pathlib import Path
from typing import Annotated, Any

import typer

import lexshift
from lexshift.cli.arguments import TARGETS, Folder, Json, New, Old, Overwrite
from lexshift.cli.options import with_settings
from lexshift.cli.show import (
    say,
    show,
    show_notes,
    show_result,
    show_stability,
)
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
    from lexshift.io.output import check_free, unused_name
    from lexshift.run.folder import FILES

    if output == Path("lexshift-demo") and not overwrite:
        output = unused_name(output)
    check_free(output, FILES, overwrite)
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
    from lexshift.io.output import check_free
    from lexshift.run.folder import FILES

    check_free(output, FILES, overwrite)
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
    from lexshift.io.output import check_free
    from lexshift.run.folder import FILES

    check_free(output, FILES, overwrite)
    _finish(lexshift.timeline(*corpora, targets=targets, **settings), output, overwrite)


@with_settings(*INDEX)
def index(
    corpora: Annotated[list[str], typer.Argument(help="One corpus, or one for each period.")],
    output: Folder,
    overwrite: Overwrite = False,
    **settings: Any,
) -> None:
    """Index a corpus, to ask questions of it, with no comparison."""
    from lexshift.io.output import check_free
    from lexshift.run.folder import FILES

    check_free(output, FILES, overwrite)
    result = lexshift.index(*corpora, **settings)
    result.save(output, overwrite)
    for period in result.record["periods"]:
        say(f"{period['name']}: {period['documents']:,} documents, {period['words']:,} words")
    show_notes(result.notes)
    say(f"Its {len(result.table):,} commoner words are in {output / 'words.csv'}")
    say("To read a word's uses: " + shlex.join(["lexshift", "explain", str(output), "WORD"]))


def _finish(result: "lexshift.Result", output: Path, overwrite: bool) -> None:
    result.save(output, overwrite)
    show_result(result)
    say(f"All {len(result.table):,} rows are in {output / 'changes.csv'}")
    say(f"The report is {output / 'report.html'}", "bold")
    for word in result.table["word"].head(1):
        say("To see how a word changed: " + shlex.join(["lexshift", "explain", str(output), word]))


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
    from lexshift.io.output import check_free
    from lexshift.run.result import STABILITY_FILES

    check_free(output, STABILITY_FILES, overwrite)
    found = lexshift.stability(old, new, targets=targets, **settings)
    found.save(output, overwrite)
    show_stability(found)
    say(f"The table is {output / 'stability.csv'}, and the picture {output / 'stability.png'}")


@with_settings(*TRAIN, without=["split", "periods", "every", "by", "groups", "block_by", "balance"])
def train(
    corpus: Old,
    output: Annotated[Path, typer.Option("-o", "--output", help="File to write; .bin is binary.")],
    overwrite: Overwrite = False,
    **settings: Any,
) -> None:
    """Train word vectors and write them in word2vec format."""
    from lexshift.io.output import check_free

    check_free(output.parent, [output.name], overwrite)
    vectors = lexshift.train(corpus, **settings)
    vectors.save(output, overwrite)
    show_notes(vectors.notes)
    say(f"Wrote {len(vectors.words):,} vectors to {output}")
