import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from language import CHANGED, STEADY, TOPICS, documents, prose
from scipy.stats import false_discovery_control, norm

import lexshift
from lexshift.stats.multiple_testing import q_values
from lexshift.stats.two_sample import STATISTICS, two_sample

QUICK = {"dim": 50, "effort": "low"}


@pytest.fixture(scope="module")
def everything(periods):
    return lexshift.compare(*periods, **QUICK).table


def test_planted_changes_and_nothing_else(everything):
    assert (
        set(everything.filter(verdict="changed")["word"])
        == set(everything["word"][:4])
        == set(CHANGED)
    )
    assert (everything.filter(pl.col("word").is_in(STEADY))["verdict"] == "stable").all()
    assert everything.filter(verdict="new")["word"].to_list() == ["arrival"]
    assert everything.filter(verdict="gone")["word"].to_list() == ["relic"]
    assert "seldom" not in everything["word"]


def test_a_word_does_not_depend_on_the_other_targets(periods, everything):
    words = [CHANGED[0], STEADY[0]]
    few = lexshift.compare(*periods, targets=[*words, "seldom"], **QUICK).table
    assert few.head(2).drop("target").equals(everything.filter(pl.col("word").is_in(words)))
    assert few["verdict"][2] == "rare"


def texts(seed, count, length=150):
    return [prose(document) for document in documents(seed, count=count, length=length)]


def habit(count):
    """One author's documents, in which a word has a use of their own."""
    return [text.replace(TOPICS[10][0], STEADY[0]) for text in texts(9, count)]


@pytest.mark.parametrize(
    "later",
    [
        pytest.param(lambda: texts(2, 30), id="like size"),
        pytest.param(lambda: texts(2, 450), id="1:15"),
        pytest.param(lambda: texts(2, 3, 1500), id="few documents"),
        pytest.param(lambda: texts(2, 30) + habit(1) * 40, id="reprints"),
    ],
)
def test_no_change_gives_no_alarm(later):
    table = lexshift.compare(texts(1, 30), later(), **QUICK).table
    assert table["score"].count() > 300
    assert "changed" not in table["verdict"]


def test_one_authors_habit_is_no_change():
    authors = [*range(60), *["prolific"] * 90]
    corpus = pl.DataFrame(
        {
            "text": texts(1, 60) + habit(90),
            "author": map(str, authors),
            "year": [1800] * 30 + [1900] * 120,
        }
    )
    verdicts = [
        lexshift.compare(corpus, split=1900, targets=STEADY[:1], block_by=column, **QUICK).table[
            "verdict"
        ][0]
        for column in ("none", "author")
    ]
    assert verdicts[0] == "changed" != verdicts[1]


@given(st.lists(st.floats(0, 1), min_size=1, max_size=40))
def test_q_values_agree_with_scipy(p):
    assert q_values(np.array(p), np.ones(len(p), bool)) == pytest.approx(false_discovery_control(p))


def statistics(vectors, old):
    """For words whose bundles are `vectors[word]`, of which the first `old` are the earlier."""
    words, count, axes = vectors.shape
    sums, weights = np.zeros((words, 2, count, axes)), np.zeros((words, 2, count))
    sums[:, 0, :old], sums[:, 1, old:] = vectors[:, :old], vectors[:, old:]
    weights[:, 0, :old] = weights[:, 1, old:] = 1
    return dict(zip(STATISTICS, two_sample(sums, weights).T, strict=True))


@pytest.mark.parametrize("old", [4, 15])
def test_p_values_hold_over_real_permutations(old):
    random = np.random.default_rng(0)
    bundles = random.standard_t(5, (30, 20)) / np.arange(1, 21) ** 0.5
    p = norm.sf(
        statistics(np.array([random.permutation(bundles) for _ in range(4000)]), old)["evidence"]
    )
    assert 0.025 < np.mean(p < 0.05) < 0.06
    assert np.mean(p < 0.005) < 0.007


def test_the_interval_covers_the_true_distance():
    random = np.random.default_rng(0)
    means = np.repeat([[1.0, 0] + [0] * 18, [0.6, 0.8] + [0] * 18], 25, axis=0)  # 1 - cosine = 0.4
    found = statistics(means + random.normal(0, 0.3, (500, 50, 20)), 25)
    assert found["distance"].mean() == pytest.approx(0.4, abs=0.03)
    assert np.mean((found["distance_low"] < 0.4) & (found["distance_high"] > 0.4)) > 0.92
