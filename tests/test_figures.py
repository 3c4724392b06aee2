"""Figures as files. The saved timeline of format 1 needs no training."""

import json
from pathlib import Path

import polars as pl
import pytest
from language import CHANGED

import lexshift

SAVED = Path(__file__).parent / "format-1" / "timeline"


@pytest.fixture(scope="module")
def run():
    return lexshift.load(SAVED)


def test_a_figures_table_is_the_runs_data(run):
    drawn = run.figure().table.join(run.table, on="word")
    assert len(drawn) == run.table["distance"].count()
    assert (drawn["distance"] - drawn["distance_right"]).abs().max() <= 5e-4
    history, path = run.timeline.filter(word=CHANGED[0]), run.figure(CHANGED[0], "path").table
    assert path["count"].to_list() == history["count"].to_list()
    assert path["distance"].to_list() == pytest.approx(history["distance"].to_list(), abs=1e-3)
    shares = run.figure(CHANGED[0]).table.group_by("name").agg(pl.sum("share"))["share"]
    assert shares.to_list() == pytest.approx([1] * len(history), abs=0.01)


def test_the_command_writes_each_format_and_names_the_corpus(run, cli, tmp_path):
    starts = {"svg": b"<svg", "png": b"\x89PNG", "pdf": b"%PDF", "csv": b"name,", "json": b"{"}
    files = [part for ending in starts for part in ("-o", f"f.{ending}")]
    assert cli("figure", SAVED, CHANGED[0], "--kind", "frequency", *files).returncode == 0
    assert all((tmp_path / f"f.{e}").read_bytes().startswith(start) for e, start in starts.items())
    spec = json.loads((tmp_path / "f.json").read_bytes())
    assert spec == run.figure(CHANGED[0], "frequency").spec
    assert " ".join(spec["title"]["subtitle"]).endswith(run.source)


def test_a_wrong_request_is_named(run, tmp_path):
    for ask, message in (
        (lambda: run.figure(CHANGED[0], "pie"), "has senses, frequency, path"),
        (lambda: run.figure(kind="path"), "Name the word"),
        (lambda: run.figure().save(tmp_path / "f.gif"), "End its name"),
    ):
        with pytest.raises(lexshift.LexshiftError, match=message):
            ask()


def test_senses_are_drawn_with_their_intervals(bank_index, tmp_path):
    found = lexshift.load(bank_index).senses("bank", every=10)
    found.save(tmp_path / "f.svg")
    drawing = (tmp_path / "f.svg").read_text("utf-8")
    assert drawing.count('aria-roledescription="rule mark"') == len(found.shares)
    assert "banks" in drawing and all(name in drawing for name in found.senses["sense"])
