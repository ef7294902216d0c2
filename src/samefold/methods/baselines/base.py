"""What the baselines have in common: checks of input, and labels from scores."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from samefold.errors import InputError
from samefold.features.matrices import canonical
from samefold.features.parameters import require_positive
from samefold.methods.labels import best_labels, encode_labels
from samefold.methods.outputs import Needs

Matrix = Any  # a NumPy array or a SciPy CSR array
Settings = list[dict[str, Any]]

LARGEST_SINGLE = float(np.finfo(np.float32).max)


class Baseline(ClassifierMixin, BaseEstimator):
    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _check_parameters(self) -> None:
        """Raise an InputError for a bad value."""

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


class PathBaseline(Baseline):
    """Solves a whole grid at once, for each `class_weight` in it."""

    class_weight: Any = None  # models saved in format 1 lack it

    def predict_grid(
        self, X: Any, y: Any, X_test: Any, settings: Settings, needs: Needs = "labels"
    ) -> list[np.ndarray]:
        variants = self._variants(settings)
        outputs: dict[int, np.ndarray] = {}
        for position, first in enumerate(variants):
            if position not in outputs:
                alike = {
                    p: v for p, v in enumerate(variants) if v.class_weight == first.class_weight
                }
                found = first._solve_grid(X, y, X_test, list(alike.values()), needs)
                outputs.update(zip(alike, found, strict=True))
        return [outputs[position] for position in range(len(variants))]

    def _solve_grid(
        self, X: Any, y: Any, X_test: Any, variants: list[Self], needs: Needs
    ) -> list[np.ndarray]:
        raise NotImplementedError


class LinearBaseline(Baseline):
    """Scores are `X @ coef_.T + intercept_`, with a single row of `coef_` for two classes."""

    coef_: np.ndarray
    intercept_: np.ndarray

    def decision_function(self, X: Any) -> np.ndarray:
        scores = self._test_data(X) @ self.coef_.T + self.intercept_
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def predict(self, X: Any) -> np.ndarray:
        return self._labels(self.decision_function(X))


class ProbabilityBaseline(Baseline):
    """Predicts the likeliest class."""

    def predict_proba(self, X: Any) -> np.ndarray:
        raise NotImplementedError

    def predict(self, X: Any) -> np.ndarray:
        return self._labels(self.predict_proba(X))


def candidates(given: Any, usual: Sequence[Any]) -> list[Any]:
    """The values to try for a parameter that may be "auto"."""
    return list(usual) if given == "auto" else [given]


def class_weights(class_weight: Any, classes: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """A weight for each class, from None, "balanced", or a dict in which some classes differ."""
    if class_weight == "balanced":
        return len(codes) / len(classes) / np.bincount(codes)
    given = {} if class_weight is None else class_weight
    if not isinstance(given, dict):
        raise InputError(f"class_weight must be None, 'balanced' or a dict, not {given!r}")
    for label, weight in given.items():
        if label not in classes.tolist():
            raise InputError(f"class_weight must be for the classes in y, which lack {label!r}")
        require_positive(class_weight=weight)
    return np.array([given.get(label, 1) for label in classes.tolist()], float)


def draw_seed(random_state: Any) -> int:
    return int(check_random_state(random_state).randint(2**31 - 1))


def single_precision(X: Matrix) -> Matrix:
    """X as float32, with any value beyond its range at the end of that."""
    if not sparse.issparse(X):
        return X.clip(-LARGEST_SINGLE, LARGEST_SINGLE).astype(np.float32)
    return sparse.csr_array((single_precision(X.data), X.indices, X.indptr), X.shape)


def probabilities_of(decisions: np.ndarray) -> np.ndarray:
    """The softmax of log odds, which for two classes are a single column."""
    columns = decisions.reshape(len(decisions), -1)
    return softmax(columns * [0, 1] if columns.shape[1] == 1 else columns, axis=1)
