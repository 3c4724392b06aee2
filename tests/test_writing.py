"""No write loses a user's file, or changes what a corpus reads as."""

import json
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from language import CHANGED
from typer.testing import CliRunner

import lexshift
from lexshift import LexshiftError
from lexshift.cli.main import app
from lexshift.io.output import reserved_run, staged_run
from lexshift.io.run_files import files_in

QUICK = {"dim": 8, "epochs": 1, "quiet": True}
WORD = CHANGED[0]


@pytest.fixture(scope="module")
def original(tmp_path_factory, periods):
    return lexshift.compare(*periods, method="ort-bin", targets=CHANGED, **QUICK)


@pytest.fixture
def here(tmp_path, periods, monkeypatch):
    """The working folder, with copies of the corpora `old` and `new`, and `targets.txt`."""
    for folder in periods:
        shutil.copytree(folder, tmp_path / folder.name)
    (tmp_path / "targets.txt").write_text("\n".join(CHANGED))
    monkeypatch.chdir(tmp_path)
    return tmp_path


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


def put(path, text="mine"):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def run(line):
    return CliRunner().invoke(app, line.split(), catch_exceptions=False)


@pytest.fixture
def refused(here, monkeypatch):
    """Checks that a command is refused before any work, naming a file, with nothing changed."""

    def refused(line, *named):
        before = contents(here)
        with monkeypatch.context() as patch, pytest.raises(LexshiftError) as error:
            patch.setattr("lexshift.execution.runner.Runner.__enter__", None)
            run(line)
        assert all(part in str(error.value).replace(os.sep, "/") for part in named), error.value
        assert contents(here) == before

    return refused


RUNS = {
    "compare old new": "changes.csv report.html answers/graded.txt data/documents.parquet",
    "timeline old new": "timeline.csv",
    "index old": "words.csv index/text.varint",
    "stability old new --targets targets.txt": "stability.png",
    "demo": "run.json",
}


@pytest.mark.parametrize(("line", "name"), [(k, n) for k, v in RUNS.items() for n in v.split()])
def test_a_users_own_file_is_not_overwritten(refused, line, name):
    put(name)
    refused(f"{line} -o .", name)
    refused(f"{line} -o . --overwrite", name, "only earlier results")


def test_overwriting_removes_the_earlier_run_and_nothing_else(here, original, refused):
    own = ["timeline.csv", "words.csv", "data/notes.txt", "coding/tax.csv", "answers/mine.txt"]
    for name in own:
        put(f"run/{name}")
    original.save("run")
    listed = json.loads(Path("run/run.json").read_bytes())["files"]
    assert sorted(listed + own) == files_in(Path("run")) and "vectors/old.bin" in listed
    refused("compare old new -o run", "pass overwrite")
    refused("timeline old new -o run --overwrite", "run/timeline.csv")
    run("compare old new --method random --no-text -o run --overwrite")
    listed = json.loads(Path("run/run.json").read_bytes())["files"]
    assert sorted(listed + own) == files_in(Path("run")) and not Path("run/vectors").exists()
    assert all(Path("run", name).read_text("utf-8") == "mine" for name in own)


@pytest.mark.parametrize("command", ["compare", "timeline"])
def test_a_run_of_format_1_is_overwritten_whole(here, original, command):
    shutil.copytree(Path(__file__).parent / "format-1" / command, "run")
    put("run/report.html")
    original.save("run", overwrite=True)
    original.save("fresh")
    assert files_in(Path("run")) == files_in(Path("fresh"))


def test_a_record_cannot_claim_files_outside_its_folder(here, original):
    original.save("run")
    put("run/coding/tax.csv")
    record = json.loads(Path("run/run.json").read_bytes())
    record["files"] += ["../targets.txt", str(here / "old/1.txt"), "coding/tax.csv", "", 3]
    Path("run/run.json").write_text(json.dumps(record))
    original.save("run", overwrite=True)
    assert all(Path(n).exists() for n in ("targets.txt", "old/1.txt", "run/coding/tax.csv"))


@pytest.mark.parametrize(
    "line",
    [
        "compare run/data/documents.parquet --split 1900",
        "compare run/vectors/old.bin run/vectors/new.bin",
        "compare old new --targets run/answers/binary.txt",
        "compare old new --method contextual --earlier run",
        "timeline old new --metadata run/changes.csv",
        "index old --normalize run/answers/graded.txt",
        "stability old new --targets targets.txt --phrases run/answers/binary.txt",
    ],
)
def test_an_input_is_not_overwritten_even_if_a_run_wrote_it(original, refused, line):
    original.save("run")
    refused(f"{line} -o run --overwrite", "is an input")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train old/1.txt -o old/../old/1.txt", "is an input"),
        ("train old/*.txt -o old/1.txt", "is an input"),
        ("train old --phrases targets.txt -o targets.txt", "is an input"),
        ("train old -o old/more/vectors.txt", "among the files"),
        ("train */*.txt -o third/vectors.txt", "among the files"),
        ("train old -o new", "is a folder"),
    ],
)
def test_vectors_are_not_written_over_or_among_inputs(refused, line, message):
    refused(f"{line} --overwrite", message)


@pytest.mark.parametrize("kind", ["hard", "symbolic", "folder"])
def test_an_input_is_known_under_other_names(here, refused, link, kind):
    name = "alias/1.txt" if kind == "folder" else "alias"
    if kind == "hard":
        os.link("old/1.txt", "alias")
    else:
        link(here / "alias", "old" if kind == "folder" else "old/1.txt")
    refused(f"train old -o {name} --overwrite", "is an input")
    refused(f"train {name} -o old/1.txt --overwrite", "is an input")


def test_what_is_made_from_a_run_spares_its_inputs(here, refused):
    result = lexshift.compare("old", "new", targets="targets.txt", method="ort-bin", **QUICK)
    result.save("run")
    for option in ("--concordance", "--report"):
        line = f"explain run {WORD} --overwrite {option}"
        refused(f"{line} targets.txt", "is an input")
        refused(f"{line} new/2.txt", "is an input")
        refused(f"{line} new/lines.csv", "among the files")
        refused(f"{line} run/changes.csv", "part of a saved run")
    refused(f"explain run {WORD} --concordance fine.csv --report old/page.html", "among the files")
    refused(f"uses run {WORD} -o old", "among the files")
    before = contents(here)
    for write in (result.write_report, result.vectors[0].save, lexshift.train("old", **QUICK).save):
        with pytest.raises(LexshiftError, match="is an input"):
            write("old/1.txt", overwrite=True)
    with pytest.raises(LexshiftError, match="is an input"):
        lexshift.compare("run/vectors/old.bin", "run/vectors/new.bin").save("run", overwrite=True)
    assert contents(here) == before
    result.write_report("run/report.html", overwrite=True)


def test_an_export_replaces_only_an_export(here, original, refused):
    original.save("run")
    run(f"uses run {WORD} -o out --count 2")
    refused(f"uses run {WORD} -o out", "already exists")
    run(f"uses run {WORD} -o out --count 3 --overwrite")
    table = pl.read_csv(path := f"out/data/{WORD}/uses.csv", separator="\t")
    assert len(table) == 6
    table.with_columns(identifier=pl.lit("fic_1850_7")).write_csv(path, separator="\t")
    refused(f"uses run {WORD} -o out --overwrite", path)


def test_a_run_does_not_change_what_a_corpus_reads_as(here, refused):
    def read(corpus):
        return lexshift.inspect(corpus, quiet=True).record["corpora"]

    for number, folder in enumerate(["data", "answers", "vectors", "index"]):
        put(f"old/{folder}/a.txt", Path(f"new/{number}.txt").read_text("utf-8"))
    corpora = ["old", "old/*", "old/**/*.txt", "old/data", "old/answers/*"]
    before = list(map(read, corpora))
    refused("compare old/data new -o old", "old/data", "among the files")
    refused("compare old/answers/*.txt new -o old", "answers/binary.txt")
    for place in ("old", "old/run", "old --overwrite"):
        run(f"compare old new --method ort-bin --dim 8 --epochs 1 -o {place}")
        assert list(map(read, corpora)) == before


@pytest.mark.parametrize("overwrite", [[], ["--overwrite"]])
@pytest.mark.parametrize("line", ["compare old new -o out", "train old -o out"])
def test_a_second_run_to_one_place_is_refused_until_the_first_ends(here, line, overwrite):
    command = [sys.executable, "-m", "lexshift", *line.split(), *overwrite, "--epochs", "10000"]
    first = subprocess.Popen([*command, "--workers", "1", "--cache", "cache"])
    try:
        while not Path("cache").exists():
            assert first.poll() is None
            time.sleep(0.05)
        with pytest.raises(LexshiftError, match="Another run is writing to out"):
            run(" ".join([line, *overwrite]))
    finally:
        first.kill()
        first.wait()
    run(" ".join([line, *overwrite, "--dim 8 --epochs 1"] + ["--method random"] * ("new" in line)))
    assert not list(here.rglob(".lexshift*"))


def test_a_second_thread_is_refused_too(here, original):
    with reserved_run("run", [], True, []), ThreadPoolExecutor(1) as pool:
        assert "Another run" in str(pool.submit(original.save, "run", True).exception())


def test_a_file_that_appears_during_the_work_is_kept(here, original):
    with reserved_run("run", ["changes.csv"], True, []):
        put("run/changes.csv")
        with pytest.raises(LexshiftError, match=r"changes\.csv already exists"):
            original.save("run", overwrite=True)
    assert contents("run") == {Path("run/changes.csv"): b"mine"}


def save_small(folder, names):
    with staged_run(folder, names, True, []) as draft:
        for name in names:
            put(draft / name, str(names))
        record = {"format": 2, "versions": {"lexshift": ""}, "files": [*names, "run.json"]}
        put(draft / "run.json", json.dumps(record))


@pytest.mark.parametrize("earlier", [[], ["changes.csv", "vectors/old.bin"]])
def test_a_save_that_is_killed_or_fails_at_any_move_is_undone(tmp_path, monkeypatch, earlier):
    from lexshift.io import moves
    from lexshift.io.listing import Listing

    folder, names, move = tmp_path / "run", ["changes.csv", "data/table.parquet"], moves._move
    put(folder / "data/mine.txt")
    if earlier:
        save_small(folder, earlier)
    before, killed = contents(folder), []

    def move_and_copy(source, target):
        """A copy of the folder at this instant is what a kill would leave."""
        place = tmp_path / f"killed-{len(killed)}"
        killed.append(shutil.copytree(folder, place, ignore=shutil.ignore_patterns("*.lock")))
        if target == folder / "run.json" and "new" in source.parts:
            raise OSError(28, "No space left on device")
        move(source, target)

    with monkeypatch.context() as patch, pytest.raises(LexshiftError, match="No space"):
        patch.setattr(moves, "_move", move_and_copy)
        save_small(folder, names)
    assert contents(folder) == before and len(killed) >= 5  # Some are in the midst of undoing.
    for place in killed:
        assert Listing(place).paths == [str(place / "data/mine.txt")]
        with reserved_run(place, names, bool(earlier), []):
            pass
        assert {folder / p.relative_to(place): v for p, v in contents(place).items()} == before


def test_an_open_run_can_be_overwritten_and_stays_as_it_was(here, original, monkeypatch):
    monkeypatch.setattr("lexshift.io.parts._MAPPED_FROM", 1)
    original.save("run")
    opened = lexshift.load("run")
    opened.save("run", overwrite=True)
    run("index new --dim 8 --epochs 1 -o run --overwrite")
    assert opened.uses(WORD).equals(original.uses(WORD))
    assert np.array_equal(opened.vectors[0].vectors, original.vectors[0].vectors)
    assert lexshift.load("run").record["command"] == "index"


@pytest.mark.skipif(os.name != "nt", reason="only Windows holds an open file in place")
def test_a_file_that_another_program_has_open_is_named(here, original, refused):
    original.save("run")
    with Path("run/changes.csv").open():
        refused("compare old new -o run --overwrite", "changes.csv is open in another program")
