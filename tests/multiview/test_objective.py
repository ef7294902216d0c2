"""UMGLSRM against its objective, written out with loops and explicit matrices."""

from itertools import product

import numpy as np
import pytest
from scipy import linalg, optimize, sparse
from sklearn.svm import LinearSVC

from samefold import UMGLSRM, UniversumSVC
from samefold.methods.multiview import objective
from samefold.methods.multiview.rademacher import rademacher_complexity

WIDTHS = [3, 2]
SETTINGS = {"c": 0.7, "mu": 1.3, "gamma": 0.4, "coupling": 2.0, "scale": "none", "tol": 1e-9}
SETTINGS["correct_imbalance"] = False  # it moves the biases away from the optimum


def blobs(sizes=(9, 6), width=5, seed=0):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.repeat(range(len(sizes)), sizes))
    return rng.normal(size=(len(y), width)) + rng.normal(size=(len(sizes), width))[y] + 2, y


class Explicit:
    """J = t'Qt + |max(0, 1 - At)|² for one pair, with M for its margins and B for centred ones."""

    def __init__(self, model, X, y, pair=0):
        first, second = model.pairs_[pair]
        inside = np.isin(y, [first, second])
        midpoints = [X[ends].mean(axis=0) for ends in model.universum_ if inside[ends].all()]
        X, signs = X[inside], np.where(y[inside] == first, 1, -1)
        n, views, models = len(X), range(len(WIDTHS)), range(model.n_regions_ + 1)
        columns = np.split(np.arange(X.shape[1]), np.cumsum(WIDTHS)[:-1])
        self.size = len(models) * (X.shape[1] + len(views))
        places = np.arange(self.size).reshape(len(models), -1)
        place = [np.split(row, np.cumsum(np.add(WIDTHS, 1))[:-1]) for row in places]
        mean = X.mean(axis=0)

        def f(x, view, k):
            row = np.zeros(self.size)
            row[place[k][view]] = [*(x - mean)[columns[view]], 1]
            return row

        def answering(x):
            nearest = sorted(models[1:], key=lambda k: np.linalg.norm(x - model.centres_[k - 1]))
            return [0, *nearest[:1]]

        squares, hinges, unit = [], [], np.eye(self.size)
        for view, k in product(views, models):
            own = [i for i in range(n) if k in answering(X[i])]
            hinges += [signs[i] * f(X[i], view, k) for i in own]
            ridge = model.c * len(own) / n * np.array([1] * WIDTHS[view] + [1e-4])
            squares += zip(ridge, unit[place[k][view]], strict=True)
            for u in midpoints:
                squares.append((model.mu * n / len(midpoints) * (k in answering(u)), f(u, view, k)))
            squares += [(model.coupling, d) for d in unit[place[k][view]] - unit[place[0][view]]]
        for view, x in product(views, X):
            squares.append((model.gamma, f(x, view, 0) - np.mean([f(x, v, 0) for v in views], 0)))
        self.Q, self.A = sum(w * np.outer(row, row) for w, row in squares), np.array(hinges)
        self.M, self.B = np.zeros((2, n, self.size))
        for view, k in product(views, models):
            if own := [i for i in range(n) if k in answering(X[i])]:
                scores = np.array([f(X[i], view, k) for i in own])
                scores /= len(views) * len(answering(X[0]))
                self.M[own] += scores
                self.B[own] += scores - scores.mean(axis=0)

        self.rows, self.fitted = X, np.empty(self.size)
        for view, k in product(views, models):
            w = model.coef_[pair, k, columns[view]]
            bias = model.intercept_[pair, k, view] + w @ mean[columns[view]]
            self.fitted[place[k][view]] = [*w, bias]

    def value_and_gradient(self, t):
        shortfall = np.maximum(0, 1 - self.A @ t)
        return t @ self.Q @ t + shortfall @ shortfall, 2 * (self.Q @ t - self.A.T @ shortfall)


@pytest.mark.parametrize(("n_regions", "coupling"), [(0, 2), (2, 2), (6, 2), (2, 0)])
def test_every_pair_matches_bfgs_on_the_written_objective(n_regions, coupling):
    X, y = blobs((9, 6, 4))
    model = UMGLSRM(WIDTHS, n_regions=n_regions, **SETTINGS | {"coupling": coupling}).fit(X, y)
    for pair in range(3):
        J = Explicit(model, X, y, pair)
        best = optimize.minimize(J.value_and_gradient, np.zeros(J.size), jac=True, tol=1e-10).x
        np.testing.assert_allclose(J.fitted, best, atol=1e-5)
        np.testing.assert_allclose(model.pair_margins(J.rows)[:, pair], J.M @ best, atol=1e-5)
        assert model.penalties_[pair] == pytest.approx(best @ J.Q @ best, rel=1e-5)


def test_without_coupling_the_global_models_are_those_of_mvu_even_beside_empty_regions():
    X, y = blobs((9, 6, 4))
    X += 20 * y[:, None]
    printed = UMGLSRM(WIDTHS, n_regions=3, **SETTINGS | {"coupling": 0}).fit(X, y)
    mvu = UMGLSRM(WIDTHS, n_regions=0, **SETTINGS).fit(X, y)
    np.testing.assert_allclose(printed.coef_[:, 0], mvu.coef_[:, 0], atol=1e-6)
    assert not printed.coef_[0, 1:].any(axis=1).all()
    assert printed.score(X, y) == 1


def test_ho_kashyap_reaches_the_same_optimum():
    X, y = blobs()
    J = Explicit(UMGLSRM(WIDTHS, n_regions=2, **SETTINGS).fit(X, y), X, y)
    factor, slack = linalg.cho_factor(J.Q + J.A.T @ J.A), 0
    for _ in range(300):
        t = linalg.cho_solve(factor, J.A.T @ (np.ones(len(J.A)) + slack))
        slack = np.maximum(0, J.A @ t - 1)
    np.testing.assert_allclose(J.fitted, t, atol=1e-7)


def test_the_default_tolerance_is_near_the_optimum():
    X, y = blobs((40, 30))
    exact, usual = (
        Explicit(UMGLSRM(WIDTHS, n_regions=3, **SETTINGS | {"tol": tol}).fit(X, y), X, y)
        for tol in (1e-9, UMGLSRM().tol)
    )
    least = exact.value_and_gradient(exact.fitted)[0]
    assert exact.value_and_gradient(usual.fitted)[0] == pytest.approx(least, rel=1e-3)


def test_one_view_without_extras_is_a_squared_hinge_svm():
    X, y = blobs((30, 20))
    X -= X.mean(axis=0)
    ours = UMGLSRM(n_regions=0, **SETTINGS | {"mu": 0}).fit(X, y)
    svm = LinearSVC(C=1 / (2 * SETTINGS["c"]), intercept_scaling=100, tol=1e-12, dual=False)
    expected = svm.fit(X, y).decision_function(X)
    np.testing.assert_allclose(ours.decision_function(X), expected, atol=1e-6)


@pytest.mark.parametrize("widths", [[40, 3], [30, 13]])
def test_primal_dual_dense_and_sparse_agree(widths):
    X, y = blobs((9, 6, 5), 43)
    X[X < 2.5] = 0
    unseen = blobs((4, 4), 43, seed=1)[0]
    margins = [
        UMGLSRM(widths, n_regions=2, form=form, **SETTINGS)
        .fit(kind(X), y)
        .pair_margins(kind(unseen))
        for form, kind in product(["primal", "dual"], [np.asarray, sparse.csr_array])
    ]
    for other in margins[1:]:
        np.testing.assert_allclose(other, margins[0], atol=1e-6)


def test_batching_the_pairs_changes_nothing(monkeypatch):
    X, y = blobs((9, 6, 5, 7))
    model = UMGLSRM(WIDTHS, n_regions=2, **SETTINGS)
    together = model.fit(X, y).coef_
    monkeypatch.setattr(objective, "BATCH_VALUES", 450)
    np.testing.assert_allclose(model.fit(X, y).coef_, together, atol=1e-7)


@pytest.mark.parametrize(
    ("n_regions", "changes"), [(0, {"mu": 0}), (0, {}), (2, {}), (2, {"coupling": 0})]
)
def test_rademacher_complexity_matches_every_choice_of_signs(n_regions, changes):
    X, y = blobs((5, 5))
    model = UMGLSRM(WIDTHS, n_regions=n_regions, **SETTINGS | changes).fit(X, y)
    J = Explicit(model, X, y)
    G = J.B @ np.linalg.solve(J.Q, J.B.T)
    signs = np.array(list(product([-1, 1], repeat=10)))
    suprema = 2 / 10 * np.sqrt(np.abs(((signs @ G) * signs).sum(axis=1)))

    unit, fitted = rademacher_complexity(model, X, y, draws=400)
    assert unit[0] == pytest.approx(suprema.mean(), abs=3 * suprema.std() / np.sqrt(400))
    assert unit[0] <= 2 / 10 * np.sqrt(G.trace())
    assert fitted[0] == pytest.approx(unit[0] * np.sqrt(J.fitted @ J.Q @ J.fitted))


@pytest.mark.parametrize("universum_weight", [0, 0.5])
def test_the_usvms_complexity_matches_a_constrained_optimiser(universum_weight):
    X, y = blobs((5, 5))
    model = UniversumSVC(C=2, universum_weight=universum_weight, scale="none", tol=1e-7).fit(X, y)
    midpoints = np.column_stack([X[model.universum_].mean(axis=1), np.ones(10)])
    signs = np.random.default_rng(3).choice([-1.0, 1.0], 10)

    def penalty(w, slack):
        return w @ w + 2 * model.C * universum_weight * slack.sum()

    def complexity(budget):
        def room(t):
            w, slack = t[:6], t[6:]
            tube, scores = slack + model.epsilon, midpoints @ w
            return np.hstack([budget - penalty(w, slack), slack, tube - scores, tube + scores])

        gain = signs @ (X - X.mean(axis=0))
        limits = {"type": "ineq", "fun": room}
        best = optimize.minimize(lambda t: -gain @ t[:5], np.zeros(16), constraints=limits)
        return -2 * best.fun / 10

    w = np.append(model.coef_[0], model.intercept_)
    own = penalty(w, np.maximum(np.abs(midpoints @ w) - model.epsilon, 0))
    found = rademacher_complexity(model, X, y, draws=1, random_state=3)
    np.testing.assert_allclose(np.ravel(found), [complexity(1), complexity(own)], rtol=3e-3)
