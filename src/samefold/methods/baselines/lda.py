"""Linear discriminant analysis with a shrunk covariance."""

from numbers import Real
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import row_norms, safe_sparse_dot

from samefold.errors import InputError
from samefold.limits import require_memory
from samefold.methods.baselines.base import LinearBaseline, Matrix, probabilities_of

LEAST_SHRINKAGE = 1e-6
FADING_ROWS_PER_COLUMN = 4


class ShrinkageLDA(LinearBaseline):
    """Normal classes with one covariance, which is shrunk towards its diagonal.

    Parameters
    ----------
    shrinkage : from 0 to 1, or "auto" for Ledoit and Wolf's estimate. That fades beyond four
        rows per column, so that tall data gets ordinary LDA.

    Attributes
    ----------
    shrinkage_ : the value used.
    rank_ : an upper bound on the rank of the within-class scatter.

    >>> ShrinkageLDA().fit([[0], [1], [1]], [0, 1, 1]).predict([[0], [1]]).tolist()
    [0, 1]
    """

    def __init__(self, shrinkage: float | str = "auto") -> None:
        self.shrinkage = shrinkage

    def fit(self, X: Any, y: Any) -> Self:
        X, codes = self._training_data(X, y)
        if len(codes) == len(self.classes_):
            raise InputError("not applicable: with one row per class, there is no scatter")
        scatter = _Scatter(X, codes)
        self.rank_ = min(scatter.freedom, scatter.n_varying)
        wanted = scatter.best_shrinkage() if self.shrinkage == "auto" else float(self.shrinkage)
        self.shrinkage_ = max(wanted, LEAST_SHRINKAGE)
        coef = scatter.solve(scatter.means - scatter.centre, self.shrinkage_)
        intercept = np.log(scatter.sizes) - np.vecdot(coef, scatter.means + scatter.centre) / 2
        if len(coef) == 2:
            coef, intercept = coef[1:] - coef[:1], intercept[1:] - intercept[:1]
        self.coef_, self.intercept_ = coef, intercept
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        return probabilities_of(self.decision_function(X))

    def _check_parameters(self) -> None:
        given = self.shrinkage
        if given != "auto" and not (isinstance(given, Real) and 0 <= float(given) <= 1):
            raise InputError(f"shrinkage must be 'auto' or from 0 to 1, not {given!r}")


class _Scatter:
    """The within-class scatter of standardised columns, as the smaller of its two Gram matrices.

    The rows less their class means are `rows - offsets[codes]`, which keeps sparse rows sparse.
    """

    def __init__(self, X: Matrix, codes: np.ndarray) -> None:
        (n, width), self.codes, self.sizes = X.shape, codes, np.bincount(codes)
        require_memory(24 * min(n, width) ** 2, "the covariance of LDA")
        self.freedom, self.is_wide = n - len(self.sizes), n < width
        self.means = self._class_means(X)
        self.centre = self.sizes @ self.means / n
        if sparse.issparse(X):
            rows, offsets = X, self.means
            stored = np.bincount(X.indices, X.data**2, width)
            within = np.maximum(stored - self.sizes @ offsets**2, 0)
        else:
            rows, offsets = X - self.means[codes], np.zeros_like(self.means)
            within = np.einsum("nd,nd->d", rows, rows)
        self.weights = self._column_weights(X, within)
        self.rows, offsets = rows * self.weights, offsets * self.weights

        if self.is_wide:
            products = safe_sparse_dot(self.rows, self.rows.T, dense_output=True)
            self.gram = self._within_classes(self._within_classes(products).T)
            self.norms = self.gram.diagonal()
        else:
            self.gram = safe_sparse_dot(self.rows.T, self.rows, dense_output=True)
            self.gram -= offsets.T * self.sizes @ offsets
            shared = (self.rows @ offsets.T)[np.arange(n), codes]
            self.norms = row_norms(self.rows, True) - 2 * shared + row_norms(offsets, True)[codes]

    def best_shrinkage(self) -> float:
        n, width = len(self.codes), max(self.n_varying, 1)
        size = np.vdot(self.gram, self.gram) / n**2
        noise = (self.norms @ self.norms / n - size) / self.freedom
        distance = size - self.norms.mean() ** 2 / width
        estimate = min(noise / distance, 1) if distance > 0 else 0
        return estimate * min(FADING_ROWS_PER_COLUMN * width / self.freedom, 1)

    def solve(self, gaps: np.ndarray, shrinkage: float) -> np.ndarray:
        """Each gap times the inverse of the shrunk covariance."""
        gaps, kept = gaps * self.weights, 1 - shrinkage
        ridge = shrinkage * max(self.norms.sum() / max(self.n_varying, 1), 1e-3)
        matrix = kept * self.gram
        matrix.flat[:: len(matrix) + 1] += ridge
        if self.is_wide:  # Woodbury's identity
            along = np.linalg.solve(matrix, self._within_classes(self.rows @ gaps.T))
            solved = (gaps - kept * self._within_classes(along).T @ self.rows) / ridge
        else:
            solved = np.linalg.solve(matrix, gaps.T).T
        return self.freedom * solved * self.weights

    def _column_weights(self, X: Matrix, within: np.ndarray) -> np.ndarray:
        """One over each column's spread within classes; zero for a constant column."""
        total = within + self.sizes @ (self.means - self.centre) ** 2
        rounding = 1e-7 if sparse.issparse(X) else 1e-12
        varies = total > len(self.codes) * (rounding * self.centre) ** 2
        self.n_varying = int(varies.sum())
        # One row's worth of the total spread keeps a column that equals the label finite.
        spread = within + total / self.freedom
        if self.freedom < self.n_varying:
            # Few rows say little of a rare word's spread, and would give the rarest most weight.
            rare = varies & ((X != 0).sum(axis=0) < len(self.codes) / 2)
            spread[rare] = spread[rare].sum() / max(rare.sum(), 1)
        return varies / np.sqrt(np.where(varies, spread, 1) / len(self.codes))

    def _class_means(self, X: Matrix) -> np.ndarray:
        n, n_classes = len(self.codes), len(self.sizes)
        members = sparse.csc_array((np.ones(n), self.codes, np.arange(n + 1)), (n_classes, n))
        return safe_sparse_dot(members, X, dense_output=True) / self.sizes[:, None]

    def _within_classes(self, X: np.ndarray) -> np.ndarray:
        return X - self._class_means(X)[self.codes]
