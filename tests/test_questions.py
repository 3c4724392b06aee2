"""Collocates, axes, regression and breadth, on an invented language with planted effects."""

import json
import shutil
from pathlib import Path

import language
import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.formula.api as smf
from language import CHANGED, GRAMMAR, STEADY, TOPICS

import lexshift
from lexshift import LexshiftError
from lexshift.corpus.design.selection import Cut, Selection
from lexshift.corpus.documents import YEAR
from lexshift.questions.uptake import uptake, who_was_first

MOVED, TOWARD, AWAY = CHANGED[0], TOPICS[10][5:9], TOPICS[0][5:9]
PARTISAN, SPREADING = "partisan", "spreading"


def planted_corpus():
    """80 years. `CHANGED` change in 1940, when `SPREADING` goes from one topic to five.

    `PARTISAN` is in one topic for the left and in another for the right. `wing` is a coin toss,
    and `school` is mostly a matter of the year. "human" is beside `STEADY[0]` from 1940, and
    "modern" is everywhere from then.
    """
    random, rows = np.random.default_rng(0), []
    for later in (0, 1):
        for number, document in enumerate(language.documents(later, later, length=120)):
            year, wing = 1900 + 40 * later + number, ("left", "right")[number % 2]
            for words in document:
                topic = max(range(20), key=lambda n: len(set(words) & set(TOPICS[n])))
                if topic == (14, 15)[wing == "right"] and random.random() < 0.6:
                    words.insert(4, PARTISAN)
                if (topic == 16 and not later) or (later and topic >= 15 and random.random() < 0.3):
                    words.insert(6, SPREADING)
                if later and STEADY[0] in words and random.random() < 0.5:
                    words.insert(words.index(STEADY[0]), "human")
                if random.random() < (0.05, 0.5)[later]:
                    words.insert(random.integers(len(words)), "modern")
            school = ("early", "late")[later ^ (number % 5 == 0)]
            rows.append((year, wing, school, "nsew"[number // 2 % 4], language.prose(document)))
    frame = pl.DataFrame(rows, ["year", "wing", "school", "region", "text"], orient="row")
    return frame.with_columns(side=pl.col("wing").str.to_uppercase())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("questions") / "run"
    lexshift.index(planted_corpus(), split=1940, dim=32, quiet=True).save(folder)
    return folder


@pytest.fixture(scope="module")
def run(folder):
    return lexshift.load(folder)


def test_a_rise_beside_a_word_is_told_from_a_rise_everywhere(run):
    found = run.collocates(STEADY[0])
    rows = {row["collocate"]: row for row in found.to_dict()["collocates"]}
    assert found.table["collocate"][0] == "human" and "human" in found.summary()
    assert (rows["human"]["scope"], rows["human"]["count_first"]) == ("own", 0)
    assert rows["human"]["low"] > 2 and rows["human"]["q_value"] < 0.001
    assert rows["modern"]["scope"] == "everywhere" and rows["modern"]["own_log_ratio"] < 1
    assert sum(row["scope"] != "unclear" for row in rows.values()) == 2


def test_collocates_are_counted_as_a_plain_count_would(run):
    found, uses = run.collocates(MOVED, window=3, every=20), run.uses(MOVED)
    near = [
        set(left.lower().split()[-3:] + right.lower().strip(".").split()[:3])
        for left, right in uses.select("left", "right").rows()
    ]
    for row in found.table.filter(~pl.col("collocate").str.contains(" ")).iter_rows(named=True):
        has = [row["collocate"] in words for words in near]
        years = uses.filter(has)["year"].cast(int).to_numpy()
        assert list(row["counts"].values()) == np.bincount((years - 1900) // 20, None, 4).tolist()
    assert found.sentences(row["collocate"])["id"].equals(uses.filter(has)["id"])


def test_collocates_name_the_group_that_they_belong_to(run):
    table = run.collocates(PARTISAN, by="wing").table.filter(scope="own")
    for wing, topic in (("left", 14), ("right", 15)):
        assert len(words := set(table.filter(more_in=wing)["collocate"])) > 10
        assert words <= {*TOPICS[topic], SPREADING}
    assert set(run.collocates(PARTISAN, by="region").table["scope"]) == {"unclear"}


def test_an_axis_finds_the_word_that_moved_and_no_other(run):
    found = run.axis([MOVED, *STEADY], TOWARD, AWAY)
    moved, *steady = found.tests.iter_rows(named=True)
    assert moved["own_p_value"] < 0.001 and moved["low"] > 0 and moved["own_effect"] > 0
    assert min(row["own_p_value"] for row in steady) > 0.05 / len(steady)
    early, late = found.levels.filter(word=MOVED)["value"]
    assert early < 0 < late and late - early == pytest.approx(moved["effect"])
    assert found.summary().startswith(f"Set against like words, “{MOVED}” moved toward {TOWARD[0]}")
    assert set(found.sensitivity["without"]) == {*TOWARD, *AWAY}
    assert run.axis(MOVED, AWAY, TOWARD).tests["effect"][0] == pytest.approx(-moved["effect"])


def test_an_axis_with_a_control_agrees_with_statsmodels(run):
    """With a document for each year, the yearly levels are the rows of the regression."""
    years = run.axis(PARTISAN, TOPICS[14][:4], TOPICS[15][:4], every=1).levels
    data = years.with_columns(year=pl.col("group").cast(int)).join(planted_corpus(), on="year")
    weights = (data["uses"] / (1 + 0.2 * (data["uses"] - 1))).to_numpy()
    data = pd.DataFrame(data.to_dict(as_series=False))
    theirs = smf.wls("value ~ wing + school", data, weights=weights)
    theirs = theirs.fit(cov_type="HC2")
    ours = run.axis(PARTISAN, TOPICS[14][:4], TOPICS[15][:4], by="wing", control="school")
    row = ours.tests.row(0, named=True)
    assert row["effect"] == pytest.approx(theirs.params["wing[T.right]"])
    assert (row["high"] - row["low"]) / 2 == pytest.approx(2 * theirs.bse["wing[T.right]"], 0.01)


def test_a_group_effect_that_is_only_the_year_goes_with_the_control(run):
    plain = run.axis(MOVED, TOWARD, AWAY, by="school").tests
    held = run.axis(MOVED, TOWARD, AWAY, by="school", control="decade").tests
    assert plain["p_value"][0] < 0.001 and held["p_value"][0] > 0.05


def test_a_lexicon_is_an_axis(run, tmp_path):
    scores = dict.fromkeys(TOWARD, 9) | dict.fromkeys(AWAY, 1) | {"absent": 5}
    lines = "".join(f"{word},{score}\n" for word, score in scores.items())
    (path := tmp_path / "valence.csv").write_text(f"word,valence\n{lines}")
    effect = run.axis(MOVED, TOWARD, AWAY).tests["effect"][0]
    for lexicon in (scores, path):
        found = run.axis(MOVED, lexicon=lexicon)
        assert found.tests["effect"][0] == pytest.approx(effect, 1e-4)
        assert "8 of the lexicon's 9 words" in found.notes[-1]


def test_regression_holds_the_other_columns_fixed(run):
    found = run.regress([PARTISAN, MOVED], on=["wing", "school", "year"])
    real = found.tests.filter(pl.col("own_p_value") < 0.05).select("word", "term").rows()
    assert real == [(PARTISAN, "wing"), (MOVED, "year")]
    for side, topic in (("left", 14), ("right", 15)):
        assert set(found.leanings.filter(word=PARTISAN, side=side)["collocate"]) <= {*TOPICS[topic]}
        quotes = found.sentences.filter(word=PARTISAN, side=side)
        assert run.uses(PARTISAN).join(quotes, on="id")["wing"].to_list() == [side, side]


def test_breadth_follows_variety_and_not_frequency(run):
    spreading, steady = run.breadth([SPREADING, STEADY[1]]).tests.iter_rows(named=True)
    assert spreading["own_effect"] > 0 and spreading["own_p_value"] < 0.001
    assert steady["p_value"] > 0.05
    whole = run.breadth(STEADY[1]).levels
    thinned = run.breadth(STEADY[1], where="region=n").levels
    assert (thinned["uses"] < whole["uses"] / 3).all()
    assert ((thinned["low"] < whole["value"]) & (whole["value"] < thinned["high"])).all()


def test_a_phrase_is_asked_about_as_a_word_is(run):
    phrase, later = f"human {STEADY[0]}", {"where": "year>=1940"}
    uses = len(run.uses(phrase))
    assert run.collocates(phrase, by="wing", **later).groups["uses"].sum() == uses
    assert run.axis(phrase, TOWARD, by="wing", **later).levels["uses"].sum() == uses
    assert run.regress(phrase, "wing").tests["uses"][0] == uses
    assert run.axis(STEADY[1], [phrase]).design["toward"] == phrase


def test_results_on_groups_speak_of_no_time(run):
    for found in (
        run.collocates(PARTISAN, by="wing"),
        run.axis(PARTISAN, TOPICS[14][:4], by="region"),
        run.regress(PARTISAN, "wing"),
        run.breadth(PARTISAN, by="wing"),
    ):
        words = set(repr(found).lower().split())
        assert not words & {"old", "new", "change", "changed", "period", "rose", "fell", "moved"}


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda run: run.axis(MOVED, ["absent"]), "toward=: .*absent"),
        (lambda run: run.axis(MOVED, TOWARD, TOWARD[:1]), "among the pole words twice"),
        (lambda run: run.axis(MOVED), "An axis needs words"),
        (lambda run: run.axis(MOVED, lexicon={"a": 1, "b": 2}), "vectors for 0 of"),
        (lambda run: run.regress(MOVED, "wing,side"), "wing cannot be told from side"),
        (lambda run: run.regress(MOVED, "party"), "party.*wing"),
        (lambda run: run.regress(MOVED, "wing", where="wing=left"), "Every chosen document has"),
        (lambda run: run.regress(MOVED, "wing", block_by="wing"), "too few independent uses"),
        (lambda run: run.collocates("relic", where="year>=1940"), "has 0 uses"),
        (lambda run: run.collocates(MOVED, window=0), "from 1 to 25"),
        (lambda run: run.collocates(MOVED).sentences(GRAMMAR[0] + "x"), GRAMMAR[0]),
        (lambda run: run.breadth([]), "no word to ask about"),
    ],
)
def test_a_question_that_has_no_answer_says_why(run, ask, message):
    with pytest.raises(LexshiftError, match=message):
        ask(run)


def test_runs_without_text_say_what_to_do():
    old = lexshift.load(Path(__file__).parent / "format-1/compare")
    bare = lexshift.compare(planted_corpus(), split=1940, method="random", no_text=True, quiet=True)
    for run, remedy in ((old, "earlier lexshift.*Make it again"), (bare, "again without no_text")):
        for ask in (run.collocates, run.breadth, lambda word, run=run: run.axis(word, TOWARD)):
            with pytest.raises(LexshiftError, match=remedy):
                ask(MOVED)


def test_figures_and_tables_are_written_and_never_over_a_file(run, tmp_path):
    answers = [
        run.collocates(PARTISAN, by="wing"),
        run.axis([MOVED, PARTISAN], TOWARD, AWAY, by="wing", every=20),
        run.regress(PARTISAN, "wing,year"),
        run.breadth(PARTISAN, by="region"),
    ]
    for number, found in enumerate(answers):
        found.save(table := tmp_path / f"{number}.csv")
        assert len(pl.read_csv(table)) == len(found.table)
        found.save(figure := tmp_path / f"{number}.svg")
        assert PARTISAN in figure.read_text("utf-8") and PARTISAN in found._repr_html_()
    for ending, start in ((".png", b"\x89PNG"), (".pdf", b"%PDF")):
        found.save(path := tmp_path / f"figure{ending}")
        assert path.read_bytes().startswith(start)
    with pytest.raises(LexshiftError, match="overwrite"):
        found.save(path)


def test_the_command_line_gives_the_same_answers(run, folder, cli, tmp_path):
    shutil.copytree(folder, tmp_path / "run")
    poles = "--toward", ",".join(TOWARD), "--away", ",".join(AWAY)
    shown = json.loads(cli("axis", "run", MOVED, *poles, "--every", 20, "--json").stdout)
    assert shown == run.axis(MOVED, TOWARD, AWAY, every=20).to_dict()
    assert {"word", "group", "value", "low", "high", "uses"} <= set(shown["levels"][0])
    assert shown["tests"][0]["term"] == "year"
    assert "depends on wing more" in cli("regress", "run", PARTISAN, "--on", "wing").stdout
    assert "broadened" in cli("breadth", "run", SPREADING).stdout
    cli("collocates", "run", STEADY[0], "--sentences", "human", "-o", "human.csv")
    assert len(pl.read_csv(tmp_path / "human.csv")) >= len(run.uses(f"human {STEADY[0]}"))
    failed = cli("axis", "run", MOVED, "--toward", "absent")
    assert failed.returncode == 1 and "--toward" in failed.stderr


def test_an_explanation_has_the_collocates_and_the_breadth_of_the_questions(run):
    found, asked = run.explain(STEADY[0]), run.collocates(STEADY[0]).table.row(0, named=True)
    (human,) = found.collocates["new"]
    assert (human["collocate"], human["count_new"]) == ("human", asked["count_second"])
    assert human["q_value"] == pytest.approx(asked["q_value"], 0.05)
    assert (asked["phrase"], asked["phrase_second"]) == (
        human["phrase"],
        len(run.uses(human["phrase"])),
    )
    assert found.breadth["trend"] is None and "human (0 / " in repr(found)
    spreading = run.explain(SPREADING)
    levels = run.breadth(SPREADING).levels["value"].to_list()
    assert [spreading.breadth[side] for side in ("old", "new")] == pytest.approx(levels, abs=0.01)
    assert spreading.breadth["trend"] == "broadened" and "It broadened" in spreading._repr_html_()


def dated_groups(onsets, seed):
    """Three groups of 30 sources, each with a use a year. From its onset a sense has half."""
    random, years = np.random.default_rng(seed), np.tile(np.arange(1950, 2000), 90)
    sources = np.repeat(np.arange(90), 50)
    senses = random.random(len(years)) < np.where(years >= np.array(onsets)[sources % 3], 0.5, 0.05)
    groups = Cut("region", list("abc"), sources % 3)
    documents, chosen = pl.DataFrame({YEAR: years}), np.ones(len(years), bool)
    selection = Selection(documents, chosen, groups, None, sources, "source", True)
    return uptake(selection, np.arange(len(years)), senses * 1, ["plain", "novel"])


def test_who_took_up_a_sense_first():
    found = dated_groups([1980, 1970, 2010], 0)
    assert found.select("sense", "group", "year").rows() == [
        ("novel", "b", 1970),
        ("novel", "a", 1980),
        ("novel", "c", None),
    ]
    assert "first in b, in 1970; then in a (1980)." in who_was_first(found)[0]
    together = [who_was_first(dated_groups([1975] * 3, seed))[0] for seed in range(20)]
    assert sum("None was clearly first" in said for said in together) >= 19
    assert dated_groups([1900] * 3, 0).is_empty()


def test_senses_by_group_say_when_each_took_one_up(run):
    found = run.senses(MOVED, by="wing", every=20)
    assert found.shares["group"].n_unique() == 8
    assert all(1940 <= year <= 1945 for year in found.uptake["year"]) and len(found.uptake) >= 2
    assert "Who took it up when" in repr(found) and run.senses(MOVED).uptake is None
