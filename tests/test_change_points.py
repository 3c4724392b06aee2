"""A distance at the best of many cuts, on bundles whose true distance is known."""

import numpy as np
import polars as pl
import pytest

import lexshift
from lexshift.methods.presence import arrivals
from lexshift.stats.change_points import after_selection, change_points
from lexshift.stats.two_sample import two_sample

WORDS, AXES = 200, 40


def measured(angles, spread):
    """In period p, each word's mean use is at `angles[p]`. Gives the truth at the chosen cuts."""
    random = np.random.default_rng(len(angles))
    bundles = 60 // len(angles)
    means = np.zeros((len(angles), AXES))
    means[:, 0], means[:, 1] = np.cos(angles), np.sin(angles)
    sums = means[:, None] + random.normal(0, spread, (WORDS, len(angles), bundles, AXES))
    points = change_points(sums, np.ones(sums.shape[:3]), np.full(sums.shape[:2], 10), 10)
    later = np.arange(len(angles)) >= points.cut[:, None]
    sides = np.stack([~later, later], axis=1)
    weights = np.repeat(sides, bundles, axis=2).astype(float)
    plain = two_sample(sums.reshape(WORDS, 1, -1, AXES) * weights[..., None], weights)
    old, new = (sides @ means / sides.sum(axis=2, keepdims=True)).swapaxes(0, 1)
    truth = ((old - new) ** 2).sum(axis=1) / (old**2 + new**2).sum(axis=1)
    return truth, plain, after_selection(plain, points)


@pytest.mark.parametrize("periods", [4, 20])
@pytest.mark.parametrize("turn", ["none", "faint", "clear", "gradual"])
def test_distances_are_unbiased_and_intervals_cover(periods, turn):
    time = np.linspace(0, 1, periods)
    angles = {"none": 0 * time, "faint": 0.4 * (time > 0.5), "clear": time > 0.5, "gradual": time}
    truth, plain, corrected = measured(angles[turn] * 1.0, 0.12 if turn == "clear" else 0.35)
    _, distance, low, high, noise = corrected.T
    assert np.mean((low <= truth) & (truth <= high)) >= 0.94
    if turn == "clear":
        assert distance.mean() == pytest.approx(truth.mean(), rel=0.1)
    else:
        assert abs(np.mean((distance - truth) / noise)) < 0.4
    if turn == "none":
        assert np.mean(plain[:, 1] / noise) > 0.6


class Decade:
    words, group_count = 4_000_000, 1500

    def __init__(self, *uses):
        self.counts = np.array(uses)
        self.spread = np.minimum(self.counts, 900)


def test_a_slow_tail_is_a_departure_and_three_missed_years_are_none():
    tail, missed = (1423, 1157, 33, 6, 1, 0, 0), (190, 170, 120, 80, 40, 22, 0)
    slower, uneven = (1600, 700, 120, 30, 9, 3, 0), (9000, 3000, 900, 300, 150, 100, 3)
    texts = [Decade(*uses) for uses in zip(tail, missed, slower, uneven, strict=True)]
    texts[-1].words = 1_200_000
    assert arrivals(texts[::-1], np.arange(4), 5).tolist() == [4, 0, 3, 0]


def test_period_names_and_ratios_claim_no_more_than_the_corpus_has():
    texts = ["Old words stand here."] * 3 + ["New words stand here."] * 30
    corpus = pl.DataFrame({"text": texts, "year": [1946, 1951, 1955] + [2020] * 30})
    assert lexshift.index(corpus, every=10, quiet=True, min_count=1).periods == [
        "1946-1949",
        "1950-1959",
        "2020",
    ]
    run = lexshift.compare(corpus, split=2000, targets=["new", "old", "words"], method="random")
    ratios = dict(run.table.select("word", "frequency_ratio").rows())
    assert ratios == {"new": None, "old": 0, "words": 1}
