"""Logistic regression and the linear support vector machine, along a path of C."""

import warnings
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import expit, softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.extmath import safe_sparse_dot

from samefold.methods.baselines.base import Baseline, Matrix, Settings, require_positive
from samefold.methods.baselines.newton import Loss, minimise

MAX_AXES = 2000


class _Signs:
    coupled = False

    def __init__(self, codes: np.ndarray) -> None:
        classes = np.arange(codes.max() + 1) if codes.max() > 1 else np.array([1])
        self.signs = np.where(codes == classes[:, None], 1.0, -1.0)
        self.shape = self.signs.shape

    def curve(self, change):
        change *= self.curvatures
        return change


class SquaredHinge(_Signs):
    def value(self, scores):
        short = np.maximum(1 - self.signs * scores, 0)
        return np.vecdot(short, short)[:, None]

    def derivatives(self, scores):
        self.curvatures = 2.0 * (self.signs * scores < 1)
        return self.curvatures * (scores - self.signs), self.curvatures


class Binomial(_Signs):
    def value(self, scores):
        return np.logaddexp(0, -self.signs * scores).sum(keepdims=True)

    def derivatives(self, scores):
        wrong = expit(-self.signs * scores)
        self.curvatures = wrong * (1 - wrong)
        return -self.signs * wrong, self.curvatures


class Multinomial:
    coupled = True

    def __init__(self, codes):
        self.truth = codes, np.arange(len(codes))
        self.shape = codes.max() + 1, len(codes)

    def value(self, scores):
        scores = scores - scores.max(axis=0)
        return (np.log(np.exp(scores).sum(axis=0)) - scores[self.truth]).sum().reshape(1, 1)

    def derivatives(self, scores):
        self.p = softmax(scores, axis=0)
        slopes = self.p.copy()
        slopes[self.truth] -= 1
        return slopes, self.p * (1 - self.p)

    def curve(self, change):
        change -= np.einsum("kn,kn->n", change, self.p)
        change *= self.p
        return change


class _Linear(Baseline):
    C: float
    _penalises_intercept: bool

    def fit(self, X: Any, y: Any) -> Self:
        self._check_parameters()
        ((self.coef_, self.intercept_),) = self._fit_path(X, y, [self.C])
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        scores = self._test_data(X) @ self.coef_.T + self.intercept_
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def predict(self, X: Any) -> np.ndarray:
        return self._labels(self.decision_function(X))

    def predict_grid(self, X: Any, y: Any, X_test: Any, settings: Settings) -> list[np.ndarray]:
        variants = self._variants(settings)
        model, Cs = variants[0], sorted({variant.C for variant in variants})
        path = model._fit_path(X, y, Cs)
        X_test = model._test_data(X_test)
        labels = [model._labels(X_test @ coef.T + intercept) for coef, intercept in path]
        return [labels[Cs.index(variant.C)] for variant in variants]

    def _check_parameters(self) -> None:
        require_positive(C=self.C)

    def _fit_path(self, X, y, Cs):
        X, codes = self._training_data(X, y)
        n, width = X.shape
        centre = np.zeros(width)
        stack = (lambda p: sparse.hstack(p, format="csr")) if sparse.issparse(X) else np.hstack
        ones = np.ones((n, 1))
        if self._penalises_intercept:
            X = stack([X, ones])
        elif not sparse.issparse(X):
            centre = X.mean(axis=0)
            X = X - centre
        if min(X.shape) > MAX_AXES or (sparse.issparse(X) and n * min(X.shape) > 10 * X.nnz):
            Z, back = X, lambda W: W
        elif n >= X.shape[1]:
            axes = np.linalg.eigh(safe_sparse_dot(X.T, X, dense_output=True))[1]
            Z, back, stack = X @ axes, lambda W: W @ axes.T, np.hstack
        else:
            values, vectors = np.linalg.eigh(safe_sparse_dot(X, X.T, dense_output=True))
            kept = values > 1e-14 * values[-1]
            lengths, vectors = np.sqrt(values[kept]), vectors[:, kept]
            Z, back, stack = vectors * lengths, lambda W: (W / lengths) @ vectors.T @ X, np.hstack
        penalty = np.ones(Z.shape[1])
        if not self._penalises_intercept:
            Z, penalty = stack([Z, ones]), np.append(penalty, 0)
        loss, squares, path = self._loss(codes), Z * Z, []
        W = np.zeros((loss.shape[0], Z.shape[1]))
        for C in Cs:
            W, converged = minimise(Z, squares, loss, penalty / C, W)
            if not converged:
                warnings.warn("the fit did not converge; lower C", ConvergenceWarning, stacklevel=3)
            full = back(W) if self._penalises_intercept else np.hstack([back(W[:, :-1]), W[:, -1:]])
            path.append((full[:, :-1], full[:, -1] - full[:, :-1] @ centre))
        return path


class LinearSVM(_Linear):
    _penalises_intercept = True

    def __init__(self, C: float = 1.0) -> None:
        self.C = C

    def _loss(self, codes) -> Loss:
        return SquaredHinge(codes)


class Logistic(_Linear):
    _penalises_intercept = False

    def __init__(self, C: float = 10.0) -> None:
        self.C = C

    def _loss(self, codes) -> Loss:
        return Multinomial(codes) if codes.max() > 1 else Binomial(codes)

    def predict_proba(self, X: Any) -> np.ndarray:
        scores = self.decision_function(X)
        return expit(np.outer(scores, [-1, 1])) if scores.ndim == 1 else softmax(scores, axis=1)
