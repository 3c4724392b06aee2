import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr
from sklearn import metrics

from lexshift import LexshiftError
from lexshift.io.lists import read_entries, read_gold
from lexshift.run.evaluation import evaluate
from lexshift.settings import Tokenization


@given(st.integers(0, 9999))
def test_measures_match_scikit_learn_and_scipy(seed):
    random, words = np.random.default_rng(seed), [f"w{n}" for n in range(30)]
    score, graded = random.integers(9, size=(2, 30)).astype(float)
    gold, called = (random.permutation(30) < random.integers(1, 29) for _ in range(2))
    table = pl.DataFrame(
        {"word": words, "score": score, "verdict": np.where(called, "changed", "unclear")}
    )
    found = evaluate(
        table, Tokenization(), *(dict(zip(words, v, strict=True)) for v in (gold, graded))
    )
    expected = {
        "accuracy": metrics.accuracy_score(gold, called),
        "precision": metrics.precision_score(gold, called),
        "recall": metrics.recall_score(gold, called),
        "f1": metrics.f1_score(gold, called),
        "auc": metrics.roc_auc_score(gold, score),
        "spearman": spearmanr(score, graded)[0],
        "optimal_accuracy": max(np.mean((score > cut) == gold) for cut in range(-1, 9)),
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert np.mean((score > found["optimal_threshold"]) == gold) == found["optimal_accuracy"]


TABLE = pl.DataFrame(
    {"word": ["a", "b", "c"], "score": [2.0, 1.0, None], "verdict": ["changed", "stable", "new"]}
)


def test_an_unscored_word_is_a_miss():
    found = evaluate(TABLE, Tokenization(), {"A": 1, "b": 0, "c": 1, "d": 0}, None)
    assert (found["accuracy"], found["recall"], found["unscored"]) == (0.75, 0.5, ["c", "d"])


@pytest.mark.parametrize(
    ("gold", "message"),
    [({"a": 0.5}, "graded="), ({"x": 1}, "shares no word"), ({"a": 1, "A": 0}, "two different")],
)
def test_bad_gold(gold, message):
    with pytest.raises(LexshiftError, match=message):
        evaluate(TABLE, Tokenization(), gold, None)


@pytest.mark.parametrize(
    "text",
    [
        "plane\t0.5\nbag\t1\n",
        "\ufeffplane 0.5\r\n\r\nbag  1",
        "My gold\nWord;Change;\n;;\nplane;0,5;\nbag;1;\n",
        'word,value\n"plane","0.5"\nbag, 1\n',
        "plane 0,5\nbag 1\n",
        "score,word\n0.5,plane\n1,bag\n",
    ],
)
def test_gold_as_people_save_it(tmp_path, text):
    (tmp_path / "gold.txt").write_bytes(text.encode())
    assert read_gold(tmp_path / "gold.txt") == [("plane", 0.5), ("bag", 1.0)]


def test_a_list_with_several_scores_asks_for_one(tmp_path):
    (tmp_path / "norms.csv").write_text("word,valence,arousal\nplane,0.5,2\nbag,1,3\n")
    with pytest.raises(LexshiftError, match="has 3 columns"):
        read_gold(tmp_path / "norms.csv")


@pytest.mark.parametrize("text", ["plane\t1\nbag\tyes\n", "plane\t1\nbag\n"])
def test_a_broken_gold_line_is_named(tmp_path, text):
    (tmp_path / "gold.txt").write_text(text)
    with pytest.raises(LexshiftError, match=r"Line 2 of .*gold.txt"):
        read_gold(tmp_path / "gold.txt")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.txt", "term\nplane\n"),
        ("t.txt", "\ufeff term \r\n\r\nplane"),
        ("t.txt", "term\t1\nplane\t0\n"),
        ("t.txt", "term, plane"),
        ("t.csv", 'Word\n"term"\nplane\n'),
        ("t.csv", "My list;\nno;Word\n1;term\n;\n2;plane\n"),
    ],
)
def test_targets_as_people_save_them(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert read_entries(tmp_path / name) == ["term", "plane"]


@pytest.mark.parametrize("value", ["NaN", "n/a", "", "#DIV/0!", "about 0.5"])
def test_a_broken_first_line_is_no_header(tmp_path, value):
    (tmp_path / "gold.txt").write_text(f"plane\t{value}\nbag\t1\ntree\t0\n")
    with pytest.raises(LexshiftError, match="Line 1 of"):
        read_gold(tmp_path / "gold.txt")


def test_wide_digits_and_a_row_of_totals(tmp_path):
    (tmp_path / "gold.txt").write_text("plane\t０．５\nbag\t1\nTotal\t1.5\n", "utf-8")
    assert read_gold(tmp_path / "gold.txt") == [("plane", 0.5), ("bag", 1.0)]
