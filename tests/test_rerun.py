import json
import shutil
from pathlib import Path

import polars as pl
import pytest
from language import CHANGED, STEADY

import lexshift

NONE = {"inputs": [], "versions": [], "results": []}


def test_a_run_is_repeated_and_differences_are_named(periods, cli, tmp_path):
    corpora = [shutil.copytree(folder, tmp_path / folder.name) for folder in periods]
    (tmp_path / "targets.txt").write_text("\n".join(CHANGED + STEADY), "utf-8")
    small = "--dim", 24, "--effort", "low", "--seed", 5
    assert not cli(
        "compare", "old", "new", "--targets", "targets.txt", *small, "-o", "a"
    ).returncode
    (tmp_path / "a/coding").mkdir()
    (tmp_path / "a/coding/mine").write_text("coded", "utf-8")
    assert json.loads(cli("rerun", "a", "-o", "b", "--json", "--no-cache").stdout) == NONE
    first, second = ((tmp_path / run / "changes.csv").read_bytes() for run in "ab")
    assert first == second and (tmp_path / "b/coding/mine").exists()
    assert cli("rerun", "a", "-o", "a", "--overwrite").returncode == 1

    record = json.loads((tmp_path / "a/run.json").read_text("utf-8"))
    record["versions"]["numpy"] = "1.0"
    (tmp_path / "a/run.json").write_text(json.dumps(record), "utf-8")
    (corpora[1] / "0.txt").unlink()
    (tmp_path / "targets.txt").unlink()
    shown = " ".join(cli("rerun", "a", "-o", "c").stdout.split())
    for fact in ("new has 39 documents, and had 40", "and was 1.0", "`count_new` differs"):
        assert fact in shown
    assert "count_old" not in shown


@pytest.mark.parametrize("call", [lexshift.index, lexshift.timeline])
def test_what_was_no_file_is_asked_for(periods, call):
    texts = [path.read_text("utf-8") for folder in periods for path in sorted(folder.iterdir())]
    corpus = pl.DataFrame({"text": texts, "year": [1800] * 40 + [1900] * 40})
    first = call(corpus, every=100, dim=16, epochs=1, normalize={"seldom": "rarely"}, quiet=True)
    with pytest.raises(lexshift.LexshiftError, match="corpora="):
        lexshift.rerun(first)
    assert lexshift.rerun(first, corpus, quiet=True).record["differences"] == NONE


def test_a_run_of_format_1_asks_for_its_corpus():
    with pytest.raises(lexshift.LexshiftError, match=r"corpora=|does not exist"):
        lexshift.rerun(Path(__file__).parent / "format-1/compare")
