import numpy as np
import pytest
from scipy import sparse
from scipy.stats import spearmanr
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC

from samefold.methods.baselines import one_versus_one, smo, voting, working_sets
from samefold.methods.baselines.rbf_svm import GaussianSVM


def libsvm(X, y, C=10, gamma_factor=1, class_weight=None):
    gamma = gamma_factor / (X.shape[1] * X.var())
    return SVC(C=C, gamma=gamma, tol=1e-6, class_weight=class_weight).fit(X, y)


@pytest.mark.parametrize("C", [1e-3, 0.1, 10, 1e4])
@pytest.mark.parametrize("gamma_factor", [0.25, 4, 300])
def test_margins_are_libsvms(problem, C, gamma_factor):
    X, y, X_test = problem(n_classes=2)
    ours, theirs = GaussianSVM(C, gamma_factor).fit(X, y), libsvm(X, y, C, gamma_factor)
    expected = theirs.decision_function(X_test)
    assert ours.decision_function(X_test) == pytest.approx(expected, abs=0.01, rel=0.01)
    assert ours.gamma_ == pytest.approx(theirs.gamma)


def test_votes_and_support_vectors_are_libsvms(problem, monkeypatch):
    monkeypatch.setattr(voting, "BATCH_VALUES", 5000)
    X, y, X_test = problem(n_classes=6)
    ours, theirs = GaussianSVM().fit(X, y), libsvm(X, y)
    assert np.mean(ours.predict(X_test) != theirs.predict(X_test)) < 0.005
    assert len(set(ours.support_) ^ set(theirs.support_)) <= 1


@pytest.mark.parametrize(("factor", "offset"), [(1e-30, 0), (1e30, 0), (1, 1e7)])
def test_single_precision_bears_any_unit_and_origin(problem, factor, offset):
    X, y, X_test = problem(n_classes=2)
    moved = GaussianSVM().fit(X * factor + offset, y).decision_function(X_test * factor + offset)
    assert moved == pytest.approx(libsvm(X, y).decision_function(X_test), abs=0.01)


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("max_rows", [140, 1000])
def test_class_weights_are_libsvms(problem, monkeypatch, n_classes, max_rows):
    monkeypatch.setattr(one_versus_one, "MAX_KERNEL_ROWS", max_rows)
    monkeypatch.setattr(working_sets, "WORKING_ROWS", 64)
    X, y, X_test = problem(300, n_classes=n_classes)
    weights = ["balanced", None, {0: 20, 1: 0.3}]
    settings = [{"C": C, "class_weight": own} for C in (1, 0.2) for own in weights]
    predictions = GaussianSVM().predict_grid(X, y, X_test, settings)
    for setting, predicted in zip(settings, predictions, strict=True):
        assert np.mean(predicted != libsvm(X, y, **setting).predict(X_test)) < 0.005


def test_scores_of_many_classes_rank_rows_as_scikit_learns(problem):
    X, y, X_test = problem(n_classes=5)
    ours, theirs = (m.decision_function(X_test) for m in (GaussianSVM().fit(X, y), libsvm(X, y)))
    assert min(spearmanr(a, b).statistic for a, b in zip(ours.T, theirs.T, strict=True)) > 0.9995


@pytest.mark.parametrize("max_rows", [8000, 200])
def test_votes_of_many_classes_are_libsvms(clouds, monkeypatch, max_rows):
    monkeypatch.setattr(one_versus_one, "MAX_KERNEL_ROWS", max_rows)
    monkeypatch.setattr(one_versus_one, "BLOCK_ROWS", 60)
    X, y, X_test = clouds(voting.MOST_CLASSES_FOR_TABLES + 6)
    ours, theirs = GaussianSVM().fit(X, y), libsvm(X, y)
    assert np.mean(ours.predict(X_test) != theirs.predict(X_test)) < 0.005
    votes = np.floor(ours.decision_function(X_test))
    theirs.set_params(decision_function_shape="ovr")
    assert np.mean(votes != theirs.decision_function(X_test).round()) < 0.02


def test_the_ways_for_many_classes_give_the_same_scores(problem, monkeypatch):
    X, y, X_test = problem(300, n_classes=9)
    settings = [{"C": C, "class_weight": "balanced"} for C in (1, 10)]
    expected = GaussianSVM().predict_grid(X, y, X_test, settings, "scores")
    monkeypatch.setattr(voting, "MOST_CLASSES_FOR_TABLES", 2)
    monkeypatch.setattr(one_versus_one, "MAX_KERNEL_ROWS", 200)
    monkeypatch.setattr(one_versus_one, "BLOCK_ROWS", 90)
    found = GaussianSVM().predict_grid(X, y, X_test, settings, "scores")
    assert np.mean(abs(np.array(found) - expected) > 1e-4) < 0.002


def test_equal_rows_with_different_labels(problem):
    X, y, X_test = problem(n_classes=2)
    X, y = np.vstack([X, X[:50]]), np.concatenate([y, 1 - y[:50]])
    expected = libsvm(X, y).decision_function(X_test)
    assert GaussianSVM().fit(X, y).decision_function(X_test) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_a_kernel_too_large_to_hold_gives_the_same(problem, monkeypatch, n_classes, form):
    monkeypatch.setattr(one_versus_one, "MAX_KERNEL_ROWS", 140)
    monkeypatch.setattr(working_sets, "WORKING_ROWS", 64)
    X, y, X_test = problem(300, n_classes=n_classes)
    settings = [{"C": C, "gamma_factor": g} for C in (0.1, 10) for g in (1, 4)]
    predictions = GaussianSVM().predict_grid(form(X), y, form(X_test), settings)
    for setting, predicted in zip(settings, predictions, strict=True):
        assert np.mean(predicted != libsvm(X, y, **setting).predict(X_test)) < 0.005


@pytest.mark.parametrize("max_rows", [100, 1000])
def test_stopping_early_is_reported(problem, monkeypatch, max_rows):
    monkeypatch.setattr(one_versus_one, "MAX_KERNEL_ROWS", max_rows)
    monkeypatch.setattr(working_sets, "WORKING_ROWS", 64)
    monkeypatch.setattr(working_sets, "MAX_ROUNDS", 3)
    monkeypatch.setattr(smo, "MAX_STEPS", 30)
    with pytest.warns(ConvergenceWarning):
        GaussianSVM().fit(*problem(n_classes=2)[:2])
