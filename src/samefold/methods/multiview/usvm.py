"""A support vector machine that keeps Universum points near its boundary."""

import warnings
from collections import defaultdict
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.svm import LinearSVC
from sklearn.utils.extmath import safe_sparse_dot

from samefold.features.matrices import batches, canonical
from samefold.features.parameters import (
    require_between,
    require_choice,
    require_count,
    require_positive,
)
from samefold.limits import require_memory
from samefold.methods.multiview.base import BLOCK_VALUES, UniversumClassifier
from samefold.methods.multiview.scatter import total_variance
from samefold.methods.multiview.usvm_dual import solve_dual
from samefold.methods.outputs import Needs, output_of

# liblinear beats a linear kernel matrix on very many points, and on many with few columns.
MAX_LINEAR_KERNEL_POINTS = 4000
FEW_POINTS = 400
SHARING_PRODUCTS = {"C", "universum_weight", "epsilon", "kernel", "gamma", "gamma_factor"}


@dataclass(frozen=True)
class Points:
    """A pair's labelled rows, then its Universum."""

    rows: np.ndarray  # positions in X
    mixing: sparse.csr_array  # the points are mixing @ X[rows]
    signs: np.ndarray  # 0 for the Universum


class UniversumSVC(UniversumClassifier):
    """For each pair of classes, on the joined views, with a constant 1 appended, it minimises

        |w|²/2 + C Σ max(0, 1 - y f(x)) + C universum_weight Σ max(0, |f(u)| - epsilon).

    Parameters
    ----------
    views, generator, neighbours, scale : as in `UMGLSRM`. The views matter only for scaling.
    kernel : "linear" or "rbf".
    gamma : of the RBF kernel; "scale" is 1 over the summed variances of the scaled columns.
    gamma_factor : multiplies gamma, so that a grid can be relative to "scale".
    tol, max_iter : of coordinate descent on the dual.

    Attributes
    ----------
    universum_ : (m, 2) positions of training rows.
    pairs_ : (n_pairs, 2) positions in `classes_`.
    intercept_ : (n_pairs,).
    coef_ : (n_pairs, n_features) on `scaled(X)`, for the linear kernel.
    rows_, support_, dual_coef_ : for the RBF kernel, the scaled training rows and, for each pair,
        its support points (as midpoints of two rows) and their weights.

    >>> UniversumSVC().fit([[0], [1], [4], [5]], list("aabb")).predict([[4]]).tolist()
    ['b']
    """

    def __init__(
        self,
        views: Any = None,
        *,
        C: float = 1.0,
        universum_weight: float = 0.5,
        epsilon: float = 0.1,
        kernel: str = "linear",
        gamma: float | str = "scale",
        gamma_factor: float = 1.0,
        generator: str = "random",
        neighbours: int = 3,
        scale: str = "auto",
        tol: float = 1e-2,
        max_iter: int = 20_000,
        random_state: Any = 0,
    ) -> None:
        self.views = views
        self.C = C
        self.universum_weight = universum_weight
        self.epsilon = epsilon
        self.kernel = kernel
        self.gamma = gamma
        self.gamma_factor = gamma_factor
        self.generator = generator
        self.neighbours = neighbours
        self.scale = scale
        self.tol = tol
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(self, X: Any, y: Any, universum: Any = None) -> Self:
        """`universum` replaces the generated pairs."""
        _fit_together([self], *self._prepare(X, y, universum))
        return self

    def predict_grid(
        self,
        X: Any,
        y: Any,
        X_test: Any,
        settings: list[dict[str, Any]],
        needs: Needs = "labels",
        **keywords: Any,
    ) -> list[np.ndarray]:
        """Each setting's output. They share the Universum and inner products if they can."""
        if any(set(setting) - SHARING_PRODUCTS for setting in settings):
            models = [clone(self).set_params(**s).fit(X, y, **keywords) for s in settings]
        else:
            template = clone(self)
            prepared = template._prepare(X, y, **keywords)
            models = [copy(template).set_params(**setting) for setting in settings]
            _fit_together(models, *prepared)
        return [output_of(model, X_test, needs) for model in models]

    def _prepare(self, X: Any, y: Any, universum: Any = None) -> tuple[Any, list[Points]]:
        X, codes = self._start_fit(X, y)
        X = self.scaler_.transform(X)
        self.universum_ = self._universum(X, codes, self._draw_seed(), universum)
        return X, list(points_by_pair(codes, self.pairs_, self.universum_))

    def _reset(self, X: Any) -> None:
        require_positive(
            C=self.C, epsilon=self.epsilon, gamma_factor=self.gamma_factor, tol=self.tol
        )
        require_between(0, np.inf, universum_weight=self.universum_weight)
        require_count(max_iter=self.max_iter)
        require_choice(("linear", "rbf"), kernel=self.kernel)
        if self.gamma == "scale":
            self.gamma_ = self.gamma_factor / total_variance(X)
        else:
            require_positive(gamma=self.gamma)
            self.gamma_ = self.gamma_factor * float(self.gamma)
        self.intercept_, self.n_iter_ = np.empty(len(self.pairs_)), 0
        if self.kernel == "linear":
            self.coef_ = np.empty((len(self.pairs_), X.shape[1]))
        else:
            self.rows_ = X.copy()
            self.support_: list[np.ndarray] = []
            self.dual_coef_: list[np.ndarray] = []
            self.squared_radii_: list[np.ndarray] = []  # |a-b|²/4

    def _fit_kernel(
        self, pair: int, rows: Any, points: Points, kernel: np.ndarray, squared_radii: np.ndarray
    ) -> None:
        weights = float(self.C), float(self.C * self.universum_weight), float(self.epsilon)
        beta, n_passes = solve_dual(kernel, points.signs, *weights, float(self.tol), self.max_iter)
        if n_passes == self.max_iter:
            message = f"coordinate descent did not converge in max_iter={self.max_iter} passes"
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        self.intercept_[pair], self.n_iter_ = beta.sum(), max(self.n_iter_, n_passes)
        if self.kernel == "linear":
            self.coef_[pair] = (beta @ points.mixing) @ rows
        else:
            self.support_.append(points.rows[points.mixing.indices.reshape(-1, 2)[beta != 0]])
            self.dual_coef_.append(beta[beta != 0])
            self.squared_radii_.append(squared_radii[beta != 0])

    def _fit_liblinear(self, pair: int, rows: Any, points: Points) -> None:
        """As hinge(z) + hinge(-z) = 2 + max(0, |z| - 1), u/ε with both labels gives the loss."""
        stack = sparse.hstack if sparse.issparse(rows) else np.hstack
        n, m = len(points.rows), len(points.signs) - len(points.rows)
        stretch = sparse.diags_array(np.repeat([1, 1 / self.epsilon], [n, 2 * m]))
        mixing = stretch @ sparse.vstack([points.mixing, points.mixing[n:]])
        design = canonical(mixing @ stack([rows, np.ones((n, 1))]))
        labels = np.concatenate([points.signs[:n], np.repeat([1, -1], m)])
        weights = np.repeat([1, self.universum_weight * self.epsilon], [n, 2 * m])
        machine = LinearSVC(loss="hinge", fit_intercept=False, random_state=0)
        machine.set_params(C=self.C, tol=self.tol, max_iter=self.max_iter)
        solution = machine.fit(design, labels, weights).coef_[0]
        self.coef_[pair], self.intercept_[pair] = solution[:-1], solution[-1]
        self.n_iter_ = max(self.n_iter_, int(machine.n_iter_))

    def _margins(self, X: Any) -> np.ndarray:
        if self.kernel == "linear":
            return X @ self.coef_.T + self.intercept_
        blocks = batches(X.shape[0], BLOCK_VALUES // (2 * self.rows_.shape[0]))
        return np.vstack([self._rbf_margins(X[block]) for block in blocks])

    def _rbf_margins(self, X: Any) -> np.ndarray:
        """For the midpoint u of a and b, |x-u|² = (|x-a|² + |x-b|²)/2 - |a-b|²/4."""
        halves = euclidean_distances(self.rows_, X, squared=True) / 2
        margins = np.empty((X.shape[0], len(self.pairs_)))
        for pair, (a, b) in enumerate(ends.T for ends in self.support_):
            distances = halves[a] + halves[b] - self.squared_radii_[pair][:, None]
            margins[:, pair] = self.dual_coef_[pair] @ np.exp(-self.gamma_ * distances)
        return margins + self.intercept_


def _fit_together(models: list[UniversumSVC], X: Any, pairs: list[Points]) -> None:
    """Fit prepared models, which differ only in settings that can share inner products."""
    for model in models:
        model._reset(X)
    most_points = min(MAX_LINEAR_KERNEL_POINTS, max(FEW_POINTS, 5 * X.shape[1]))
    for pair, points in enumerate(pairs):
        rows, size = X[points.rows], len(points.signs)
        by_gamma = defaultdict(list)
        for model in models:
            if model.kernel == "linear" and size > most_points:
                model._fit_liblinear(pair, rows, points)
            else:
                by_gamma[model.gamma_ if model.kernel == "rbf" else None].append(model)
        if not by_gamma:
            continue
        require_memory(32 * size**2, f"a {size}×{size} kernel matrix")
        gram = safe_sparse_dot(rows, rows.T, dense_output=True)
        products = points.mixing @ (points.mixing @ gram).T
        norms = products.diagonal()
        squared_radii = points.mixing @ gram.diagonal() - norms
        for gamma, alike in by_gamma.items():
            if gamma is None:
                kernel = products + 1
            else:
                kernel = np.exp(gamma * (2 * products - norms - norms[:, None])) + 1
            for model in alike:
                model._fit_kernel(pair, rows, points, kernel, squared_radii)


def points_by_pair(codes: np.ndarray, pairs: np.ndarray, universum: np.ndarray) -> Iterator[Points]:
    first_classes, second_classes = codes[universum].T
    for first, second in pairs:
        rows = np.flatnonzero((codes == first) | (codes == second))
        own = universum[(first_classes == first) & (second_classes == second)]
        # A labelled row is the midpoint of itself and itself.
        ends = np.concatenate([rows.repeat(2), own.ravel()])
        entries = np.full(len(ends), 0.5), rows.searchsorted(ends), np.arange(0, len(ends) + 1, 2)
        signs = np.concatenate([np.where(codes[rows] == first, 1.0, -1.0), np.zeros(len(own))])
        yield Points(rows, sparse.csr_array(entries, (len(signs), len(rows))), signs)
