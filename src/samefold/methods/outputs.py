"""What a metric asks of a classifier: labels, scores or probabilities."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

Needs = Literal["labels", "scores", "probabilities"]


@dataclass(frozen=True)
class Criterion:
    """The study's metric, for an estimator that validates on its own.

    Such an estimator's `fit` has the keyword `criterion`; without one, it goes by accuracy.
    """

    needs: Needs
    merit: Callable[[np.ndarray, np.ndarray], float]  # of class codes and output; higher is better


def output_of(estimator: Any, X: Any, needs: Needs) -> np.ndarray:
    """A label for each row, or a column for each of the estimator's classes."""
    if needs == "labels":
        return estimator.predict(X)
    if needs == "probabilities" or not hasattr(estimator, "decision_function"):
        return estimator.predict_proba(X)
    decisions = as_columns(estimator.decision_function(X))
    # With two classes, probabilities lose the order of confident rows. With more, only they are
    # comparable between rows.
    if decisions.shape[1] > 2 and hasattr(estimator, "predict_proba"):
        return estimator.predict_proba(X)
    return decisions


def as_columns(decisions: np.ndarray) -> np.ndarray:
    """Give scikit-learn's single score for two classes a column for each."""
    decisions = np.asarray(decisions, float).reshape(len(decisions), -1)
    return np.hstack([-decisions, decisions]) if decisions.shape[1] == 1 else decisions
