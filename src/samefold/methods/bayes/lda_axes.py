"""The projection of LDA+SVM."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from samefold.methods.baselines.lda import ShrinkageLDA
from samefold.methods.bayes.basis import principal_axes


class DiscriminantAxes(TransformerMixin, BaseEstimator):
    """The span of shrunk LDA's class scores, at unit variance: a column fewer than the classes.

    scikit-learn's shrunk projection can pick axes of pure noise when some categories are rare.
    """

    def fit(self, X: Any, y: Any) -> Self:
        self.lda_ = ShrinkageLDA().fit(X, y)
        scores = self._scores(X)
        self.centre_ = scores.mean(axis=0)
        axes = principal_axes(scores - self.centre_)
        deviations = (scores @ axes).std(axis=0)
        self.axes_ = axes / np.where(deviations > 0, deviations, 1)
        return self

    def transform(self, X: Any) -> np.ndarray:
        return (self._scores(X) - self.centre_) @ self.axes_

    def _scores(self, X: Any) -> np.ndarray:
        scores = self.lda_.decision_function(X)
        return scores[:, None] if scores.ndim == 1 else scores[:, 1:] - scores[:, :1]
