"""`--robustness`, on an invented language with a change, a source's habit and a latecomer."""

import language
import numpy as np
import polars as pl
import pytest
from language import CHANGED, STEADY, TOPICS
from studies import QUICK

import lexshift
from lexshift.corpus.design.nearby_cuts import nearby_cut
from lexshift.corpus.design.sources import Sources
from lexshift.corpus.documents import PERIOD
from lexshift.corpus.opening import Opened
from lexshift.errors import WorkFailed
from lexshift.execution.runner import Runner
from lexshift.methods.study import Findings
from lexshift.pipeline import robustness
from lexshift.report import prose
from lexshift.settings import INSPECT, Design, Judging, Machine, Options

HABIT, LATECOMER = STEADY[0], "latecomer"
SETTINGS = QUICK | {"epochs": 3}


@pytest.fixture(scope="module")
def corpus():
    """From 1900 one paper uses `HABIT` in another topic. `LATECOMER` has its first use in 1898."""
    rows, random = [], np.random.default_rng(0)
    for later in (0, 1):
        for number, document in enumerate(language.documents(later, later, count=120, length=40)):
            year, paper = 1880 + 20 * later + number // 6, f"paper {number % 6}"
            for word, topic, uses in (
                (HABIT, TOPICS[17], 20 * (later and paper == "paper 2")),
                (LATECOMER, TOPICS[18 - 2 * later], 4 * (year >= 1898)),
            ):
                document += [[word, *random.choice(topic, 8)] for _ in range(uses)]
            rows.append((year, paper, language.prose(document)))
    return pl.DataFrame(rows, ["year", "paper", "text"], orient="row")


@pytest.fixture(scope="module")
def result(corpus):
    return lexshift.compare(corpus, split=1900, robustness=True, **SETTINGS)


def failures(result):
    return dict(result.table.filter(verdict="changed").select("word", "failed_checks").rows())


def test_a_change_survives_and_a_habit_or_a_latecomer_does_not(result):
    failed = failures(result)
    assert [failed[word] for word in CHANGED] == [None] * 4
    assert failed[HABIT] == "without its largest sources"
    assert failed[LATECOMER].startswith("cut at 1898")
    assert result.table["robust"].count() == len(failed)
    assert result.table["robust"].sum() == result.record["robustness"]["survivors"]


@pytest.mark.parametrize("check", ["seed 1", "cut at 1898"])
def test_a_check_is_the_run_that_it_names(result, corpus, check):
    varied = {"seed 1": {"split": 1900, "seed": 1}, "cut at 1898": {"split": 1898}}[check]
    changed = set(
        lexshift.compare(corpus, **varied, **SETTINGS).table.filter(verdict="changed")["word"]
    )
    failed = {word for word, checks in failures(result).items() if check in (checks or "")}
    assert failed == set(failures(result)) - changed


def test_the_checks_change_nothing_else(result, corpus):
    plain = lexshift.compare(corpus, split=1900, **SETTINGS)
    assert plain.table.equals(result.table.drop("robust", "failed_checks"))
    assert "repeated the analysis" not in prose.methods(plain.record)


def test_every_view_shows_what_is_fragile(result, corpus, cli, tmp_path):
    corpus.write_csv(tmp_path / "corpus.csv")
    line = "compare corpus.csv --split 1900 --dim 32 --effort low --epochs 3 --robustness -o run"
    lines = cli(*line.split(), COLUMNS="120").stdout.splitlines()
    assert any(line.split()[:1] == [HABIT] and "fragile" in line for line in lines)
    assert any(line.startswith("Fragile changes") and HABIT in line for line in lines)
    saved = lexshift.load(tmp_path / "run")
    assert failures(saved) == failures(result)
    assert "fragile" in saved.explain(HABIT).summary
    assert "survives every check" in saved.explain(CHANGED[0]).summary
    page = language.report_text(tmp_path / "run" / "report.html")
    for said in ("Fragile changes", "does not hold in these checks", "cut at 1898, cut at 1902"):
        assert said in page
    assert "failed_checks" in pl.read_csv(tmp_path / "run" / "changes.csv")


def test_a_timeline_is_checked(corpus):
    result = lexshift.timeline(
        corpus, every=10, robustness=True, targets=[*CHANGED, HABIT], **SETTINGS
    )
    assert failures(result) == dict.fromkeys(CHANGED) | {HABIT: "without its largest sources"}
    assert [check["kind"] for check in result.record["robustness"]["checks"]].count("cut") == 2


def test_many_groups_are_checked_and_have_no_cut(corpus):
    group = pl.when(pl.col("year") >= 1900).then(2).otherwise(pl.col("year") % 2)
    groups = corpus.select("paper", "text", group=group)
    result = lexshift.compare(groups, by="group", robustness=True, targets=CHANGED, **SETTINGS)
    assert failures(result) == dict.fromkeys(CHANGED)
    assert "cut" not in {check["kind"] for check in result.record["robustness"]["checks"]}


def test_too_little_text_fails_a_check_but_a_full_disk_ends_the_run(corpus, monkeypatch):
    def run(error):
        def fail(*arguments):
            raise error

        monkeypatch.setattr(robustness, "_judged", fail)
        return lexshift.compare(corpus, split=1900, robustness=True, **SETTINGS)

    found = run(lexshift.LexshiftError("Too few shared words"))
    assert not found.table["robust"].any() and "too little text" in found.notes[-1]
    with pytest.raises(WorkFailed):
        run(WorkFailed("Cannot write to the cache"))


def test_a_sense_that_is_reversed_does_not_survive():
    """Words 0 to 2 changed by a gained sense alone, and word 3 also moved as a whole."""
    columns = {"id": range(4), "verdict": "changed", "sense": "gained", "q_value": 0.0}
    table = pl.DataFrame(columns | {"drift_z": [0, 0, 0, 9], "distance": 0.5})
    senses = pl.DataFrame({"id": [0, 0, 1, 3], "trend": ["gained", "lost", "lost", "lost"]})
    found = Findings(table, senses=senses)
    assert robustness._survivors(table, found, Judging()).tolist() == [0, 2, 3]


def test_a_method_without_a_test_refuses(periods):
    with pytest.raises(lexshift.LexshiftError, match="does not apply"):
        lexshift.compare(*periods, method="ort-bin", robustness=True)


@pytest.fixture(scope="module")
def cut():
    with Runner(Machine(quiet=True, no_cache=True)) as runner:

        def cut(columns, **given):
            options = Options(given | {"block_by": "none"}, *INSPECT)
            texts = pl.DataFrame(columns).with_columns(text=pl.lit("Some words here."))
            return Opened([texts], None, options, runner).periods(), options[Design]

        yield cut


DAYS = [f"2020-{month:02}-{day:02}" for month in (2, 3) for day in range(9, 29)]


@pytest.mark.parametrize(
    ("dates", "given", "earlier", "later"),
    [
        (range(1880, 1920), {"split": 1900}, ("cut at 1898", [18, 22]), ("cut at 1902", [22, 18])),
        (
            DAYS,
            {"split": "2020-03"},
            ("cut at 2020-02-27", [18, 22]),
            ("cut at 2020-03-11", [22, 18]),
        ),
        (
            DAYS,
            {"periods": "2020-02,2020-03"},
            ("cut at 2020-02-27", [18, 22]),
            ("cut at 2020-03-11", [22, 18]),
        ),
        (
            range(1880, 1930),
            {"periods": "1880-1899,1910-1929"},
            ("earlier boundaries", [18, 20]),
            ("later boundaries", [20, 18]),
        ),
        (
            range(1880, 1910),
            {"every": 10},
            ("earlier boundaries", [9, 10, 11]),
            ("later boundaries", [11, 10, 9]),
        ),
        ([1899] * 9 + [1900] * 9, {"split": 1900}, None, None),
    ],
)
def test_nearby_cuts(cut, dates, given, earlier, later):
    periods, design = cut({"date": list(map(str, dates))}, **given)
    for way, wanted in enumerate((earlier, later)):
        found = nearby_cut(periods, design, bool(way))
        assert (found and (found[0], np.bincount(found[1].documents[PERIOD]).tolist())) == wanted


def test_the_largest_sources_are_the_heaviest_user_and_the_greatest_overuser(cut):
    papers = list("aaaaaabbcdef") * 2
    columns = {"paper": papers, "year": [1890] * 12 + [1910] * 12, "kind": ["x", "y"] * 12}
    sources = Sources(cut(columns, split=1900)[0])
    assert sources.columns == ["paper"]
    rows = np.array([0, 1, 2, 3, 4, 5, 6, 7, 7, 6, 6, 8, 20, 20, 21])
    marked = sources.largest(np.zeros(len(rows), int), rows)
    assert set(rows[marked]) == {0, 1, 2, 3, 4, 5, 6, 7, 20}
