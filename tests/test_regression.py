"""Regression with clustered errors, against statsmodels and the textbook formulas."""

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from lexshift.stats.own_effects import own_estimate
from lexshift.stats.rate_ratios import RateRatios, Side
from lexshift.stats.regression import ClusteredFit, basis_of, coefficient_contrasts


def sample(seed, count, largest):
    random = np.random.default_rng(seed)
    clusters = np.repeat(np.arange(count), random.integers(1, largest + 1, count))
    design = np.column_stack(
        [np.ones(len(clusters)), random.normal(size=len(clusters)), clusters % 2]
    )
    outcome = design @ [1, 2, 0.5] + random.normal(size=count)[clusters]
    return design, outcome + random.normal(size=len(clusters)), clusters


def fitted(design, outcomes, clusters):
    """The fit, and the contrast for the last column."""
    none = np.zeros((len(design), 0))
    contrast = coefficient_contrasts(design[:, -1:], basis_of(design[:, :-1], none))
    return ClusteredFit(basis_of(design, none), outcomes, clusters), contrast


def last_coefficient(design, outcome, clusters):
    fit, contrast = fitted(design, outcome[:, None], clusters)
    return [each.item() for each in fit.estimates(contrast)]


@given(st.integers(0, 1000))
def test_single_uses_give_the_hc2_errors_of_statsmodels(seed):
    design, outcome, clusters = sample(seed, 30, 1)
    theirs = sm.OLS(outcome, design).fit(cov_type="HC2")
    value, error, _ = last_coefficient(design, outcome, clusters)
    assert (value, error) == pytest.approx((theirs.params[-1], theirs.bse[-1]))


def test_many_clusters_give_the_clustered_errors_of_statsmodels():
    design, outcome, clusters = sample(0, 400, 8)
    theirs = sm.OLS(outcome, design).fit(cov_type="cluster", cov_kwds={"groups": clusters})
    value, error, _ = last_coefficient(design, outcome, clusters)
    assert value == pytest.approx(theirs.params[-1])
    assert error == pytest.approx(theirs.bse[-1], rel=0.005)  # Theirs is CR1.


@given(st.integers(0, 1000), st.integers(6, 14))
def test_few_clusters_give_the_errors_and_freedom_of_bell_and_mccaffrey(seed, count):
    design, outcome, clusters = sample(seed, count, 6)
    weights = np.linalg.pinv(design)[-1]
    rest = np.eye(len(design)) - design @ np.linalg.pinv(design)
    columns = []
    for cluster in range(count):
        rows = clusters == cluster
        values, vectors = np.linalg.eigh(rest[np.ix_(rows, rows)])
        columns.append(rest[:, rows] @ (vectors / np.sqrt(values)) @ vectors.T @ weights[rows])
    columns = np.transpose(columns)
    roots = np.linalg.eigvalsh(columns.T @ columns)
    expected = np.linalg.norm(outcome @ columns), roots.sum() ** 2 / (roots @ roots)
    assert last_coefficient(design, outcome, clusters)[1:] == pytest.approx(expected)


@pytest.mark.parametrize(("count", "largest"), [(6, 1), (40, 4)])
def test_a_squared_distance_is_unbiased_and_its_test_honest(count, largest):
    random, values, rejected = np.random.default_rng(0), [], []
    design, _, clusters = sample(0, count, largest)
    scales = 0.9 ** np.arange(30)
    for _ in range(400):
        noise = random.normal(size=(count, 30))[clusters] + random.normal(size=(len(clusters), 30))
        for size in (0, 3):
            outcomes = noise * scales + size * design[:, -1:] * (np.arange(30) == 4)
            fit, contrast = fitted(design, outcomes, clusters)
            length = np.linalg.norm(contrast)
            found = fit.sum_of_squares(contrast / length).scaled(length**2)
            values += [found.value] * (size > 0)
            rejected += [found.p_value() < 0.05] * (size == 0)
    assert abs(np.mean(values) - 9) < 3 * stats.sem(values)
    assert np.mean(rejected) < 0.08


def test_an_own_effect_ignores_what_all_words_share():
    random = np.random.default_rng(0)
    p = []
    for _ in range(300):
        word, *like = 5 + random.normal(0, 1, 101) + random.normal(0, 0.5, 101)
        p.append(own_estimate(word, 0.5, 50, np.array(like), np.full(100, 0.5))[3])
    assert np.mean(np.array(p) < 0.05) < 0.07
    own, low, high, p = own_estimate(11, 0.5, 50, np.array(like), np.full(100, 0.5))
    assert low < own == pytest.approx(11 - np.mean(like)) and own < high and p < 0.001


def side(counts, sizes):
    clusters = np.arange(len(counts))
    return Side.of(0 * clusters, clusters, np.array(counts, float), np.array(sizes, float), 1)


def test_counts_that_are_spread_evenly_give_the_poisson_test():
    found = RateRatios(side([1] * 2000, [10] * 2000), side([1] * 2150, [9.2] * 2150))
    theirs = sm.stats.test_poisson_2indep(2150, 19780, 2000, 20000, method="score")
    assert found.p_values()[0] == pytest.approx(theirs.pvalue, rel=0.02)
    assert found.log_ratios()[0] == pytest.approx(np.log2(theirs.ratio), rel=0.01)


def test_a_burst_in_one_document_is_no_evidence():
    burst = RateRatios(side([0] * 30, [50] * 30), side([30] + [0] * 29, [50] * 30))
    spread = RateRatios(side([0] * 30, [50] * 30), side([1] * 30, [50] * 30))
    assert burst.p_values()[0] > 0.1 and burst.intervals()[0][0] < 0
    assert spread.p_values()[0] < 1e-6
