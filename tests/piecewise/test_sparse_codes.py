import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import approx_fprime
from sklearn.linear_model import Lasso
from sklearn.utils.estimator_checks import parametrize_with_checks

from samefold import SparseCodeFeatures
from samefold.features.dictionary import Problem, learn_dictionary, reconstruction_weights
from samefold.features.patches import pool_cells

RNG = np.random.default_rng(0)
X, LABELS = RNG.normal(size=(60, 12)) / np.sqrt(12), RNG.integers(3, size=40)


def lasso(row, atoms, alpha):
    solver = Lasso(alpha / len(row), fit_intercept=False, tol=1e-12, max_iter=10**5)
    return solver.fit(atoms.T, row).coef_


def make_problem(alpha=0.1, beta=0.5, gamma=0.5):
    misfit = sparse.eye_array(len(X), format="csr") - reconstruction_weights(X, 8, 0.1)
    return Problem(X, np.eye(3)[LABELS], misfit, alpha, beta, gamma)


@parametrize_with_checks([SparseCodeFeatures(n_atoms=5, max_iter=2)])
def test_estimator_checks(estimator, check):
    check(estimator)


def test_codes_match_scikit_learns_lasso():
    model = SparseCodeFeatures(n_atoms=20, max_iter=3, random_state=0).fit(50 * X + 7)
    scaled = (X - X.mean(axis=0)) / X.std(axis=0) / np.sqrt(12)
    expected = [lasso(row, model.components_, model.alpha) for row in scaled]
    np.testing.assert_allclose(model.transform(50 * X + 7), expected, atol=1e-4)


def test_each_row_is_rebuilt_from_its_nearest_others():
    found = reconstruction_weights(X, 5, 0.05).toarray()
    for row, weights in zip(X[:10], found, strict=False):
        nearest = np.argsort(np.linalg.norm(X - row, axis=1))[1:6]
        expected = np.zeros(len(X))
        expected[nearest] = lasso(row, X[nearest], 0.05)
        np.testing.assert_allclose(weights, expected, atol=5e-3)


def test_gradient_matches_finite_differences():
    problem, rng = make_problem(alpha=0), np.random.default_rng(1)
    A, D, W = (rng.normal(size=shape) for shape in [(60, 4), (4, 12), (4, 3)])
    expected = approx_fprime(A.ravel(), lambda a: problem.objective(a.reshape(A.shape), D, W), 1e-6)
    np.testing.assert_allclose(problem.gradient(A, D, W).ravel(), expected, atol=1e-3)


@pytest.mark.parametrize("weights", [(0.1, 0, 0), (0.1, 0.1, 0.1), (0.01, 50, 0), (0.3, 1, 50)])
@pytest.mark.parametrize("n_atoms", [6, 80])
def test_the_objective_never_rises(weights, n_atoms):
    problem = make_problem(*weights)
    _, D, _, objectives = learn_dictionary(problem, n_atoms, 25, np.random.default_rng(0))
    assert np.diff(objectives).max() <= 1e-9
    assert objectives[-1] < objectives[0]
    assert np.linalg.norm(D, axis=1).max() <= 1 + 1e-12


def test_labels_and_unlabelled_rows_shape_the_dictionary():
    def atoms(y, gamma=1, **keywords):
        model = SparseCodeFeatures(8, gamma=gamma, max_iter=5, random_state=0)
        return model.fit(X[:40], y, **keywords).components_

    assert not np.allclose(atoms(LABELS), atoms(None))
    assert not np.allclose(atoms(LABELS), atoms(LABELS, X_unlabelled=X[40:]))
    np.testing.assert_allclose(atoms(LABELS, gamma=0), atoms(None))
    with pytest.raises(ValueError, match="X_unlabelled has 3 features"):
        atoms(LABELS, X_unlabelled=X[:, :3])


def test_image_features_ignore_brightness_and_contrast():
    images = np.random.default_rng(0).random((6, 14 * 12 * 3))
    images[0] = 0.3
    model = SparseCodeFeatures(8, image_shape=(14, 12, 3), cells=2, max_iter=2, random_state=0)
    features = model.fit(images[:4], list("abab"), X_unlabelled=images[4:]).transform(images)
    assert features.shape == (6, 2 * 2 * 8) == (6, len(model.get_feature_names_out()))
    assert features[1:].any() and not features[0].any()
    np.testing.assert_allclose(model.transform(255 * images + 9), features, atol=1e-6)


def test_pooling_takes_each_cells_mean():
    values = np.random.default_rng(0).random((6, 9, 2))
    np.testing.assert_allclose(pool_cells(values, 3), values.reshape(3, 2, 3, 3, 2).mean((1, 3)))
