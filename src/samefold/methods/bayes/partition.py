"""Rows grouped into clusters, and the linear algebra that is done within each."""

from itertools import pairwise

import numpy as np
from scipy.linalg.lapack import dpotrf, dtrtri

from samefold.methods.bayes import kernels


class Partition:
    """Its methods take rows that `sort` has put in order of cluster."""

    def __init__(self, labels: np.ndarray, n_clusters: int) -> None:
        self.labels = labels
        self.n_clusters = n_clusters
        self.sizes = np.bincount(labels, minlength=n_clusters)
        self.bounds = np.concatenate([[0], np.cumsum(self.sizes)])
        self.order = np.argsort(labels.astype(np.min_scalar_type(n_clusters)), kind="stable")

    def sort(self, rows: np.ndarray) -> np.ndarray:
        return np.take(rows, self.order, axis=0)

    def unsort(self, rows: np.ndarray) -> np.ndarray:
        restored = np.empty_like(rows)
        restored[self.order] = rows
        return restored

    def slices(self) -> list[slice]:
        """Those of the occupied clusters."""
        return [slice(start, stop) for start, stop in pairwise(self.bounds) if stop > start]

    def spread(self, values: np.ndarray) -> np.ndarray:
        """Each row's own cluster's value."""
        return np.repeat(values, self.sizes, axis=0)

    def sums(self, rows: np.ndarray) -> np.ndarray:
        return self.cross(np.ones((len(rows), 1)), rows)[:, 0]

    def means(self, rows: np.ndarray) -> np.ndarray:
        return self.sums(rows) / np.maximum(self.sizes, 1)[:, None]

    def multiply(self, rows: np.ndarray, matrices: np.ndarray) -> np.ndarray:
        return kernels.multiply(packed(rows), self.bounds, packed(matrices))

    def cross(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return kernels.cross(packed(left), self.bounds, packed(right))

    def ridge_gains(self, rows: np.ndarray, precision: float) -> np.ndarray:
        """X (X'X + precision I)⁻¹ within each cluster: `cross(gains, targets)` is a ridge fit."""
        gains = np.empty_like(rows)
        for members in self.slices():
            own = rows[members]
            wide = len(own) < own.shape[1]
            gram = own @ own.T if wide else own.T @ own
            gram.flat[:: len(gram) + 1] += precision
            root = dtrtri(dpotrf(gram.T, overwrite_a=True)[0], overwrite_c=True)[0]
            inverse = root @ root.T
            gains[members] = inverse @ own if wide else own @ inverse
        return gains


def packed(array: np.ndarray) -> np.ndarray:
    """In the one layout that the kernels are compiled for."""
    return np.ascontiguousarray(array, dtype=np.float64)


def with_constant(rows: np.ndarray, value: float = 1.0) -> np.ndarray:
    extended = np.empty((len(rows), rows.shape[1] + 1))
    extended[:, :-1], extended[:, -1] = rows, value
    return extended
