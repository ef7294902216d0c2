"""Logistic regression and the linear support vector machine, along a path of C."""

import warnings
from collections.abc import Callable, Iterator
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning

from samefold.features.parameters import require_positive
from samefold.features.principal_axes import gram_eigenpairs
from samefold.methods.baselines.base import (
    LinearBaseline,
    Matrix,
    PathBaseline,
    class_weights,
    probabilities_of,
)
from samefold.methods.baselines.dual_descent import descend
from samefold.methods.baselines.losses import Binomial, Multinomial, SquaredHinge
from samefold.methods.baselines.newton import Newton
from samefold.methods.outputs import Needs, output_from_decisions

MAX_AXES = 5000  # finding the principal axes takes time in proportion to the cube of this
MAX_SPARSE_GROWTH = 10
MAX_LEAP = 100.0  # the ratio of one C to the last
MAX_LEAPS = 10

Path = Iterator[tuple[np.ndarray, np.ndarray]]  # `coef_` and `intercept_` for each C


class _Penalised(LinearBaseline, PathBaseline):
    C: float

    def fit(self, X: Any, y: Any) -> Self:
        ((self.coef_, self.intercept_),) = self._path(*self._training_data(X, y), [self.C])
        return self

    def _solve_grid(
        self, X: Any, y: Any, X_test: Any, variants: list[Self], needs: Needs
    ) -> list[np.ndarray]:
        """Every C shares the principal axes, and starts from the one below it."""
        Cs = sorted({variant.C for variant in variants})
        X, codes = self._training_data(X, y)
        X_test = self._test_data(X_test)
        outputs = [self._output(X_test @ W.T + b, needs) for W, b in self._path(X, codes, Cs)]
        return [outputs[Cs.index(variant.C)] for variant in variants]

    def _output(self, decisions: np.ndarray, needs: Needs) -> np.ndarray:
        return output_from_decisions(self.classes_, decisions, needs)

    def _check_parameters(self) -> None:
        require_positive(C=self.C)

    def _path(self, X: Matrix, codes: np.ndarray, Cs: list[float]) -> Path:
        raise NotImplementedError


class LinearSVM(_Penalised):
    """The model of scikit-learn's `LinearSVC`: each class against the rest, by squared hinge loss.

    >>> LinearSVM().fit([[0], [1], [4], [5]], list("aabb")).predict([[4]]).tolist()
    ['b']
    """

    def __init__(self, C: float = 1.0, class_weight: Any = None) -> None:
        self.C = C
        self.class_weight = class_weight

    def _path(self, X: Matrix, codes: np.ndarray, Cs: list[float]) -> Path:
        weights = class_weights(self.class_weight, self.classes_, codes)
        X, loss = _with_ones(X), SquaredHinge(codes, weights)
        path = list(descend(X, loss.signs, loss.weights, Cs)) if sparse.issparse(X) else []
        if remaining := Cs[len(path) :]:
            Z, to_columns = _principal_axes(X)
            path += map(to_columns, _follow(Newton(Z, loss), np.ones(Z.shape[1]), remaining))
        return ((W[:, :-1], W[:, -1]) for W in path)


class Logistic(_Penalised):
    """The model of scikit-learn's `LogisticRegression`: multinomial, with a free intercept.

    >>> Logistic().fit([[0], [1], [4], [5]], list("aabb")).predict([[4]]).tolist()
    ['b']
    """

    def __init__(self, C: float = 10.0, class_weight: Any = None) -> None:
        self.C = C
        self.class_weight = class_weight

    def predict_proba(self, X: Any) -> np.ndarray:
        return probabilities_of(self.decision_function(X))

    def _output(self, decisions: np.ndarray, needs: Needs) -> np.ndarray:
        if needs == "probabilities" or (needs == "scores" and len(self.classes_) > 2):
            return probabilities_of(decisions)
        return super()._output(decisions, needs)

    def _path(self, X: Matrix, codes: np.ndarray, Cs: list[float]) -> Path:
        centre = np.zeros(X.shape[1]) if sparse.issparse(X) else X.mean(axis=0)
        Z, to_columns = _principal_axes(X - centre if centre.any() else X)
        weights = class_weights(self.class_weight, self.classes_, codes)
        loss = Multinomial(codes, weights) if len(weights) > 2 else Binomial(codes, weights)
        for W in _follow(Newton(_with_ones(Z), loss), np.append(np.ones(Z.shape[1]), 0), Cs):
            coef = to_columns(W[:, :-1])
            yield coef, W[:, -1] - coef @ centre


def _follow(newton: Newton, penalty: np.ndarray, Cs: list[float]) -> Iterator[np.ndarray]:
    """Weights for each rising C. From afar, a weak penalty is approached through stronger ones."""
    W = np.zeros((len(newton.loss.signs), len(penalty)))
    starts, reached = [W], newton.Z.shape[0] / newton.squares.sum()
    for C in Cs:
        n_between = np.clip(np.log(C / reached) / np.log(MAX_LEAP), 0, MAX_LEAPS)
        for on_the_way in C / MAX_LEAP ** np.arange(int(n_between), -1, -1):
            before, (W, converged) = W, newton.minimise(penalty / on_the_way, starts)
            starts = [W, 2 * W - before]  # weights often grow with the logarithm of C
        if not converged:
            warnings.warn("the fit did not converge; lower C", ConvergenceWarning, stacklevel=4)
        reached = C
        yield W


def _principal_axes(X: Matrix) -> tuple[Matrix, Callable[[np.ndarray], np.ndarray]]:
    """X in orthonormal coordinates, and the way back for weights.

    The penalty is the same there, the Hessian is nearly diagonal, and wide X is no wider than tall.
    """
    (n, width), side = X.shape, min(X.shape)
    if side > MAX_AXES or (sparse.issparse(X) and n * side > MAX_SPARSE_GROWTH * X.nnz):
        return X, lambda W: W
    values, vectors = gram_eigenpairs(X)
    if n >= width:
        return X @ vectors, lambda W: W @ vectors.T
    kept = values > 1e-14 * values[-1]
    lengths, vectors = np.sqrt(values[kept]), vectors[:, kept]
    return np.ascontiguousarray(vectors * lengths), lambda W: (W / lengths) @ vectors.T @ X


def _with_ones(X: Matrix) -> Matrix:
    parts = [X, np.ones((X.shape[0], 1))]
    return sparse.hstack(parts, format="csr") if sparse.issparse(X) else np.hstack(parts)
