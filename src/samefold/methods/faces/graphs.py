"""Each subspace method as two scatter matrices. The formulas are reconstructed.

A function takes centred rows and their class codes. It returns the scatter to make large (the
penalty graph's) and the one to keep small (the intrinsic graph's).
"""

import numpy as np

from samefold.features.matrices import squared_distances
from samefold.limits import require_memory
from samefold.methods.faces.matching import reconstruction_weights
from samefold.methods.faces.neighbours import heat, nearest, neighbour_graph

Scatters = tuple[np.ndarray, np.ndarray]

N_NEIGHBOURS = 5
N_RIVALS = 20


def graph_scatter(X: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """X'(D - W)X: the weighted sum of (x - x')(x - x')' over pairs, for symmetric weights."""
    return X.T @ (weights.sum(axis=1)[:, None] * X - weights @ X)


def pca(X: np.ndarray, y: np.ndarray) -> Scatters:
    total = X.T @ X
    return total, np.zeros_like(total)


def lda(X: np.ndarray, y: np.ndarray) -> Scatters:
    means = _class_means(X, y, np.ones(len(y)))[y]
    return means.T @ means, (X - means).T @ (X - means)


def npe(X: np.ndarray, y: np.ndarray) -> Scatters:
    distances = _distances(X)
    np.fill_diagonal(distances, np.inf)
    neighbours, _ = nearest(distances, min(N_NEIGHBOURS, len(X) - 1))
    differences = X[neighbours] - X[:, None]
    weights = reconstruction_weights(differences @ differences.transpose(0, 2, 1))
    residuals = np.einsum("nk,nkd->nd", weights, differences)
    return X.T @ X, residuals.T @ residuals


def lpp(X: np.ndarray, y: np.ndarray) -> Scatters:
    distances = _distances(X)
    return _locality_scatters(X, _heat(distances) * neighbour_graph(distances, N_NEIGHBOURS))


def slpp(X: np.ndarray, y: np.ndarray) -> Scatters:
    return _locality_scatters(X, _heat_within_classes(X, y))


def mfa(X: np.ndarray, y: np.ndarray) -> Scatters:
    distances, same = _distances(X), y[:, None] == y
    return (
        graph_scatter(X, neighbour_graph(distances, N_RIVALS, ~same)),
        graph_scatter(X, neighbour_graph(distances, N_NEIGHBOURS, same)),
    )


def dlpp(X: np.ndarray, y: np.ndarray) -> Scatters:
    within = _heat_within_classes(X, y)
    return _scatter_of_means(X, y, np.ones(len(y))), graph_scatter(X, within)


def mmda(X: np.ndarray, y: np.ndarray) -> Scatters:
    within = _heat_within_classes(X, y)
    return _scatter_of_means(X, y, within.sum(axis=1)), graph_scatter(X, within)


def cmvm(X: np.ndarray, y: np.ndarray) -> Scatters:
    local = neighbour_graph(_distances(X), N_NEIGHBOURS)
    return graph_scatter(X, y[:, None] != y), graph_scatter(X, local)


def odp(X: np.ndarray, y: np.ndarray) -> Scatters:
    distances = _distances(X)
    h = _heat(distances)
    weights = np.where(y[:, None] == y, h, h * (1 - h)) * neighbour_graph(distances, N_NEIGHBOURS)
    return graph_scatter(X, 1 - weights), graph_scatter(X, weights)


def _distances(X: np.ndarray) -> np.ndarray:
    require_memory(40 * len(X) ** 2, f"a graph of {len(X):,} rows")
    return squared_distances(X, X)


def _heat(distances: np.ndarray) -> np.ndarray:
    return heat(distances, distances.mean())


def _heat_within_classes(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return _heat(_distances(X)) * (y[:, None] == y)


def _locality_scatters(X: np.ndarray, weights: np.ndarray) -> Scatters:
    return (X.T * weights.sum(axis=1)) @ X, graph_scatter(X, weights)


def _class_means(X: np.ndarray, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
    members = (np.arange(y.max() + 1)[:, None] == y) * weights
    return members @ X / members.sum(axis=1, keepdims=True)


def _scatter_of_means(X: np.ndarray, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
    means = _class_means(X, y, weights)
    return graph_scatter(means, _heat(_distances(means)))
