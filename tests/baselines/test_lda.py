import numpy as np
import pytest
from scipy import sparse
from sklearn.covariance import ledoit_wolf_shrinkage
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from samefold.methods.baselines.lda import ShrinkageLDA

each_form = pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])


@each_form
@pytest.mark.parametrize("shape", [(60, 20), (30, 90)])
def test_equals_the_formula_with_a_whole_covariance(problem, shape, form):
    X, y, _ = problem(*shape)
    (n, width), freedom = shape, len(y) - 3
    means = np.array([X[y == label].mean(axis=0) for label in range(3)])
    spread = np.sqrt((X - means[y]).var(axis=0) + X.var(axis=0) / freedom)
    residuals = (X - means[y]) / spread
    shrinkage = min(ledoit_wolf_shrinkage(residuals, assume_centered=True) * n / freedom, 1)
    covariance = residuals.T @ residuals / freedom
    target = np.trace(covariance) / width * np.eye(width)
    shrunk = ((1 - shrinkage) * covariance + shrinkage * target) * np.outer(spread, spread)

    model = ShrinkageLDA().fit(form(X), y)
    assert model.shrinkage_ == pytest.approx(shrinkage)
    assert model.coef_ == pytest.approx(np.linalg.solve(shrunk, (means - X.mean(axis=0)).T).T)


@pytest.mark.parametrize("n_classes", [2, 4])
def test_tall_data_gets_ordinary_lda(problem, n_classes):
    X, y, X_test = problem(1000, 7, n_classes)
    X, X_test = X[:, :5], X_test[:, :5]
    expected = LinearDiscriminantAnalysis().fit(X, y).predict_proba(X_test)
    assert ShrinkageLDA().fit(X, y).predict_proba(X_test) == pytest.approx(expected, abs=0.005)


def test_units_and_constant_columns_change_nothing(problem):
    X, y, X_test = problem()

    def changed(X):
        return np.column_stack([X * np.logspace(-9, 9, 8), np.full(len(X), 0.1)])

    expected = ShrinkageLDA().fit(X, y).predict_proba(X_test)
    assert ShrinkageLDA().fit(changed(X), y).predict_proba(changed(X_test)) == pytest.approx(
        expected
    )


@each_form
@pytest.mark.parametrize("n_noise", [0, 1, 100])
def test_a_column_that_equals_the_label_is_used(n_noise, form):
    y = np.arange(220) % 2
    X = np.column_stack([y, np.random.default_rng(0).normal(size=(220, n_noise))])
    assert ShrinkageLDA().fit(form(X[:20]), y[:20]).score(form(X), y) == 1


def test_three_points_without_spread():
    assert ShrinkageLDA().fit([[0], [1], [1]], [0, 1, 1]).predict([[0], [1]]).tolist() == [0, 1]


@pytest.mark.parametrize("n", [3, 4, 20])
def test_fewer_rows_than_columns(n):
    X, y = np.random.default_rng(0).normal(size=(n, 100)), np.arange(n) % 2
    model = ShrinkageLDA().fit(X, y)
    assert np.isfinite(model.predict_proba(X)).all()
    assert model.score(X, y) == 1
    assert model.rank_ == n - 2


def test_one_row_per_class_is_not_applicable():
    with pytest.raises(ValueError, match="not applicable"):
        ShrinkageLDA().fit([[0], [1]], ["a", "b"])
