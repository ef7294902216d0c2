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
