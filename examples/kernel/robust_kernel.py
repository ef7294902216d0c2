"""A kernel classifier that gives little weight to rows that it cannot fit."""

import numpy as np
from scipy.linalg import solve
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClassifierMixin


class RobustKernel(ClassifierMixin, BaseEstimator):
    """Kernel regression on one-hot labels, under Welsch's bounded loss.

    The loss is minimised by reweighted least squares. With `robust=False` it is the squared error,
    and with `balanced=False` a rare class counts no more than its rows do.
    """

    def __init__(self, C=1.0, gamma=1.0, robust=True, balanced=True, random_state=None):
        self.C = C
        self.gamma = gamma  # in units of one over the mean squared distance
        self.robust = robust
        self.balanced = balanced
        self.random_state = random_state

    def fit(self, X, y):
        self.classes_, codes, counts = np.unique(y, return_inverse=True, return_counts=True)
        chosen = np.random.default_rng(self.random_state).permutation(len(X))[:200]
        self.centres_ = X[chosen]
        self.width_ = 2 * X.var(axis=0).sum() / self.gamma
        K, targets = self._kernel(X), np.eye(len(counts))[codes]
        costs = (counts.mean() / counts)[codes] if self.balanced else np.ones(len(X))

        weights, self.loss_curve_ = costs, []  # Samefold draws `loss_curve_`
        for _ in range(10 if self.robust else 1):
            weighted = K.T * weights
            ridge = np.eye(K.shape[1]) / self.C
            self.coef_ = solve(weighted @ K + ridge, weighted @ targets, assume_a="pos")
            errors = ((K @ self.coef_ - targets) ** 2).sum(axis=1)
            losses = 1 - np.exp(-errors) if self.robust else errors
            self.loss_curve_.append((costs @ losses + (self.coef_**2).sum() / self.C) / len(X))
            weights = costs * np.exp(-errors)
        return self

    def decision_function(self, X):
        scores = self._kernel(X) @ self.coef_
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X):
        return self.classes_[(self._kernel(X) @ self.coef_).argmax(axis=1)]

    def _kernel(self, X):
        similarities = np.exp(-cdist(X, self.centres_, "sqeuclidean") / self.width_)
        return np.column_stack([similarities, np.ones(len(X))])
