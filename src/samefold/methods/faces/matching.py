"""Stage 4: the distance from a query's blocks to one person's manifold."""

import numpy as np

from samefold.features.blocks import OUTSIDE
from samefold.features.matrices import batches
from samefold.methods.faces.neighbours import nearest

BATCH_VALUES = 2**17  # of distances at a time, so that they stay in the processor's cache
FAR = 1e30  # squared distance to a block that does not exist; infinity would make NaNs in BLAS
RIDGE = 1e-3
MOST_SUBSETS = 5


def manifold_distance(
    queries: np.ndarray, gallery: np.ndarray, windows: np.ndarray, n_matches: int
) -> np.ndarray:
    """For each query, the sum over its blocks of the distance to the gallery blocks in the window.

    `queries` is (position, axis, query) and `gallery` is (position, image, axis), both projected.
    With one match, that is the distance to the nearest block; with more, to their affine span.
    """
    n_positions, n_axes, n_queries = queries.shape
    n_images = gallery.shape[1]
    n_matches = min(n_matches, n_images * (windows != OUTSIDE).sum(axis=1).min())
    # [-2g, |g|²] times [q, 1] is |q - g|² - |q|². OUTSIDE selects the extra, last position.
    terms = np.zeros((len(gallery) + 1, n_images, n_axes + 1), np.float32)
    terms[:-1, :, :-1] = -2 * gallery
    terms[:-1, :, -1] = np.einsum("pia,pia->pi", gallery, gallery)
    terms[OUTSIDE, :, -1] = FAR
    extended = np.concatenate([queries, np.ones_like(queries[:, :1])], axis=1)

    squared = np.empty((n_positions, n_queries), np.float32)
    for batch in batches(n_positions, BATCH_VALUES // (windows.shape[1] * n_images * n_queries)):
        candidates = terms[windows[batch]].reshape(len(windows[batch]), -1, n_axes + 1)
        if n_matches == 1:
            (candidates @ extended[batch]).min(axis=1, out=squared[batch])
        else:
            squared[batch] = _reconstruction_errors(extended[batch], candidates, n_matches)
    if n_matches == 1:
        squared += np.einsum("paq,paq->pq", queries, queries)
    return np.sqrt(np.maximum(squared, 0)).sum(axis=0, dtype=np.float64)


def size_advantage(
    strangers: np.ndarray, gallery: np.ndarray, windows: np.ndarray, n_matches: int, size: int
) -> float:
    """Other people's distance to the whole gallery, as a share of that to `size` of its images."""
    parts = [gallery[:, i * size : (i + 1) * size] for i in range(gallery.shape[1] // size)]
    whole, *partial = (
        manifold_distance(strangers, part, windows, n_matches).sum()
        for part in [gallery, *parts[:MOST_SUBSETS]]
    )
    return float(whole / np.mean(partial)) if min(whole, *partial) > 0 else 1


def _reconstruction_errors(extended: np.ndarray, candidates: np.ndarray, k: int) -> np.ndarray:
    """The squared distance from each query block to the best mixture of its k nearest."""
    queries = extended.transpose(0, 2, 1)
    chosen, _ = nearest(queries @ candidates.transpose(0, 2, 1), k)
    matches = candidates[np.arange(len(chosen))[:, None, None], chosen, :-1] / -2
    errors = matches - queries[:, :, None, :-1]
    gram = (errors @ errors.swapaxes(-1, -2)).astype(np.float64)
    mixture = reconstruction_weights(gram)
    return np.einsum("pqi,pqij,pqj->pq", mixture, gram, mixture)


def reconstruction_weights(gram: np.ndarray) -> np.ndarray:
    """Weights that sum to one and best rebuild a point, from its differences' Gram matrix."""
    traces = np.einsum("...ii->...", gram)[..., None, None]
    steadied = gram / np.where(traces > 0, traces, 1) + RIDGE * np.eye(gram.shape[-1])
    weights = np.linalg.solve(steadied, np.ones(gram.shape[-1]))
    return weights / weights.sum(axis=-1, keepdims=True)
