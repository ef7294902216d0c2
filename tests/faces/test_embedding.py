from itertools import combinations

import numpy as np
import pytest
from scipy.linalg import subspace_angles
from sklearn.base import clone
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.manifold._locally_linear import barycenter_kneighbors_graph
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer
from sklearn.utils.estimator_checks import check_estimator

from samefold import GraphEmbedding
from samefold.errors import InputError
from samefold.methods.faces import graphs
from samefold.methods.faces.embedding import METHODS


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)
    y = np.repeat([0, 1, 2, 3], [3, 8, 10, 14])
    X = rng.normal(size=(len(y), 6)) + rng.normal(size=(4, 6))[y]
    return X - X.mean(axis=0), y


def pair_sum(X, weight):
    pairs = combinations(range(len(X)), 2)
    return sum(weight(i, j) * np.outer(X[i] - X[j], X[i] - X[j]) for i, j in pairs)


def heat(X):
    lengths = ((X[:, None] - X) ** 2).sum(axis=2)
    return np.exp(-lengths / lengths.mean())


def expected_scatters(method, X, y):
    h, same = heat(X), y[:, None] == y

    def linked(k, allowed):
        near = [[j for j in np.argsort(-h[i])[1:] if allowed[i, j]][:k] for i in range(len(X))]
        return np.array(
            [[j in near[i] or i in near[j] for j in range(len(X))] for i in range(len(X))]
        )

    def over(weights, rows=X):
        return pair_sum(rows, lambda i, j: weights[i, j])

    def over_means(weights):
        means = np.array([np.average(X[y == c], 0, weights[y == c]) for c in np.unique(y)])
        return over(heat(means), means)

    local = linked(5, same | ~same)
    within = over(same / np.bincount(y)[y])
    residuals = X - barycenter_kneighbors_graph(X, 5, reg=1e-3) @ X
    odp = local * np.where(same, h, h * (1 - h))
    return {
        "lda": (X.T @ X - within, within),
        "npe": (X.T @ X, residuals.T @ residuals),
        "lpp": (X.T @ np.diag((h * local).sum(axis=1)) @ X, over(h * local)),
        "slpp": (X.T @ np.diag((h * same).sum(axis=1)) @ X, over(h * same)),
        "mfa": (over(linked(20, ~same)), over(linked(5, same))),
        "dlpp": (over_means(np.ones(len(y))), over(h * same)),
        "mmda": (over_means((h * same).sum(axis=1)), over(h * same)),
        "cmvm": (over(~same), over(local)),
        "odp": (over(1 - odp), over(odp)),
    }[method]


@pytest.mark.parametrize(
    "method", ["lda", "npe", "lpp", "slpp", "mfa", "dlpp", "mmda", "cmvm", "odp"]
)
def test_scatters_equal_sums_over_pairs(table, method):
    found = getattr(graphs, method)(*table)
    np.testing.assert_allclose(found, expected_scatters(method, *table), atol=1e-8)


@pytest.mark.parametrize(("method", "graph"), [("mfa", "mfa"), ("mmc", "lda"), ("odp", "odp")])
def test_components_solve_the_eigenproblem(table, method, graph):
    model = GraphEmbedding(method).fit(*table)
    A, B = expected_scatters(graph, *table)
    A, B = (A, B + np.trace(B) / 6 * np.eye(6)) if method == "mfa" else (A - B, np.eye(6))
    V = model.components_.T
    np.testing.assert_allclose(A @ V, B @ V * model.eigenvalues_, atol=1e-7)
    largest = np.sort(np.linalg.eigvals(np.linalg.solve(B, A)).real)[::-1]
    np.testing.assert_allclose(model.eigenvalues_, largest[: V.shape[1]])


@pytest.mark.parametrize("shape", [(4, 4), (16, 20)])
def test_eigenfaces_equal_scikit_learn(make_faces, shape):
    (X, y), (X_test, _) = make_faces([5] * 8, shape), make_faces([1] * 30, shape, seed=1)
    model = GraphEmbedding(n_components=7).fit(X, y)
    peer = make_pipeline(PCA(7, svd_solver="full"), KNeighborsClassifier(1)).fit(X, y)
    np.testing.assert_allclose(abs(model.transform(X_test)), abs(peer[0].transform(X_test)), 1e-6)
    assert np.array_equal(model.predict(X_test), peer.predict(X_test))


def test_lda_subspace_equals_scikit_learn():
    X, y = load_wine(return_X_y=True)
    ours = GraphEmbedding("lda", ridge=1e-14).fit(X, y).components_.T
    assert subspace_angles(ours, LinearDiscriminantAnalysis().fit(X, y).scalings_).max() < 1e-5


def test_fisherfaces_are_lda_after_pca(make_faces):
    X, y = make_faces([8] * 4)
    peer = make_pipeline(PCA(14, svd_solver="full"), LinearDiscriminantAnalysis()).fit(X, y)
    ours = GraphEmbedding("fisherfaces", principal_share=0.5, ridge=1e-6).fit(X, y).transform(X)
    assert subspace_angles(ours, peer.transform(X)).max() < 1e-3


def test_textbook_fisherfaces_equal_scikit_learn(make_faces):
    (X, y), (X_test, _) = make_faces([3] * 8), make_faces([1] * 30, seed=1)
    reduce = make_pipeline(Normalizer(), PCA(24 - 8, svd_solver="full")).fit(X)
    axes = LinearDiscriminantAnalysis(solver="eigen").fit(reduce.transform(X), y).scalings_[:, :7]
    expected = reduce.transform(X_test) @ (axes / np.linalg.norm(axes, axis=0))
    settings = {"principal_share": 1, "unit_rows": True, "unit_axes": True, "ridge": 1e-12}
    model = GraphEmbedding("fisherfaces", **settings).fit(X, y)
    np.testing.assert_allclose(abs(model.transform(X_test)), abs(expected), atol=1e-6)


def test_one_image_each_tunes_the_scaling_of_rows_alone(make_faces):
    X, y = make_faces([2] * 8)
    X = X * np.random.default_rng(0).uniform(0.2, 5, (len(X), 1))
    settings = [{"unit_rows": unit, "ridge": ridge} for unit in (False, True) for ridge in (1, 9)]
    found = GraphEmbedding("mmda").predict_grid(X[::2], y[::2], X[1::2], settings)
    nearest = KNeighborsClassifier(1)
    plain = nearest.fit(X[::2], y[::2]).predict(X[1::2])
    scaled = make_pipeline(Normalizer(), nearest).fit(X[::2], y[::2]).predict(X[1::2])
    assert np.array_equal(found, [plain, plain, scaled, scaled])
    assert not np.array_equal(plain, scaled)


@pytest.mark.parametrize("method", METHODS)
def test_units_do_not_matter_and_grid_equals_refitting(make_faces, method):
    (X, y), (X_test, _) = make_faces([4] * 8), make_faces([1] * 30, seed=1)
    settings = [{"n_components": d} for d in (None, 1, 500, 3)] + [{"ridge": 0.01}, {}]
    settings += [{"unit_rows": True}, {"unit_axes": True, "principal_share": 1}]
    model = GraphEmbedding(method, n_components=5)
    expected = [clone(model).set_params(**s).fit(X, y).predict(X_test) for s in settings]
    assert np.array_equal(model.predict_grid(255 * X, y, 255 * X_test, settings), expected)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", METHODS)
def test_one_image_each_fits_or_says_why_not(make_faces, method):
    X, y = make_faces([1] * 25)
    if method in ("fisherfaces", "lda", "slpp", "mfa", "dlpp", "mmda"):
        with pytest.raises(InputError, match="not applicable"):
            GraphEmbedding(method).fit(X, y)
    else:
        assert GraphEmbedding(method).fit(X, y).score(X, y) == 1
    assert GraphEmbedding(method).fit([*X, *X], [*y, *y]).score(X, y) == 1


def test_unknown_method_gets_a_suggestion(table):
    with pytest.raises(InputError, match="eigenfaces"):
        GraphEmbedding("eigenface").fit(*table)


@pytest.mark.parametrize("method", METHODS)
def test_estimator_checks(method):
    check_estimator(GraphEmbedding(method), on_skip=None)
