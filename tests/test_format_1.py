"""Runs saved in format 1, from the invented language. They are never made again."""

import json
import shutil
from pathlib import Path

import polars as pl
import pytest
from language import CHANGED, TOPICS

import lexshift

SAVED = Path(__file__).parent / "format-1"


@pytest.mark.parametrize("kind", ["compare", "timeline"])
def test_it_opens_whole(kind, tmp_path):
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
