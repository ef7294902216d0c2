import numpy as np
import pytest
from sklearn.datasets import make_classification


@pytest.fixture
def problem():
    """Makes overlapping classes of unequal size: training rows, their labels, and test rows."""

    def make(n=150, width=8, n_classes=3, seed=0, zeros=0.0):
        shares = np.arange(2, n_classes + 2)
        X, y = make_classification(
            n + 300,
            width,
            n_informative=5,
            n_classes=n_classes,
            weights=list(shares / shares.sum()),
            flip_y=0.05,
            random_state=seed,
        )
        X[np.random.default_rng(seed).random(X.shape) < zeros] = 0
        return X[:n], y[:n], X[n:]

    return make


@pytest.fixture
def clouds():
    """Like `problem`, for many classes of two to six rows."""

    def make(n_classes, width=5):
        rng = np.random.default_rng(0)
        centres = rng.normal(0, 3, (n_classes, width))
        y = rng.permutation(np.repeat(np.arange(n_classes), rng.integers(2, 7, n_classes)))
        X, X_test = centres[y] + rng.normal(size=(2, len(y), width))
        return X, y, X_test

    return make
