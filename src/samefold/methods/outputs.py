"""What a metric asks of a classifier: labels, scores or probabilities."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from samefold.methods.labels import best_labels

Needs = Literal["labels", "scores", "probabilities"]


@dataclass(frozen=True)
class Criterion:
    """The study's metric, for an estimator that validates on its own.

    Such an estimator's `fit` has the keyword `criterion`; without one, it goes by accuracy.
    """

    needs: Needs
    merit: Callable[[np.ndarray, np.ndarray], float]  # of class codes and output; higher is better

    def of_decisions(self, codes: np.ndarray, decisions: np.ndarray) -> float:
        """The merit of what `decision_function` gave."""
        columns = as_columns(decisions)
        return self._of(codes, columns.argmax(axis=1) if self.needs == "labels" else columns)

    def of_probabilities(self, codes: np.ndarray, probabilities: np.ndarray) -> float:
        """The merit of what `predict_proba` gave."""
        is_labels = self.needs == "labels"
        return self._of(codes, probabilities.argmax(axis=1) if is_labels else probabilities)

    def _of(self, codes: np.ndarray, output: np.ndarray) -> float:
        """A merit that these rows leave undefined loses to every other."""
        merit = float(self.merit(codes, output))
        return -np.inf if np.isnan(merit) else merit


def unless_probabilities(criterion: Criterion | None) -> Criterion | None:
    """The criterion, if an estimator without probabilities can go by it."""
    return None if criterion is None or criterion.needs == "probabilities" else criterion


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


def output_from_decisions(classes: np.ndarray, decisions: np.ndarray, needs: Needs) -> np.ndarray:
    """`output_of` for an estimator without probabilities, whose decisions are already at hand."""
    if needs == "probabilities":
        raise AttributeError("this estimator has no predict_proba")
    return best_labels(classes, decisions) if needs == "labels" else as_columns(decisions)


def as_columns(decisions: np.ndarray) -> np.ndarray:
    """Give two classes opposite columns, from scikit-learn's single score or from one for each.

    Of two scores, such as a network's logits, only the difference decides.
    """
    decisions = np.asarray(decisions, float).reshape(len(decisions), -1)
    if decisions.shape[1] == 2:
        decisions = decisions[:, 1:] / 2 - decisions[:, :1] / 2
    return np.hstack([-decisions, decisions]) if decisions.shape[1] == 1 else decisions
