"""Neighbour graphs."""

import numpy as np


def nearest(distances: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The columns and values of each row's k least entries (all, if fewer), in any order."""
    k = min(k, distances.shape[-1])
    columns = np.argpartition(distances, k - 1, axis=-1)[..., :k]
    return columns, np.take_along_axis(distances, columns, axis=-1)


def neighbour_graph(distances: np.ndarray, k: int, allowed: np.ndarray | bool = True) -> np.ndarray:
    """True where either of two rows is among the other's k nearest `allowed` rows."""
    candidates = np.where(allowed, distances, np.inf)
    np.fill_diagonal(candidates, np.inf)
    columns, lengths = nearest(candidates, k)
    linked = np.zeros(distances.shape, bool)
    np.put_along_axis(linked, columns, np.isfinite(lengths), axis=1)
    return linked | linked.T


def heat(squared_lengths: np.ndarray, width: float) -> np.ndarray:
    """A width of zero means that all rows coincide; their weights are then one."""
    return np.exp(-squared_lengths / (width or 1))
