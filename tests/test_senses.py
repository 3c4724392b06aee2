"""The tests for a gained or a lost sense, on an invented language with senses planted in it."""

import language
import numpy as np
import polars as pl
import pytest
from language import TOPICS
from scipy.stats import norm

import lexshift
from lexshift.explain.highlights import lists
from lexshift.methods.sense_evidence import weigh_senses
from lexshift.methods.verdicts import Rules
from lexshift.senses.gain_and_loss import SCHEMA, sense_frame
from lexshift.senses.shares import sense_shares
from lexshift.senses.thresholds import OWN_EVIDENCE
from lexshift.stats.saddlepoint import evidence

QUICK = {"dim": 32, "effort": "low", "quiet": True}
YEARS = range(1900, 1940)  # Each has three documents.
# Each word is in every sentence of two topics.
HOMES = {"bank": (0, 1), "mill": (2, 3), "tank": (4, 5), "lamp": (6, 7), "well": (8, 9)}
HOMES |= {"wire": (10, 11)}


def topic_of(words):
    return max(range(len(TOPICS)), key=lambda topic: sum(word in TOPICS[topic] for word in words))


def planted(topic, number, draw):
    """The words that a sentence of a document gets for a sense that only some years have."""
    year = YEARS[number // 3]
    senses = {
        "bank": topic == 12 and year >= 1920 and draw < 2 / 9,  # a tenth of the later uses
        "mill": topic == 13 and year < 1920 and draw < 0.5,  # a fifth of the earlier
        "lamp": topic in (14, 15, 16) and number in (70, 90),  # two documents' habit
        "wire": (topic == 17 and year < 1910) or (topic == 18 and year >= 1930),
    }
    return [word for word, present in senses.items() if present]


@pytest.fixture(scope="module")
def corpus():
    random, rows = np.random.default_rng(0), []
    for number, document in enumerate(language.documents(1, count=3 * len(YEARS), length=100)):
        for words in document:
            topic, draw = topic_of(words), random.random()
            added = [word for word, homes in HOMES.items() if topic in homes]
            if added == ["tank"] and number >= 60 and draw < 0.06:
                added.insert(0, "think")
            words[4:4] = added + planted(topic, number, draw)
            words += ["think"] * (random.random() < 0.05)
        rows.append((YEARS[number // 3], language.prose(document)))
    return pl.DataFrame(rows, ["year", "text"], orient="row")


@pytest.fixture(scope="module")
def result(corpus):
    return lexshift.compare(corpus, split=1920, **QUICK)


def row_of(result, word):
    return result.table.filter(word=word).row(0, named=True)


def share_in_topic(uses, topic):
    sentences = uses.select(pl.concat_str("left", "right")).to_series().str.to_lowercase()
    return np.mean([topic_of(text.strip(".").split()) == topic for text in sentences])


@pytest.mark.parametrize(
    ("word", "topic", "trend", "side", "other"),
    [("bank", 12, "gained", "new", "old"), ("mill", 13, "lost", "old", "new")],
)
def test_a_small_sense_is_found_with_its_share(result, word, topic, trend, side, other):
    row, uses = row_of(result, word), result.uses(word)
    true = share_in_topic(uses.filter((pl.col("year") >= 1920) == (side == "new")), topic)
    assert (row["verdict"], row["sense"]) == ("changed", trend) and row["sense_q_value"] < 0.01
    assert row[f"sense_share_{side}"] == pytest.approx(true, abs=0.02)
    assert row["sense_low"] < true < row["sense_high"] and row[f"sense_share_{other}"] < 0.01
    assert row["detectable_share"] < true
    assert word in lists(result.table)[trend]["word"]


def test_a_new_expression_in_a_few_uses_is_named(result):
    row = row_of(result, "tank")
    assert (row["sense"], row["sense_phrase"]) == ("gained", "think tank")
    later = [result.uses(each).filter(pl.col("year") >= 1920) for each in ("think tank", "tank")]
    assert row["sense_share_new"] == pytest.approx(len(later[0]) / len(later[1]))
    assert row["sense_share_new"] < 0.1 and row["verdict"] != "stable"


def test_no_other_word_has_changed(result):
    others = result.table.filter(~pl.col("word").is_in(["bank", "mill", "tank", "think", "wire"]))
    assert len(others) > 400 and "changed" not in others["verdict"]
    assert others["sense"].count() <= 2  # False discoveries are controlled, and not ruled out.
    assert row_of(result, "well")["verdict"] == "stable"


@pytest.mark.parametrize("word", ["bank", "mill", "tank"])
def test_the_table_the_explanation_and_its_summary_agree(result, word):
    row, found = row_of(result, word), result.explain(word)
    (sense,) = (sense for sense in found.senses if sense["q_value"] is not None)
    assert sense["trend"] == row["sense"] and f"{row['sense']} a sense" in found.summary
    for side in ("old", "new"):
        assert sense[f"share_{side}"] == pytest.approx(row[f"sense_share_{side}"], abs=0.001)
        assert sum(each[f"uses_{side}"] for each in found.senses) == row[f"count_{side}"]


def test_later_uses_unlike_the_earlier_raise_a_word_in_the_ranking(result):
    assert row_of(result, "bank")["novelty_z"] > 1 > row_of(result, "mill")["novelty_z"]
    assert row_of(result, "bank")["score"] > result.table["score"].quantile(0.95)


def test_shuffled_dates_give_no_sense(corpus):
    dealt = corpus.with_columns(pl.col("year").shuffle(1))
    table = lexshift.compare(dealt, split=1920, **QUICK).table
    assert table["sense_q_value"].count() > 300 and table["sense"].count() == 0


def test_a_timeline_dates_each_sense(corpus):
    result = lexshift.timeline(corpus, every=10, targets=["wire", "bank"], **QUICK)
    turns = {
        (word, sense["trend"]): sense["change_point"][:4]
        for word in ("wire", "bank")
        for sense in result.explain(word).senses
        if sense["q_value"] is not None
    }
    assert turns == {
        ("wire", "lost"): "1910",
        ("wire", "gained"): "1930",
        ("bank", "gained"): "1920",
    }


def test_the_tail_of_uneven_stakes_is_that_of_real_deals():
    random = np.random.default_rng(0)
    stakes, masses = random.exponential(size=60) ** 2, np.ones(60)
    deals = random.permuted(np.tile(np.arange(60.0) < 15, (20_000, 1)), axis=1).astype(float)
    p = norm.sf([evidence(stakes, deal, masses) for deal in deals])
    assert 0.005 < np.mean(p < 0.01) < 0.0125 and np.mean(p < 0.001) < 0.0015


def test_a_shares_interval_allows_for_witnesses():
    random, witnesses = np.random.default_rng(0), np.repeat(np.arange(30), 20)
    covered = []
    for _ in range(300):
        senses = random.random(600) < random.beta(1, 3, 30)[witnesses]
        found = sense_shares(senses, np.zeros(600, int), witnesses, (1, 2))
        covered.append(found.low[0, 1] < 0.25 < found.high[0, 1])
    assert 0.92 < np.mean(covered) < 0.99


def test_a_neighbour_that_changed_does_not_change_the_word():
    """A word spreads to other topics, where it stands before `lamp`."""
    usurper, rows, random = TOPICS[9][0], [], np.random.default_rng(0)
    for number, document in enumerate(language.documents(2, count=80, length=100)):
        for words in document:
            if topic_of(words) < 4:
                before = [usurper] * (number >= 40 and random.random() < 0.2)
                words[4:4] = [*before, "lamp"]
        rows.append((1900 + number, language.prose(document)))
    result = lexshift.compare(
        pl.DataFrame(rows, ["year", "text"], orient="row"), split=1940, **QUICK
    )
    assert row_of(result, usurper)["verdict"] == "changed"
    row = row_of(result, "lamp")
    assert row["sense_phrase"] == f"{usurper} lamp" and row["sense_own_z"] < OWN_EVIDENCE
    assert row["verdict"] == "unclear"


@pytest.mark.parametrize(
    ("neighbour", "growth", "part", "own"),
    [(100, 0, 0.01, False), (0, 0, 0.01, True), (0, 1, 0.01, False), (100, 1, 0.5, True)],
    ids=["it moved", "its id is a moved word's row", "it spread", "the sense is the cause"],
)
def test_a_sense_is_not_a_words_own_if_its_neighbour_changed(neighbour, growth, part, own):
    rows, everyone = np.arange(30), np.ones(30, bool)
    moved = (rows == 0).astype(float)
    table = pl.DataFrame(
        {"id": rows, "q_value": 1 - moved, "drift_z": 9 * moved, "distance": moved}
    )
    sense = {name: 1.0 for name, kind in SCHEMA.items() if kind == pl.Float64}
    sense |= {"id": 1, "trend": "gained", "main": False, "cut": 1, "uses": 500.0}
    sense |= {"evidence": 8.0, "own_evidence": 8.0, "neighbours": [2 * neighbour], "weights": [1.0]}
    sense |= {"neighbour_growth": [float(growth)], "neighbour_part": [part]}
    found = weigh_senses(
        sense_frame([sense]), table, rows / 10, everyone, everyone, Rules(0.05, 0.15), 9, rows + 100
    )
    assert found.words["sense_own_z"][1] == 8 * own
