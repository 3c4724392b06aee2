"""Runs saved in each released format, from the invented language. They are never made again."""

import json
import shutil
from pathlib import Path

import polars as pl
import pytest
from language import CHANGED, TOPICS
from studies import BANKS, bank_sense, with_truth

import lexshift

SAVED, SAVED_2 = (Path(__file__).parent / f"format-{number}" for number in (1, 2))


@pytest.mark.parametrize("kind", ["compare", "timeline"])
def test_format_1_opens_whole(kind, tmp_path):
    lexshift.load(SAVED / kind).save(tmp_path)
    result = lexshift.load(tmp_path)
    for file in (SAVED / kind).glob("*.csv"):
        assert pl.read_csv(tmp_path / file.name).equals(pl.read_csv(file))
    assert len(result.vectors) == (2 if kind == "compare" else 0)
    leading, last = (
        result.explain(CHANGED[0]),
        result.explain(result.table.drop_nulls("score")["word"][-1]),
    )
    assert leading.neighbours["gained"][0] in TOPICS[10]
    assert last.senses and last.word in last.examples_old[0]["text"].lower()
    assert (
        len(result.concordance(CHANGED[0])) == leading.row["count_old"] + leading.row["count_new"]
    )


@pytest.mark.parametrize("kind", ["compare", "timeline"])
def test_format_2_opens_whole(kind, tmp_path):
    lexshift.load(SAVED_2 / kind).save(tmp_path)
    result = lexshift.load(tmp_path)
    for file in (SAVED_2 / kind).glob("*.csv"):
        assert pl.read_csv(tmp_path / file.name).equals(pl.read_csv(file))
    assert len(result.vectors) == (2 if kind == "compare" else 0)
    row, uses = result.explain("bank").row, with_truth(result.uses("bank", vectors=True))
    assert len(uses) == row["count_old"] + row["count_new"]
    assert set(uses["region"]) == {"north", "south"}
    assert uses.filter(truth="data")["year"].min() >= 1900
    assert result.explain(TOPICS[5][0]).senses
    moved = result.axis("bank", TOPICS[BANKS["data"]][:3]).tests.row(0, named=True)
    assert moved["low"] > 0


def test_format_2_keeps_its_coded_senses(tmp_path):
    lexshift.load(SAVED_2 / "compare").save(tmp_path)
    found = lexshift.load(tmp_path).senses("bank")
    assert set(BANKS) == set(found.senses.filter(pl.col("share") > 0)["sense"])
    assert "fall in 3 senses" in found.summary()
    assert len(found.codes) == 60
    assert found.codes["sense"].to_list() == list(map(bank_sense, found.codes["sentence"]))


def test_a_newer_or_damaged_run_is_named(tmp_path):
    folder = shutil.copytree(SAVED / "compare", tmp_path / "run")
    record = json.loads((folder / "run.json").read_text("utf-8"))
    for text, message in (
        (json.dumps(record | {"format": 99}), "newer"),
        ("{", "run.json is damaged"),
    ):
        (folder / "run.json").write_text(text)
        with pytest.raises(lexshift.LexshiftError, match=message):
            lexshift.load(folder)
