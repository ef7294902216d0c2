"""What the baselines have in common: checks of input, and labels from scores."""

from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.validation import check_is_fitted, validate_data

from samefold.features.matrices import canonical
from samefold.methods.labels import best_labels, encode_labels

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
        self.classes_, codes = encode_labels(y)
        return canonical(X), codes

    def _test_data(self, X: Any) -> Matrix:
        check_is_fitted(self)
        return canonical(validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False))

    def _labels(self, scores: np.ndarray) -> np.ndarray:
        return best_labels(self.classes_, scores)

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


def probabilities_of(decisions: np.ndarray) -> np.ndarray:
    """The softmax of log odds, which for two classes are a single column."""
    columns = decisions.reshape(len(decisions), -1)
    return softmax(columns * [0, 1] if columns.shape[1] == 1 else columns, axis=1)
