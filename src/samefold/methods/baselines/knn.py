"""The vote of the nearest neighbours."""

from math import ceil
from typing import Any, Self

import numpy as np
from sklearn.neighbors import NearestNeighbors

from samefold.features.parameters import require_choice, require_count
from samefold.methods.baselines.base import ProbabilityBaseline, Settings
from samefold.methods.outputs import Needs

WEIGHTS = ("uniform", "distance")
# Neighbours are fetched in multiples of this. Which of several equally distant rows comes first
# then does not depend on `n_neighbors`, and one search serves a whole grid.
SEARCH_STEP = 25


class NeighbourVote(ProbabilityBaseline):
    """The model of scikit-learn's `KNeighborsClassifier`.

    Parameters
    ----------
    n_neighbors : how many training rows vote; all of them, if there are fewer.
    weights : "uniform", or "distance" for votes in inverse proportion to distance.
    metric : any of scikit-learn's, such as "cosine" or "manhattan".

    >>> NeighbourVote().fit([[0], [1], [5]], list("aab")).predict([[4.5]]).tolist()
    ['b']
    """

    def __init__(
        self, n_neighbors: int = 1, weights: str = "distance", metric: str = "euclidean"
    ) -> None:
        self.n_neighbors = n_neighbors
        self.weights = weights
        self.metric = metric

    def fit(self, X: Any, y: Any) -> Self:
        self.rows_, self.codes_ = self._training_data(X, y)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        return self._shares(self, *self._neighbours(self._test_data(X), *self._search()))

    def predict_grid(
        self, X: Any, y: Any, X_test: Any, settings: Settings, needs: Needs = "labels"
    ) -> list[np.ndarray]:
        variants = self._variants(settings)
        model = variants[0].fit(X, y)
        X_test = model._test_data(X_test)
        searches = {variant._search() for variant in variants}
        found = {search: model._neighbours(X_test, *search) for search in searches}
        shares = [model._shares(variant, *found[variant._search()]) for variant in variants]
        return [model._labels(own) for own in shares] if needs == "labels" else shares

    def _check_parameters(self) -> None:
        require_count(n_neighbors=self.n_neighbors)
        require_choice(WEIGHTS, weights=self.weights)

    def _search(self) -> tuple[str, int]:
        return self.metric, SEARCH_STEP * ceil(self.n_neighbors / SEARCH_STEP)

    def _neighbours(self, X: Any, metric: str, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Distances and class codes, nearest first."""
        index = NearestNeighbors(n_neighbors=min(count, len(self.codes_)), metric=metric)
        distances, rows = index.fit(self.rows_).kneighbors(X)
        return distances, self.codes_[rows]

    def _shares(self, rule: Self, distances: np.ndarray, codes: np.ndarray) -> np.ndarray:
        distances, codes = distances[:, : rule.n_neighbors], codes[:, : rule.n_neighbors]
        weights = np.ones_like(distances)
        if rule.weights == "distance":  # rows at distance zero, if any, decide alone
            np.divide(distances[:, :1], distances, out=weights, where=distances > 0)
        n, n_classes = len(codes), len(self.classes_)
        cells = codes + n_classes * np.arange(n)[:, None]
        votes = np.bincount(cells.ravel(), weights.ravel(), n * n_classes).reshape(n, n_classes)
        return votes / votes.sum(axis=1, keepdims=True)
