"""The tests and intervals against SciPy, published values and real resampling."""

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from samefold.report.statistics import ranks
from samefold.report.statistics.bootstrap import influences, paired_bootstrap
from samefold.report.statistics.estimates import Estimate, average, corrected_t, holm


def test_corrected_t_is_students_with_the_variance_inflated():
    values = np.random.default_rng(0).normal(0.02, 0.03, 20)
    student = stats.ttest_1samp(values, 0)
    assert corrected_t(values, 0).p == pytest.approx(student.pvalue)
    assert corrected_t(values, 0).interval() == pytest.approx(student.confidence_interval())
    shrunk = student.statistic / np.sqrt(1 + 20 * 0.25)
    assert corrected_t(values, 0.25).p == pytest.approx(2 * stats.t.sf(abs(shrunk), 19))


def test_splits_that_agree_by_one_row_are_no_proof():
    assert corrected_t(np.full(5, 1 / 30), 0.25, row_worth=1 / 30).p > 0.05
    assert corrected_t(np.full(5, 0.5), 0.25, row_worth=1 / 30).p < 0.001
    assert corrected_t(np.zeros(5), 0.25).p == 1


def test_an_average_of_two_estimates_is_welchs_test():
    rng = np.random.default_rng(1)
    first, second = rng.normal(0.5, 1, 6), rng.normal(0.5, 3, 11)
    pooled = average([corrected_t(first, 0), corrected_t(second, 0)])
    assert pooled.p == pytest.approx(stats.ttest_ind(first, -second, equal_var=False).pvalue)


def test_holm_by_hand():
    adjusted, levels = holm([0.01, 0.04, 0.03, 0.005])
    assert adjusted == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert levels == pytest.approx([0.05 / 3, 0.025, 0.025, 0.0125])


@pytest.mark.parametrize("seed", range(10))
def test_an_adjusted_interval_leaves_out_zero_exactly_when_holm_rejects(seed):
    estimates = [Estimate(mean, 1, 9) for mean in np.random.default_rng(seed).uniform(2, 4.5, 6)]
    for estimate, p, level in zip(estimates, *holm([e.p for e in estimates]), strict=True):
        assert (estimate.interval(level)[0] > 0) == (p < 0.05)


@pytest.mark.parametrize("seed", range(5))
def test_rank_tests_match_scipy_with_ties(seed):
    table = np.random.default_rng(seed).integers(0, 6, (8, 4)).astype(float)
    assert ranks.midranks(table) == pytest.approx(stats.rankdata(table, axis=1))
    expected = stats.friedmanchisquare(*table.T)
    assert ranks.friedman(ranks.midranks(table)) == pytest.approx(tuple(expected))
    differences = table[:, 0] - table[:, 1]
    exact = stats.wilcoxon(differences[differences != 0], method=stats.PermutationMethod())
    assert ranks.wilcoxon(differences) == pytest.approx(exact.pvalue)


def test_wilcoxon_matches_scipy_on_many_datasets():
    differences = np.random.default_rng(0).normal(0.3, 1, 30)
    assert ranks.wilcoxon(differences) == pytest.approx(stats.wilcoxon(differences).pvalue)
    assert ranks.wilcoxon(np.zeros(4)) == 1


@pytest.mark.parametrize("n_comparisons", [1, 3, 5, 105])
def test_datasets_needed_is_the_least_that_can_succeed(n_comparisons):
    needed = ranks.datasets_needed(n_comparisons)
    best = [n_comparisons * ranks.wilcoxon(np.arange(1.0, n + 1)) for n in (needed - 1, needed)]
    assert best[0] >= 0.05 > best[1]


@pytest.mark.parametrize("n_methods", [2, 4, 15, 40])
def test_critical_difference_matches_scipy(n_methods):
    quantile = stats.studentized_range.ppf(0.95, n_methods, np.inf) / np.sqrt(2)
    expected = quantile * np.sqrt(n_methods * (n_methods + 1) / (6 * 14))
    assert ranks.critical_difference(n_methods, 14) == pytest.approx(expected, rel=1e-4)


ORACLES = {
    "accuracy": metrics.accuracy_score,
    "balanced_accuracy": metrics.balanced_accuracy_score,
    "macro_f1": lambda *labels, **weights: metrics.f1_score(*labels, average="macro", **weights),
}


@pytest.mark.parametrize("name", ORACLES)
def test_influences_are_the_slopes_of_scikit_learns_weighted_scores(name):
    rng = np.random.default_rng(0)
    truth = np.repeat([0, 1, 2], [20, 9, 6])
    predicted = np.where(rng.random(35) < 0.6, truth, rng.integers(0, 4, 35) % 3)
    rows = np.unique(3 * truth + predicted, return_index=True)[1]
    nudged = [ORACLES[name](truth, predicted, sample_weight=1 + 1e-6 * np.eye(35)[r]) for r in rows]
    slopes = (np.array(nudged) - ORACLES[name](truth, predicted)) / 1e-6
    assert influences(truth, predicted)[name][rows] == pytest.approx(slopes, abs=1e-6)


def test_one_test_row_per_class_still_varies():
    found = influences(np.arange(10), np.array([0, 1, 2, 3, 4, 5, 0, 0, 0, 0]))
    assert found["balanced_accuracy"] == pytest.approx(found["accuracy"])


def test_closed_form_matches_drawing_splits_and_rows():
    rng = np.random.default_rng(0)
    gains = rng.normal(0, 1, 300) + rng.normal(0, 0.2, (20, 1)) + rng.normal(0, 0.3, (20, 300))
    draws = [
        gains[rng.integers(0, 20, 20)][:, rng.integers(0, 300, 300)].mean() for _ in range(3000)
    ]
    influence = (gains.mean(axis=0) - gains.mean()) / 300
    found = paired_bootstrap(gains.mean(axis=1), influence, train_per_test=0, row_worth=0)
    assert found.error == pytest.approx(np.std(draws), rel=0.06)
