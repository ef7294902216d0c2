import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn.datasets import make_blobs, make_circles, make_classification
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from samefold import HybridLinearSVC, LinearSVMTree
from samefold.methods.folds import inner_folds
from samefold.methods.piecewise import training
from samefold.methods.piecewise.selection import choose_setting, descend


def by_formula(coef, intercept, signs, X):
    return (np.einsum("ogjd,nd->nogj", coef, X) + intercept).max(axis=3) @ signs


@parametrize_with_checks(
    [HybridLinearSVC(n_steps=40), HybridLinearSVC(n_steps=40, signs="same"), LinearSVMTree()]
)
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("shape", [(1, 1, 1, 4), (1, 4, 3, 4), (3, 2, 2, 4)])
def test_gradient_matches_finite_differences(shape):
    rng = np.random.default_rng(0)
    planes, rows = rng.normal(size=shape), rng.normal(size=(25, 4))
    targets, weights = (
        rng.choice([-1.0, 1.0], (25, shape[0])),
        training.group_weights(shape[1], (1, -1)),
    )

    def loss(flat):
        outputs = by_formula(flat.reshape(shape), 0, weights, rows)
        return np.sum(np.maximum(0, 1 - targets * outputs) ** 2) / len(rows)

    found = training.loss_gradient(planes, weights, rows, targets)
    np.testing.assert_allclose(found.ravel(), approx_fprime(planes.ravel(), loss), atol=1e-5)


@pytest.mark.parametrize(
    ("penalty", "alpha", "n_classes", "width"),
    [("l2", 1e-2, 2, 8), ("l1", 3e-2, 2, 8), ("l2", 1e-2, 3, 8), ("l2", 1e-2, 2, 200)],
)
def test_one_plane_is_a_linear_svm(penalty, alpha, n_classes, width):
    X, y = make_classification(
        120, width, n_informative=4, n_redundant=0, n_classes=n_classes, random_state=0
    )
    X = (X - X.mean(axis=0)) / X.std(axis=0) / np.sqrt(width)
    ours = HybridLinearSVC(1, 1, alpha, penalty, n_steps=3000, random_state=0).fit(X, y)
    C = 1 / (alpha * len(y) * (2 if penalty == "l2" else 1))
    peer = LinearSVC(penalty, C=C, dual=False, intercept_scaling=100, tol=1e-8, max_iter=10**5)
    peer.fit(X, y)
    np.testing.assert_allclose(ours.coef_[:, 0, 0], peer.coef_, atol=5e-3)
    np.testing.assert_allclose(ours.intercept_[:, 0, 0], peer.intercept_, atol=5e-3)
    np.testing.assert_array_equal(ours.coef_[:, 0, 0] == 0, peer.coef_ == 0)


@pytest.mark.parametrize(("n_planes", "n_classes"), [(1, 2), (2, 2), (4, 3)])
def test_prediction_follows_the_formula_in_the_users_units(n_planes, n_classes):
    X, y = make_blobs(5000, 3, centers=n_classes, random_state=0)
    X = X * [1e-4, 1, 1e4] + [0, 1e7, 0]
    model = HybridLinearSVC(63, n_planes, 1e-4, n_steps=50, random_state=0).fit(X, y)
    expected = by_formula(model.coef_, model.intercept_, model.signs_, X).squeeze()
    np.testing.assert_allclose(model.decision_function(X), expected, atol=1e-4)


@pytest.mark.parametrize(
    "model", [HybridLinearSVC(), HybridLinearSVC(penalty="l1"), LinearSVMTree()], ids=repr
)
def test_defaults_separate_unscaled_rings(model):
    X, y = make_circles(1500, noise=0.08, factor=0.5, random_state=0)
    X = np.column_stack([X * [1e200, 1e-9], np.full(len(X), 0.1)])
    assert model.set_params(random_state=0).fit(X[:1000], y[:1000]).score(X[1000:], y[1000:]) > 0.95


@pytest.mark.parametrize("model", [HybridLinearSVC(), LinearSVMTree()], ids=repr)
def test_one_row_per_class_is_enough(model):
    X, y = 5 * np.eye(3), ["a", "b", "c"]
    assert model.set_params(random_state=0).fit(X, y).predict(X).tolist() == y


@pytest.mark.parametrize("inner_class", [0, 1])
def test_the_papers_sum_is_convex_around_the_inner_class_whatever_its_name(inner_class):
    X, is_inner = make_circles(600, noise=0.08, factor=0.5, random_state=0)
    y = np.where(is_inner, inner_class, 1 - inner_class)
    model = HybridLinearSVC(signs="same", random_state=0).fit(X[:400], y[:400])
    assert model.score(X[400:], y[400:]) > 0.95
    scores = model.decision_function(X)
    expected = by_formula(model.coef_, model.intercept_, model.signs_, X).squeeze()
    np.testing.assert_allclose(scores, expected, atol=1e-3)
    sag = (scores + scores[::-1]) / 2 - model.decision_function((X + X[::-1]) / 2)
    assert (sag * (-1 if inner_class else 1) > -1e-3).all()


def test_the_search_keeps_groups_apart_and_finds_the_best_setting():
    codes, groups = np.arange(80) % 2, np.arange(80) // 4

    def trial(fold, setting):
        assert not set(groups[fold[0]]) & set(groups[fold[1]])
        lead = 0.3 * np.sum([setting.alpha == 1e-3, setting.n_groups == 16, setting.signs == (-1,)])
        return lead * (2 * codes[fold[1], None] - 1)

    folds = inner_folds(codes, 4, 0, groups)
    assert choose_setting(trial, codes, folds, None, None, "same") == (1e-3, 16, (-1,))
    assert choose_setting(trial, codes, folds, 0.5, None, "alternating") == (0.5, 16, (1, -1))
    assert descend([1, 2, 3, 4, 5], 2, lambda value: abs(value - 4)) == 4


@pytest.mark.parametrize(
    "bad",
    [
        {"alpha": -1},
        {"alpha": np.nan},
        {"n_groups": 0},
        {"n_planes": 0},
        {"penalty": "l3"},
        {"signs": "mixed"},
    ],
)
def test_bad_parameters_are_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        HybridLinearSVC(**bad).fit([[0], [1]], [0, 1])


def test_pruning_removes_splits_that_fit_noise():
    X, y = make_classification(600, 4, flip_y=0.3, n_clusters_per_class=1, random_state=0)
    grown, pruned = (LinearSVMTree(prune=p, random_state=0).fit(X, y) for p in (False, True))
    assert len(pruned.labels_) < len(grown.labels_) / 3


def test_a_tree_of_depth_one_is_a_balanced_linear_svm():
    X, y = make_classification(200, 5, weights=[0.7], random_state=0)
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    tree = LinearSVMTree(max_depth=1, prune=False).fit(X, y)
    np.testing.assert_array_equal(
        tree.predict(X), LinearSVC(class_weight="balanced").fit(X, y).predict(X)
    )
