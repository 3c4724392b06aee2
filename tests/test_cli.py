import json
import os
import signal
import subprocess
import sys
import time

import polars as pl
import pytest
from language import CHANGED, STEADY

import lexshift


def test_compare_then_evaluate(cli, periods, tmp_path):
    gold = {word.title(): int(word in CHANGED) for word in CHANGED + STEADY} | {"Nowhere": 0}
    (tmp_path / "targets.txt").write_text("\n".join(gold))
    (tmp_path / "gold.txt").write_text("".join(f"{w}\t{v}\n" for w, v in gold.items()))
    done = cli("compare", *periods, "--targets", "targets.txt", "--method", "ort-bin", "-o", "run")
    assert "4 changed, 6 stable, 1 rare" in done.stdout
    assert (
        (tmp_path / "run/changes.csv")
        .read_text("utf-8")
        .endswith("nowhere,rare,,,,0,0,Nowhere,,\n")
    )
    answers = (tmp_path / "run/answers/binary.txt").read_text("utf-8").splitlines()
    assert sorted(answers) == sorted((tmp_path / "gold.txt").read_text("utf-8").splitlines())
    measures = json.loads(cli("evaluate", "run", "--binary", "gold.txt", "--json").stdout)
    assert measures["accuracy"] == measures["auc"] == 1
    shown = cli("evaluate", "run", "--graded", "run/answers/graded.txt").stdout.split()
    assert float(shown[shown.index("spearman") + 1]) > 0.99


def test_a_seed_gives_the_same_bytes_at_any_worker_count(cli, periods, tmp_path):
    for name, workers, seed in (("a", 1, 7), ("b", 3, 7), ("c", 3, 8)):
        cli(
            "compare",
            *periods,
            "-o",
            name,
            "--no-cache",
            "--workers",
            workers,
            "--seed",
            seed,
            POLARS_MAX_THREADS=str(workers),
        )
    a, b, c = ((tmp_path / name / "changes.csv").read_bytes() for name in "abc")
    assert a == b != c


def test_save_and_load(periods, tmp_path):
    result = lexshift.compare(*periods, targets=["=SUM(A1)", *CHANGED], tokenizer="whitespace")
    result.save(tmp_path)
    loaded = lexshift.load(tmp_path)
    assert loaded.table.equals(result.table)
    assert loaded.record == result.record
    assert pl.read_csv(tmp_path / "changes.csv")["word"][-1] == "'=sum(a1)"
    (tmp_path / "data/table.parquet").write_bytes(b"PAR1")
    with pytest.raises(lexshift.LexshiftError, match="damaged"):
        lexshift.load(tmp_path)
    (tmp_path / "run.json").write_text('{"format": 99}')
    with pytest.raises(lexshift.LexshiftError, match="newer lexshift"):
        lexshift.load(tmp_path)


@pytest.mark.parametrize(
    ("corpus", "options", "message"),
    [
        ("missing", [], "missing does not exist"),
        ("empty", [], "empty has no texts"),
        ("small.txt", [], "Too few shared words"),
        ("small.txt", ["--unit", "lemma"], "not annotated"),
        ("small.txt", ["--dim", "0"], "--dim is 0"),
        ("small.txt", ["--sample", "nan"], "--sample is nan"),
        ("small.txt", ["--method", "magic"], "ort-bin"),
        ("small.txt", ["--runs", "3"], "does not apply"),
        ("small.txt", ["--method", "cca-ranking", "--dims", "9-x"], "--dims has"),
        ("small.txt", ["--encoding", "klingon"], "unknown"),
        ("small.txt", ["--targets", "none.txt"], "Cannot read none.txt"),
        ("small.txt", ["-o", "small.txt/run"], "not a writable folder"),
    ],
)
def test_errors_are_short_and_leave_nothing(cli, tmp_path, corpus, options, message):
    (tmp_path / "empty").mkdir()
    (tmp_path / "small.txt").write_text("a few words only\n" * 50)
    done = cli("compare", corpus, corpus, "-o", "run", *options)
    assert done.returncode == 1
    assert message in done.stderr
    assert len(done.stderr.splitlines()) == 1
    assert not (tmp_path / "run").exists()


def test_an_unknown_keyword_gets_a_suggestion(periods):
    with pytest.raises(lexshift.LexshiftError, match="Did you mean 'epochs'"):
        lexshift.compare(*periods, epoch=3)


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
def test_ctrl_c_stops_training_and_cleans_up(periods, tmp_path):
    command = ["compare", *periods, "-o", tmp_path / "run", "--epochs", "10000", "--dim", "300"]
    command += ["--no-cache"]
    process = subprocess.Popen(
        [sys.executable, "-m", "lexshift", *command],
        env=os.environ | {"TMPDIR": str(tmp_path)},
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not (list(tmp_path.glob("*/join-*")) and list(tmp_path.glob("*/.leases/*/train-*"))):
        assert process.poll() is None
        time.sleep(0.05)
    process.send_signal(signal.SIGINT)
    assert b"Traceback" not in process.communicate(timeout=30)[1]
    assert process.returncode == 130
    assert not list(tmp_path.iterdir())


def test_help_imports_no_numerical_library(cli):
    done = cli("compare", "--help", PYTHONPROFILEIMPORTTIME="1")
    assert "--keep-case" in done.stdout
    assert not any(f" {name}\n" in done.stderr for name in ("numpy", "polars", "numba"))


def test_output_to_a_file_is_utf_8_whatever_the_locale(periods, tmp_path):
    (tmp_path / "targets.txt").write_text("λόγος\n", "utf-8")
    line = [sys.executable, "-m", "lexshift", "inspect", periods[0] / "*.txt"]  # A glob stays one.
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    shown = subprocess.check_output(
        [*line, "--targets", tmp_path / "targets.txt"], env=os.environ | locale
    ).decode()
    assert "λόγος" in shown and "*.txt" in shown


def test_demo(cli, tmp_path):
    (tmp_path / "lexshift-demo").mkdir()
    assert cli("demo").returncode == 0
    table = lexshift.load(tmp_path / "lexshift-demo-2").table
    assert "record" in table["word"][:50]
    assert "nuclear" in table.filter(verdict="new")["word"]
