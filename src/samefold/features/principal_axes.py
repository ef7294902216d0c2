"""Principal axes, through the smaller of the two Gram matrices."""

from functools import cached_property
from typing import Any

import numpy as np
from sklearn.utils.extmath import safe_sparse_dot

from samefold.limits import require_memory


class PrincipalAxes:
    """The axes along which dense or sparse rows vary about the origin, the longest first.

    An axis is dropped if its sum of squares is not above `tolerance` times the largest. If every
    value is zero, there are none.
    """

    def __init__(self, X: Any, tolerance: float = 1e-13) -> None:
        values, vectors = gram_eigenpairs(X)
        kept = np.flatnonzero(values > tolerance * values[-1])[::-1]
        self.sums_of_squares, self._vectors = values[kept], vectors[:, kept]
        self._X, self._is_wide = X, X.shape[0] < X.shape[1]

    @cached_property
    def axes(self) -> np.ndarray:
        """(features, axes), with orthonormal columns."""
        if self._is_wide:
            return self._X.T @ self._vectors / np.sqrt(self.sums_of_squares)
        return self._vectors

    @cached_property
    def scores(self) -> np.ndarray:
        """(rows, axes): the rows' coordinates on the axes."""
        if self._is_wide:
            return self._vectors * np.sqrt(self.sums_of_squares)
        return self._X @ self._vectors


def gram_eigenpairs(X: Any) -> tuple[np.ndarray, np.ndarray]:
    """Rising eigenvalues and their vectors: of X X' with fewer rows than columns, else of X'X."""
    side = min(X.shape)
    require_memory(32 * side**2, f"a {side:,}×{side:,} eigenproblem")
    left, right = (X, X.T) if X.shape[0] < X.shape[1] else (X.T, X)
    return np.linalg.eigh(safe_sparse_dot(left, right, dense_output=True))
