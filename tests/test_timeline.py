import language
import numpy as np
import polars as pl
import pytest
from language import CHANGED, STEADY, TOPICS

import lexshift

SMALL = {"dim": 32, "quiet": True}


@pytest.fixture(scope="module")
def corpus():
    """The words turn in 1930. The 1950s are thin, and the 1960s empty."""
    sizes = {1900: 14, 1910: 14, 1920: 14, 1930: 14, 1940: 14, 1950: 1, 1970: 14}
    rows = [
        (decade + number % 10, language.prose(document))
        for decade, count in sizes.items()
        for number, document in enumerate(
            language.documents(decade, decade >= 1930, count, 150 if count > 1 else 5)
        )
    ]
    return pl.DataFrame(rows, ["year", "text"], orient="row")


@pytest.fixture(scope="module")
def result(corpus):
    return lexshift.timeline(corpus, every=10, **SMALL)


def test_change_points_are_found(result, corpus):
    changed = result.table.filter(verdict="changed")
    assert set(changed["word"]) == set(CHANGED)
    assert set(changed["change_point"]) == {"1930-1939"}
    uses = corpus.group_by(pl.col("year") >= 1930).agg(
        pl.col("text").str.count_matches(rf"(?i)\b{CHANGED[0]}\b").sum()
    )
    assert changed.filter(word=CHANGED[0]).select("count_old", "count_new").row(0) == tuple(
        uses.sort("year")["text"]
    )


def test_a_path_leaves_its_noise_band_at_the_change(result):
    path = result.timeline.filter(word=CHANGED[0], thin=False)
    assert (path["distance"] > 3 * path["noise"]).to_list() == [False] * 3 + [True] * 3
    steady = result.timeline.filter(pl.col("word").is_in(STEADY), ~pl.col("thin"))
    assert (steady["distance"] <= steady["noise"]).mean() > 0.85


def test_thin_and_empty_periods_are_named_and_absent_words_stay(result):
    notes = " ".join(result.notes)
    assert "rough: 1950-1959." in notes and "start in 1960." in notes
    arrival = result.timeline.filter(word="arrival")
    assert arrival["count"][:3].to_list() == [0, 0, 0] and arrival["distance"][:3].is_null().all()
    assert arrival["distance"][3] == 0 and arrival["count"][-1] > 0


def test_neighbours_over_time(result, tmp_path):
    result.save(tmp_path)
    loaded = lexshift.load(tmp_path)
    assert loaded.timeline.equals(result.timeline)
    assert len(pl.read_csv(tmp_path / "timeline.csv")) == 7 * len(result.table)
    found = loaded.explain(CHANGED[1])
    assert (found.old, found.kind) == ("1900-1929", "gained and lost")
    for row in found.timeline:
        assert bool(row["neighbours"]) != row["thin"]
        assert set(row["neighbours"]) <= set(TOPICS[11 if row["later"] else 1])
    assert "1950-1959 (thin)" in repr(found)


def test_shuffled_dates_give_no_change_point(corpus):
    years = np.random.default_rng(0).permutation(corpus["year"].to_numpy())
    table = lexshift.timeline(corpus.with_columns(year=years), every=10, **SMALL).table
    assert table["change_point"].count() == 0
    assert (table["p_value"] < 0.05).mean() < 0.06


def test_one_author_over_many_periods_is_one_witness():
    rows = [
        (decade, f"author {number}", language.prose(document))
        for decade in range(1900, 1980, 10)
        for number in range(12)
        for document in language.documents(decade + number * 100, decade >= 1940 and number < 3, 1)
    ]
    corpus = pl.DataFrame(rows, ["year", "author", "text"], orient="row")
    alone, blocked = (
        lexshift.timeline(corpus, every=10, targets=CHANGED, block_by=by, **SMALL).table[
            "evidence_z"
        ]
        for by in ("none", "author")
    )
    assert blocked.max() < 2 < alone.mean()


def test_timeline_on_the_command_line(corpus, cli, tmp_path):
    corpus.write_csv(tmp_path / "texts.csv")
    (tmp_path / "targets.txt").write_text(f"{CHANGED[0]}\nabsent\n")
    periods = "1900-1919,1920-1929,1930-1979"
    done = cli(
        "timeline",
        "texts.csv",
        "--periods",
        periods,
        "--targets",
        "targets.txt",
        "--dim",
        32,
        "-o",
        "run",
    )
    assert done.returncode == 0, done.stderr
    table = pl.read_csv(tmp_path / "run/changes.csv")
    assert table.select("verdict", "change_point").rows() == [
        ("changed", "1930-1979"),
        ("rare", None),
    ]
    assert "--every" in cli("timeline", "texts.csv", "-o", "other").stderr
    assert "one period" in cli("timeline", "texts.csv", "--every", 100, "-o", "other").stderr
    assert (
        "too small"
        in cli("timeline", "texts.csv", "--every", 10, "--dim", 900, "-o", "other").stderr
    )


def test_too_few_witnesses(corpus):
    with pytest.raises(lexshift.LexshiftError, match="Add documents"):
        lexshift.timeline(
            corpus.with_columns(author=pl.lit("one")),
            periods="1900-1919,1920-1939,1940-1979",
            block_by="author",
            **SMALL,
        )


def test_words_that_come_and_go_are_dated(result):
    dated = result.table.filter(pl.coalesce("first_period", "last_period").is_not_null())
    assert set(dated.select("word", "first_period", "last_period").rows()) == {
        ("arrival", "1930-1939", None),
        ("relic", None, "1920-1929"),
    }
    assert "comes into use in 1930-1939." in result.explain("arrival").summary
