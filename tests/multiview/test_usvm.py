import numpy as np
import pytest
from scipy import optimize, sparse
from sklearn.base import clone
from sklearn.datasets import make_classification, make_moons
from sklearn.metrics.pairwise import linear_kernel, rbf_kernel

from samefold import UniversumSVC
from samefold.methods.multiview import usvm

SETTINGS = {"C": 2, "universum_weight": 0.3, "epsilon": 0.15, "scale": "none", "tol": 1e-9}
X, Y = make_classification(45, 6, n_informative=4, n_classes=3, random_state=0)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_scores_match_the_box_constrained_dual(kernel):
    rows, y = X[Y < 2], Y[Y < 2]
    model = UniversumSVC(kernel=kernel, gamma=0.2, **SETTINGS).fit(rows, y)
    midpoints, n = rows[model.universum_].mean(axis=1), len(y)
    points = np.vstack([rows, midpoints, midpoints])
    signs = np.concatenate([2 * y - 1, np.ones(n), -np.ones(n)])
    gains, limits = np.repeat([1, -0.15], [n, 2 * n]), np.repeat([2, 0.6], [n, 2 * n])

    def similarity(A):
        return 1 + (rbf_kernel(A, points, 0.2) if kernel == "rbf" else linear_kernel(A, points))

    H = similarity(points) * np.outer(signs, signs)
    alpha = optimize.minimize(
        lambda a: (a @ H @ a / 2 - gains @ a, H @ a - gains),
        np.zeros(3 * n),
        jac=True,
        method="SLSQP",
        bounds=optimize.Bounds(0, limits),
        options={"ftol": 1e-14, "maxiter": 1000},
    ).x
    expected = similarity(X) @ (alpha * signs)
    np.testing.assert_allclose(model.decision_function(X), expected, atol=1e-4)
    if kernel == "linear":
        primal = (model.coef_[0] @ model.coef_[0] + model.intercept_[0] ** 2) / 2
        primal += 2 * np.maximum(0, 1 - signs[:n] * model.decision_function(rows)).sum()
        primal += 0.6 * np.maximum(0, np.abs(model.decision_function(midpoints)) - 0.15).sum()
        assert primal == pytest.approx(gains @ alpha - alpha @ H @ alpha / 2, rel=1e-6)


@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_array])
def test_liblinear_finds_the_same_model(kind, monkeypatch):
    model = UniversumSVC(max_iter=10**6, **SETTINGS | {"tol": 1e-7})
    rows = np.where(X > 0.5, X, 0)
    expected = model.fit(rows, Y).pair_margins(X)
    monkeypatch.setattr(usvm, "MAX_LINEAR_KERNEL_POINTS", 0)
    np.testing.assert_allclose(model.fit(kind(rows), Y).pair_margins(X), expected, atol=1e-4)


@pytest.mark.parametrize("last", [{"epsilon": 0.5}, {"generator": "cibu"}])
def test_a_grid_predicts_as_separate_fits_do(last):
    settings = [
        {"C": 0.01},
        {"C": 5},
        {"kernel": "rbf"},
        {"kernel": "rbf", "gamma_factor": 9},
        last,
    ]
    unseen, model = 2 * np.random.default_rng(0).normal(size=(200, 6)), UniversumSVC([2, 4])
    expected = [clone(model).set_params(**s).fit(X, Y).predict(unseen) for s in settings]
    assert len({tuple(predicted) for predicted in expected}) == len(settings)
    np.testing.assert_array_equal(model.predict_grid(X, Y, unseen, settings), expected)


def test_the_rbf_kernel_bends_the_boundary():
    rows, y = make_moons(400, noise=0.1, random_state=0)
    linear, rbf = (
        UniversumSVC(kernel=kernel, gamma_factor=4).fit(rows[:200], y[:200])
        for kernel in ("linear", "rbf")
    )
    assert rbf.score(rows[200:], y[200:]) > 0.97 > linear.score(rows[200:], y[200:])
