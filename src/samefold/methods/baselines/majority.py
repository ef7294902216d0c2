"""The score to beat: always the commonest class."""

from typing import Any, Self

import numpy as np

from samefold.methods.baselines.base import ProbabilityBaseline


class Majority(ProbabilityBaseline):
    """The model of scikit-learn's `DummyClassifier`: each class's share of the training rows.

    >>> Majority().fit([[0], [1], [2]], list("abb")).predict([[0]]).tolist()
    ['b']
    """

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        _, codes = self._training_data(X, y)
        self.class_prior_ = np.bincount(codes) / len(codes)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        n_rows = self._test_data(X).shape[0]
        return np.tile(self.class_prior_, (n_rows, 1))
