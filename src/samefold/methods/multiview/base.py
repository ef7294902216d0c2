"""What the Universum classifiers share: views, scaling, the Universum and the pairs' vote."""

from numbers import Integral
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from samefold.errors import InputError
from samefold.features.matrices import batches, canonical
from samefold.features.parameters import require_choice, require_count
from samefold.features.scaling import Scaler
from samefold.features.universum import KINDS, choose_pairs
from samefold.features.widths import check_widths
from samefold.methods.labels import best_labels, encode_labels, tally
from samefold.methods.multiview import views

BLOCK_VALUES = 2**22


class UniversumClassifier(ClassifierMixin, BaseEstimator):
    views: Any
    scale: str
    generator: str
    neighbours: int
    random_state: Any

    def pair_margins(self, X: Any) -> np.ndarray:
        """(n_rows, n_pairs): above zero where the first class of `pairs_` wins."""
        check_is_fitted(self)
        return self._margins(self.scaled(X))

    def decision_function(self, X: Any) -> np.ndarray:
        """Votes per class, with ties broken by summed margins; for two classes, the margin."""
        check_is_fitted(self)
        X = self.scaled(X)
        blocks = batches(X.shape[0], BLOCK_VALUES // len(self.pairs_))
        scores = np.vstack([tally(self._margins(X[b]), len(self.classes_)) for b in blocks])
        return scores[:, 1] if len(self.classes_) == 2 else scores

    def predict(self, X: Any) -> np.ndarray:
        scores = self.decision_function(X)
        return best_labels(self.classes_, scores)

    def scaled(self, X: Any) -> Any:
        """X as the fitted weights see it."""
        if views.is_list_of_views(X):
            X, _ = views.join_views(X, self.views_)
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False)
        return self.scaler_.transform(canonical(X))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _margins(self, X: Any) -> np.ndarray:
        raise NotImplementedError

    def _start_fit(self, X: Any, y: Any) -> tuple[Any, np.ndarray]:
        """Check the input and fit the scaler. Return X, still unscaled, and the classes' codes."""
        require_choice(views.SCALES, scale=self.scale)
        require_choice(KINDS, generator=self.generator)
        require_count(neighbours=self.neighbours)
        named = None if self.views is None else views.named_widths(self.views)
        if views.is_list_of_views(X):
            X, found = views.join_views(X, list(named.values()) if named else None)
            named = named or views.named_widths(found)
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64)
        self.classes_, codes = encode_labels(y)
        self.pairs_ = np.column_stack(np.triu_indices(len(self.classes_), k=1))
        self.views_ = check_widths(named or {0: X.shape[1]}, X.shape[1])
        X = canonical(X)
        if sparse.issparse(X) and 2 * X.nnz > X.shape[0] * X.shape[1]:
            X = X.toarray()  # about as large, faster, and it can be centred
        kind = views.choose_scale(X, self.views_) if self.scale == "auto" else self.scale
        self.scaler_ = Scaler(kind, self.views_).fit(X)
        return X, codes

    def _draw_seed(self) -> int:
        if isinstance(self.random_state, Integral):
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31))

    def _universum(self, X: Any, codes: np.ndarray, seed: int, given: Any = None) -> np.ndarray:
        """The given pairs, checked, or new ones. The row of the earlier class comes first."""
        if given is None:
            return choose_pairs(
                X, codes, random_state=seed, kind=self.generator, neighbours=self.neighbours
            )
        pairs = np.asarray(given)
        if not pairs.size:
            return np.empty((0, 2), np.intp)
        if pairs.ndim != 2 or pairs.shape[1] != 2 or pairs.dtype.kind not in "iu":
            raise InputError("universum must be an (m, 2) array of positions of rows in X")
        if pairs.min() < 0 or pairs.max() >= len(codes):
            raise InputError(f"universum names rows outside the {len(codes)} of X")
        first, second = codes[pairs].T
        if (first == second).any():
            same = pairs[first == second][0].tolist()
            raise InputError(f"the universum pair {same} joins two rows of the same class")
        return np.where((first < second)[:, None], pairs, pairs[:, ::-1]).astype(np.intp)
