"""What the baselines have in common: checks of input, and labels from scores."""

from numbers import Real
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from samefold.errors import InputError

Matrix = Any  # a NumPy array or a SciPy CSR array
Settings = list[dict[str, Any]]


class Baseline(ClassifierMixin, BaseEstimator):
    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _check_parameters(self) -> None:
        raise NotImplementedError

    def _training_data(self, X: Any, y: Any) -> tuple[Matrix, np.ndarray]:
        """X, and each row's position in `classes_`."""
        self._check_parameters()
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64)
        if y.dtype.kind not in "iubU":  # the check is slow, and these types always pass
            check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise InputError("a classifier needs two classes, and y has one class")
        return _as_array(X), codes

    def _test_data(self, X: Any) -> Matrix:
        check_is_fitted(self)
        return _as_array(validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False))

    def _labels(self, scores: np.ndarray) -> np.ndarray:
        """`scores` has a column for each class or, for two classes, one for the second."""
        scores = scores.reshape(len(scores), -1)
        return self.classes_[(scores[:, 0] > 0) * 1 if scores.shape[1] == 1 else scores.argmax(1)]

    def _variants(self, settings: Settings) -> list[Self]:
        variants = [clone(self).set_params(**setting) for setting in settings]
        for variant in variants:
            variant._check_parameters()
        return variants


class LinearBaseline(Baseline):
    """Scores are `X @ coef_.T + intercept_`, with a single row of `coef_` for two classes."""

    coef_: np.ndarray
    intercept_: np.ndarray

    def decision_function(self, X: Any) -> np.ndarray:
        scores = self._test_data(X) @ self.coef_.T + self.intercept_
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def predict(self, X: Any) -> np.ndarray:
        return self._labels(self.decision_function(X))

    def _softmax(self, X: Any) -> np.ndarray:
        scores = self.decision_function(X)
        return softmax(np.outer(scores, [0, 1]) if scores.ndim == 1 else scores, axis=1)


def require_positive(**values: Any) -> None:
    for name, value in values.items():
        if not (isinstance(value, Real) and 0 < float(value) < np.inf):
            raise InputError(f"{name} must be a number above 0, not {value!r}")


def _as_array(X: Any) -> Matrix:
    if not sparse.issparse(X):
        return X
    X = sparse.csr_array(X, copy=not X.has_canonical_format)
    X.sum_duplicates()
    return X
