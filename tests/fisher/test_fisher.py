from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import norm
from sklearn.datasets import load_wine
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.utils.estimator_checks import check_estimator

from samefold import FisherDiscriminant
from samefold.evaluation.fitting import Rows
from samefold.methods.fisher import THRESHOLDS, least_error_offset
from samefold.studies.fisher.metrics import pairwise_accuracy

WINE_X, WINE_Y = load_wine(return_X_y=True)


def two_classes(n=(150, 50), width=4):
    rng = np.random.default_rng(0)
    X = np.vstack([rng.normal(1, 1, (n[0], width)), rng.normal(0, 2, (n[1], width))])
    return X, np.repeat([0, 1], n)


def error_at(t, m1, m2, v1, v2, p1):
    return p1 * norm.cdf(t, m1, v1**0.5) + (1 - p1) * norm.sf(t, m2, v2**0.5)


def test_estimator_checks():
    results = check_estimator(FisherDiscriminant(), on_skip=None)
    assert {result["status"] for result in results} <= {"passed", "skipped"}


@pytest.mark.parametrize("threshold", THRESHOLDS)
def test_against_the_direct_formulas(threshold):
    X, y = two_classes()
    first, second = X[y == 0], X[y == 1]
    scatter = 149 * np.cov(first.T) + 49 * np.cov(second.T)
    w = np.linalg.solve(scatter, first.mean(0) - second.mean(0))
    p, q = first @ w, second @ w
    cuts = np.linspace(q.mean() - q.std(), p.mean(), 100_001)
    errors = error_at(cuts, p.mean(), q.mean(), p.var(ddof=1), q.var(ddof=1), 0.75)
    midpoint = (p.mean() + q.mean()) / 2
    expected = {
        "midpoint": midpoint,
        "weighted": (X @ w).mean(),
        "prior": midpoint - np.log(3) / 198,
        "prior_plus": midpoint + np.log(3) / 198,
        "bayes": cuts[errors.argmin()],
    }
    model = FisherDiscriminant(threshold).fit(X, y)
    np.testing.assert_allclose(model.coef_[0], w, rtol=1e-6)
    assert model.thresholds_[0] == pytest.approx(expected[threshold], abs=1e-6)


def test_prior_is_ordinary_lda():
    X, y = two_classes(n=(1500, 500))
    ours = FisherDiscriminant("prior").fit(X, y).predict(X)
    assert np.mean(ours == LinearDiscriminantAnalysis().fit(X, y).predict(X)) > 0.998


@settings(max_examples=100)
@given(st.floats(0.01, 3), st.floats(0.1, 9), st.floats(0.1, 9), st.floats(0.02, 0.98))
def test_no_cut_has_less_error(half_gap, v1, v2, p1):
    cut = least_error_offset(*np.array([[half_gap], [v1], [v2], [np.log(p1 / (1 - p1))]]))
    cuts = np.array([-np.inf, *np.linspace(-30, 30, 2001), np.inf])
    least = error_at(cuts, half_gap, -half_gap, v1, v2, p1).min()
    assert error_at(cut[0], half_gap, -half_gap, v1, v2, p1) <= least + 1e-9


@pytest.mark.parametrize("threshold", THRESHOLDS)
def test_units_and_label_names_change_nothing(threshold):
    names, units = np.array(["z", "m", "a"]), 10.0 ** np.arange(-6, 7)
    plain = FisherDiscriminant(threshold).fit(WINE_X[::4], WINE_Y[::4]).predict(WINE_X)
    changed = FisherDiscriminant(threshold).fit(WINE_X[::4] * units, names[WINE_Y[::4]])
    assert changed.predict(WINE_X * units).tolist() == names[plain].tolist()


@pytest.mark.parametrize("threshold", ["midpoint", "weighted", "prior", "bayes"])
def test_a_column_equal_to_the_label(threshold):
    y = np.arange(20) % 2
    X = np.column_stack([y, np.random.default_rng(0).normal(size=20), np.full(20, 0.3)])
    assert FisherDiscriminant(threshold).fit(X, y).score(X, y) == 1
    tiny = np.array([[0], [1], [1]])
    assert FisherDiscriminant(threshold).fit(tiny, tiny[:, 0]).score(tiny, tiny[:, 0]) == 1


def test_fewer_rows_than_features():
    X, y = two_classes(n=(10, 10), width=100)
    model = FisherDiscriminant(ridge=0.01).fit(X, y)
    centred = X - np.array([X[y == label].mean(0) for label in y])
    scatter = centred.T @ centred + 0.01 * np.diag(20 * X.var(0))
    np.testing.assert_allclose(
        model.coef_[0], np.linalg.solve(scatter, X[:10].mean(0) - X[10:].mean(0))
    )
    assert model.rank_.tolist() == [18]
    assert FisherDiscriminant().fit(X, y).score(X, y) == 1


def test_one_row_per_class_is_not_applicable():
    with pytest.raises(ValueError, match="not applicable"):
        FisherDiscriminant().fit([[0], [1]], ["a", "b"])


def test_pairwise_accuracy_equals_refitting_each_pair():
    X = WINE_X[:, 2:4]
    train, test = (Rows(X[i::2], WINE_Y[i::2], list("abc"), None, None, 0, 0) for i in (0, 1))
    for model in (FisherDiscriminant(), LinearDiscriminantAnalysis()):
        expected = []
        for pair in combinations(range(3), 2):
            fitted, asked = np.isin(train.y, pair), np.isin(test.y, pair)
            model.fit(train.X[fitted], train.y[fitted])
            expected.append(model.score(test.X[asked], test.y[asked]))
        found = pairwise_accuracy(model.fit(train.X, train.y), train, test)
        assert found == pytest.approx(np.mean(expected))
