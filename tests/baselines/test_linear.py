import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from samefold.methods.baselines import dual_descent, linear, newton
from samefold.methods.baselines.linear import LinearSVM, Logistic

ORACLES = {
    Logistic: lambda C: LogisticRegression(C=C, solver="newton-cholesky", tol=1e-10),
    LinearSVM: lambda C: LinearSVC(C=C, dual=False, tol=1e-10, max_iter=100_000),
}
each_model = pytest.mark.parametrize("make", ORACLES)


def assert_same_scores(model, X, y, X_test, form=np.asarray):
    oracle = ORACLES[type(model)](model.C).set_params(class_weight=model.class_weight)
    expected = oracle.fit(X, y).decision_function(X_test)
    found = model.fit(form(X), y).decision_function(form(X_test))
    assert np.linalg.norm(found - expected) < 0.01 * np.linalg.norm(expected)


@each_model
@pytest.mark.parametrize("shape", [(150, 8, 2), (150, 8, 4), (40, 90, 2), (40, 90, 3)])
@pytest.mark.parametrize("C", [0.001, 1, 100])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_scores_are_scikit_learns(problem, make, shape, C, form):
    assert_same_scores(make(C), *problem(*shape, zeros=0.3), form)


@each_model
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_data_too_large_for_principal_axes(problem, monkeypatch, make, form):
    monkeypatch.setattr(linear, "MAX_AXES", 0)
    monkeypatch.setattr(newton, "CG_COST", 0)
    assert_same_scores(make(1), *problem(), form)


@each_model
@pytest.mark.parametrize("shape", [(150, 8, 2), (150, 8, 4), (40, 90, 3)])
@pytest.mark.parametrize("class_weight", ["balanced", {0: 20, 1: 0.1}])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_class_weights_are_scikit_learns(problem, make, shape, class_weight, form):
    assert_same_scores(make(0.05, class_weight), *problem(*shape, zeros=0.3), form)


@each_model
@pytest.mark.parametrize("C", [0.01, 30])
@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_more_classes_than_a_block(clouds, make, C, class_weight):
    assert_same_scores(make(C, class_weight), *clouds(newton.BLOCK_PROBLEMS + 6))


@each_model
@pytest.mark.parametrize("load", [load_wine, load_breast_cancer])
def test_unscaled_columns(make, load):
    X, y = load(return_X_y=True)
    assert_same_scores(make(1), X, y, X)


@each_model
@pytest.mark.filterwarnings("error")
def test_a_weak_penalty_on_large_separable_values(problem, make):
    X, y, X_test = problem(100, 150, n_classes=6)
    X, X_test = X * np.logspace(0, 4, 150), X_test * np.logspace(0, 4, 150)
    path = make().predict_grid(X, y, X_test, [{"C": C} for C in np.logspace(-6, 3, 10)])
    assert np.mean(make(1000).fit(X, y).predict(X_test) != path[-1]) <= 0.01


def test_coordinate_descent_solves_documents_and_gives_up_on_correlated_rows():
    X = sparse.random_array((60, 500), density=0.03, format="csr", rng=0)
    y = np.arange(60) % 2
    signs, Cs = 2.0 * y[None] - 1, [0.01, 1, 100]
    for C, W in zip(Cs, dual_descent.descend(X, signs, abs(signs), Cs), strict=True):
        expected = LinearSVC(C=C, fit_intercept=False, tol=1e-8, random_state=0).fit(X, y).coef_
        assert np.abs(W - expected).max() < 0.01 * np.abs(expected).max()
    correlated = sparse.csr_array(X.toarray() + 5)
    assert not list(dual_descent.descend(correlated, signs, abs(signs), [1]))


@pytest.mark.parametrize("n_classes", [2, 3])
def test_probabilities_are_scikit_learns(problem, n_classes):
    X, y, X_test = problem(n_classes=n_classes)
    expected = ORACLES[Logistic](10).fit(X, y).predict_proba(X_test)
    assert Logistic().fit(X, y).predict_proba(X_test) == pytest.approx(expected, abs=0.003)


@each_model
def test_stopping_early_is_reported(problem, monkeypatch, make):
    monkeypatch.setattr(newton, "MAX_NEWTON_STEPS", 1)
    with pytest.warns(ConvergenceWarning):
        make().fit(*problem()[:2])
