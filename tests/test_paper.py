import numpy as np
import polars as pl
import pytest
from language import CHANGED, STEADY, documents, vertical

import lexshift
from lexshift.methods import ranking

TARGETS = [*CHANGED, *STEADY]
RANKING = {"method": "cca-ranking", "dims": "20-22", "runs": 5, "dictionary_size": 200}


def verdicts(result):
    return dict(result.table.select("word", "verdict").iter_rows())


@pytest.mark.parametrize(
    "settings",
    [
        {"method": "ort-bin"},
        {"method": "cca-bin", "dim": 20},
        {"method": "cca-bin", "dim": 20, "reverse": True},
        RANKING,
    ],
)
def test_planted_changes_rank_first(periods, settings):
    table = lexshift.compare(*periods, targets=TARGETS, **settings).table
    assert set(table["word"][:4]) == set(CHANGED)
    assert table["q_value"].is_null().all()
    if settings is not RANKING:
        assert table["verdict"].to_list() == ["changed"] * 4 + ["stable"] * 6


def test_the_papers_settings(periods):
    ort, cca = (
        lexshift.compare(*periods, targets=TARGETS, method=m).record["method"]
        for m in ("ort-bin", "cca-bin")
    )
    expected = {"window": 5, "epochs": 5, "negatives": 5, "min_count": 5, "sample": 0.001}
    assert ort["training"].items() >= (expected | {"dim": 100}).items()
    assert cca["training"].items() >= (expected | {"dim": 150}).items()
    assert (ort["dictionary"], cca["dictionary"]) == (410, 400)
    dims = ranking.PAPER_DIMS
    assert (len(dims), dims[:7], dims[-1]) == (72, [100, 101, 102, 103, 104, 105, 110], 215)


@pytest.mark.parametrize("method", ["ort-bin", "cca-bin"])
def test_unscored_targets_take_no_part(periods, method):
    extra = ["Arrival", "relic", "seldom", "nowhere"]
    plain, more = (
        lexshift.compare(*periods, targets=t, method=method) for t in (TARGETS, TARGETS + extra)
    )
    assert more.table.head(10).equals(plain.table)
    assert more.record["method"]["threshold"] == pytest.approx(plain.table["distance"].mean())
    assert more.table.tail(4).select("word", "verdict", "score").rows() == [
        ("arrival", "new", None),
        ("relic", "gone", None),
        ("seldom", "rare", None),
        ("nowhere", "rare", None),
    ]


@pytest.mark.parametrize("settings", [{"method": "ort-bin"}, {"method": "random"}, RANKING])
def test_no_target_has_a_score(periods, settings):
    assert verdicts(lexshift.compare(*periods, targets=["nowhere"], **settings)) == {
        "nowhere": "rare"
    }


def test_without_targets(periods):
    result = lexshift.compare(*periods, method="ort-bin")
    assert set(result.table["word"][:4]) == set(CHANGED)
    assert len(result.table) == 412
    assert verdicts(result).items() >= {"arrival": "new", "relic": "gone"}.items()


def test_ranking_statistics(periods, monkeypatch):
    runs = np.random.default_rng(0).random((3, 5, 10))
    monkeypatch.setattr(ranking, "repeated_distances", lambda *_: runs)
    table = lexshift.compare(*periods, targets=TARGETS, **RANKING).table.sort("word")
    ranks = (runs.argsort().argsort() + 1).reshape(15, 10)
    assert table["mean_rank"].to_numpy() == pytest.approx(ranks.mean(axis=0))
    assert table["rank_sd"].to_numpy() == pytest.approx(ranks.std(axis=0, ddof=1))
    assert table["rank_se"].to_numpy() == pytest.approx(ranks.std(axis=0, ddof=1) / 3**0.5)
    assert 1 - np.cos(np.radians(table["angle"].to_numpy())) == pytest.approx(
        runs.mean(axis=(0, 1))
    )


def test_widest_gaps():
    gaps = ranking.widest_gaps(np.array([1.0, 9.0, 2.0, 6.5]), 2)
    assert gaps == [
        {"threshold": 4.25, "width": 4.5, "above": 2},
        {"threshold": 7.75, "width": 2.5, "above": 1},
    ]


def test_random_is_a_seeded_coin(periods):
    one, again, other = (
        lexshift.compare(*periods, method="random", seed=s).table for s in (1, 1, 2)
    )
    assert one.equals(again)
    assert not one.equals(other)
    assert one["distance"].is_null().all()
    assert 160 < (one["verdict"] == "changed").sum() < 250


@pytest.fixture(scope="module")
def tagged(tmp_path_factory):
    paths = [tmp_path_factory.mktemp("tagged") / "corpus.txt" for _ in range(2)]
    for later, path in enumerate(paths):
        path.write_text(vertical(documents(later, later)), "utf-8")
    return paths


def test_a_target_finds_its_tag(tagged):
    targets = [CHANGED[0], f"{STEADY[0]}_NOUN"]
    result = lexshift.compare(*tagged, targets=targets, unit="lemma+pos", method="ort-bin")
    assert verdicts(result) == {f"{CHANGED[0]}_noun": "changed", f"{STEADY[0]}_noun": "stable"}
    assert result.evaluate(binary=dict(zip(targets, [1, 0], strict=True)))["accuracy"] == 1


def test_stability(tagged, tmp_path, monkeypatch):
    asked, real = [], ranking.repeated_distances

    def spy(study, ids, dims):
        asked.append(study.old.store.vocabulary["word"][int(ids[0])])
        return real(study, ids, dims)

    monkeypatch.setattr("lexshift.methods.stability.repeated_distances", spy)
    found = lexshift.stability(*tagged, targets=TARGETS, dims=[10, 20], runs=4, dictionary_size=60)
    assert asked == [TARGETS[0] + ending for ending in ("s", "", "s_noun", "_noun")]
    found.save(tmp_path)
    table = pl.read_csv(tmp_path / "stability.csv")
    assert table["unit"].unique(maintain_order=True).to_list() == [
        "token",
        "lemma",
        "token+pos",
        "lemma+pos",
    ]
    assert table["dim"].to_list() == [10, 20] * 4
    assert table["rank_sd"].is_between(0.01, 3).all()
    assert "lemma+pos" in (tmp_path / "stability.svg").read_text("utf-8")
    assert (tmp_path / "stability.png").read_bytes().startswith(b"\x89PNG")
