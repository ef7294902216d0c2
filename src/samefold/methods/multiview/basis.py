"""The coordinates in which one view's weights are solved for."""

from typing import Any

import numpy as np
from scipy import sparse

from samefold.features.principal_axes import PrincipalAxes, gram_eigenpairs
from samefold.limits import require_memory

FORMS = ("auto", "primal", "dual")
# Beyond these ranks, the eigendecomposition costs more than it saves.
MAX_DENSE_RANK = 1000
MAX_SPARSE_RANK = 400
MAX_FILLED_VALUES = 2**22  # the dual form of a sparse view is dense


class Basis:
    """A view, with a last column of ones for the bias.

    In the primal form the coordinates are the view's own columns. In the dual form they are its
    principal axes. The optimum is the same, because the weights lie in the span of the rows and
    the penalties ignore rotations. But there are no more axes than rows, and they are
    uncorrelated, which suits a diagonal preconditioner.
    """

    def __init__(self, X: Any, form: str) -> None:
        n, is_sparse = X.shape[0], sparse.issparse(X)
        self._origin = np.zeros(X.shape[1])  # of the coordinates
        self._factors: list[Any] = []  # their product maps coordinates to weights
        if not is_sparse:
            X = X - self._move_origin(X)
        if form == "dual" or (form == "auto" and _dual_is_cheaper(X)):
            require_memory(32 * n * min(X.shape), "the dual form")
            X = self._from_rows(X) if n < X.shape[1] else self._from_columns(X)
        if sparse.issparse(X):
            self.rows = sparse.hstack([X, sparse.csr_array(np.ones((n, 1)))], format="csr")
        else:
            self.rows = np.column_stack([X, np.ones(n)])

    def to_model(self, parameters: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Weights on the view's own uncentred columns, and intercepts, for rows of parameters."""
        weights = parameters[:, :-1]
        for factor in self._factors:
            weights = weights @ factor
        return weights, parameters[:, -1] - weights @ self._origin

    def _move_origin(self, X: Any) -> np.ndarray:
        mean = X.mean(axis=0)
        self._origin += mean
        return mean

    def _from_rows(self, X: Any) -> np.ndarray:
        found = PrincipalAxes(X)
        # Kept as two factors, the axes of a sparse view need not be filled.
        self._factors = [(found.scores / found.sums_of_squares).T, X]
        return found.scores

    def _from_columns(self, X: Any) -> np.ndarray:
        if sparse.issparse(X):
            X = X.toarray() - self._move_origin(X)
        axes = gram_eigenpairs(X)[1]
        self._factors = [axes.T]
        return X @ axes


def _dual_is_cheaper(X: Any) -> bool:
    rank = min(X.shape)
    if sparse.issparse(X):
        return bool(rank <= MAX_SPARSE_RANK and X.shape[0] * rank <= MAX_FILLED_VALUES)
    return bool(rank <= MAX_DENSE_RANK)
