import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from samefold.methods.baselines.knn import NeighbourVote


@pytest.mark.parametrize("n_neighbors", [1, 4, 40])
@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_votes_are_scikit_learns(problem, n_neighbors, weights, metric):
    X, y, X_test = problem()
    X_test = np.vstack([X_test, X[:5]])
    theirs = KNeighborsClassifier(n_neighbors, weights=weights, metric=metric).fit(X, y)
    ours = NeighbourVote(n_neighbors, weights, metric).fit(X, y)
    assert ours.predict_proba(X_test) == pytest.approx(theirs.predict_proba(X_test))
    assert (ours.predict(X_test) == theirs.predict(X_test)).all()


def test_a_grid_breaks_ties_as_separate_fits_do():
    rng = np.random.default_rng(0)
    X, y = rng.integers(2, size=(400, 20)), rng.integers(3, size=200)
    settings = [{"n_neighbors": k} for k in (1, 3, 25, 26, 500)] + [{"metric": "cosine"}]
    shared = NeighbourVote().predict_grid(X[:200], y, X[200:], settings)
    for setting, predicted in zip(settings, shared, strict=True):
        assert (predicted == NeighbourVote(**setting).fit(X[:200], y).predict(X[200:])).all()
