"""Gaussian kernels in single precision, by matrix products."""

from typing import Self

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import row_norms, safe_sparse_dot

from samefold.features.matrices import batches
from samefold.methods.baselines.base import Matrix

BLOCK_VALUES = 2**17  # a block of this many stays in the processor's cache between passes
LEAST_EXPONENT = -60  # keeps clear of subnormal numbers, which are slow


class Space:
    """Coordinates in which scikit-learn's `scale` value of gamma is 1.

    Dense rows are centred too, so that single precision holds their distances.
    """

    def fit(self, X: Matrix) -> Self:
        n_values, self.centre_ = X.shape[0] * X.shape[1], None
        if sparse.issparse(X):
            variance = X.data @ X.data / n_values - (X.data.sum() / n_values) ** 2
        else:
            variance, self.centre_ = X.var(), X.mean(axis=0)
        self.gamma_ = 1 / (X.shape[1] * variance) if variance > 0 else 1.0
        return self

    def transform(self, X: Matrix) -> Matrix:
        if self.centre_ is None:
            return sparse.csr_array(X) * np.sqrt(self.gamma_)
        X = (X.toarray() if sparse.issparse(X) else X) - self.centre_
        X *= np.sqrt(self.gamma_)
        return X.clip(-1e12, 1e12, out=X).astype(np.float32)


class Distances:
    """Squared distances to fixed rows."""

    def __init__(self, rows: Matrix) -> None:
        self.norms = row_norms(rows, squared=True)
        if sparse.issparse(rows):
            self.columns = (-2 * rows).T.tocsr()
        else:  # two more columns let one product add the norms
            self.columns = np.column_stack([-2 * rows, np.ones_like(self.norms), self.norms]).T

    def __call__(self, X: Matrix) -> np.ndarray:
        norms = row_norms(X, squared=True)
        if not sparse.issparse(X):
            return np.column_stack([X, norms, np.ones_like(norms)]) @ self.columns
        distances = safe_sparse_dot(X, self.columns, dense_output=True)
        distances += self.norms
        distances += norms[:, None]
        return distances.astype(np.float32, order="C")


def gaussian(distances: np.ndarray, gamma: float, out: np.ndarray) -> np.ndarray:
    for block in batches(len(distances), BLOCK_VALUES // distances.shape[1]):
        part = np.multiply(distances[block], np.float32(-gamma), out=out[block])
        np.exp(part.clip(LEAST_EXPONENT, 0, out=part), out=part)
    return out
