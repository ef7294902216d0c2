"""Small operations on dense or sparse rows that several methods need."""

from typing import Any

import numpy as np
from scipy import sparse


def squared_distances(rows: Any, others: Any) -> np.ndarray:
    distances = (-2 * rows) @ others.T
    if sparse.issparse(distances):
        distances = distances.toarray()
    distances += _squared_lengths(others)
    distances += _squared_lengths(rows)[:, None]
    return np.maximum(distances, 0, out=distances)


def batches(n: int, size: int) -> list[slice]:
    size = max(size, 1)
    return [slice(start, start + size) for start in range(0, n, size)]


def canonical(X: Any) -> Any:
    """Sparse rows without repeated entries, and with the 32-bit indices that scikit-learn takes."""
    if not sparse.issparse(X):
        return X
    X = X.tocsr()
    indices, indptr = sparse.safely_cast_index_arrays(X, np.int32)
    rows = sparse.csr_array((X.data, indices, indptr), X.shape, copy=not X.has_canonical_format)
    rows.sum_duplicates()
    return rows


def _squared_lengths(X: Any) -> np.ndarray:
    if sparse.issparse(X):
        return np.asarray(X.multiply(X).sum(axis=1)).ravel()
    return np.einsum("nd,nd->n", X, X)
