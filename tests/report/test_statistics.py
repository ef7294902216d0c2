"""The tests and intervals against SciPy and published values."""

import numpy as np
import pytest
from scipy import stats

from samefold.report.statistics import ranks
from samefold.report.statistics.estimates import Estimate, average, holm, students
from samefold.report.statistics.variance import errors_without_rows


def test_a_metric_without_rows_gets_students_test_with_the_variance_inflated():
    values = np.random.default_rng(0).normal(0.02, 0.03, 20)
    student = stats.ttest_1samp(values, 0)
    assert students(values).interval() == pytest.approx(student.confidence_interval())
    errors = errors_without_rows(np.outer([1, 0], values), "random", 0.25)
    found = Estimate(values.mean(), *(matrix[0, 1] for matrix in errors))
    shrunk = student.statistic / np.sqrt(1 + 20 * 0.25)
    assert found.p == pytest.approx(2 * stats.t.sf(abs(shrunk), 19))


def test_an_average_of_two_estimates_is_welchs_test():
    rng = np.random.default_rng(1)
    first, second = rng.normal(0.5, 1, 6), rng.normal(0.5, 3, 11)
    pooled = average([students(first), students(second)])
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
    across = ranks.AcrossDatasets(dict(zip("abcd", table.T, strict=True)))
    assert across.friedman() == pytest.approx(tuple(expected))


def test_wilcoxon_matches_scipy_on_many_datasets():
    differences = np.random.default_rng(0).normal(0.3, 1, 30)
    assert ranks.wilcoxon(differences) == pytest.approx(stats.wilcoxon(differences).pvalue)
    assert ranks.wilcoxon(np.zeros(4)) == 1


@pytest.mark.parametrize("n_comparisons", [1, 3, 5, 105])
def test_datasets_needed_is_the_least_that_can_succeed(n_comparisons):
    needed = ranks.datasets_needed(n_comparisons)
    best = [n_comparisons * ranks.wilcoxon(np.arange(1.0, n + 1)) for n in (needed - 1, needed)]
    assert best[0] >= 0.05 > best[1]


@pytest.mark.parametrize(("n_methods", "quantile"), [(2, 1.960), (4, 2.569), (10, 3.164)])
def test_critical_difference_matches_the_tabulated_quantiles(n_methods, quantile):
    across = ranks.AcrossDatasets({str(method): np.zeros(14) for method in range(n_methods)})
    expected = quantile * np.sqrt(n_methods * (n_methods + 1) / (6 * 14))
    assert across.critical_difference() == pytest.approx(expected, rel=1e-3)
    assert across.nemenyi(expected) == pytest.approx(0.05, abs=1e-3)
