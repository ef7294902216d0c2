"""Signed sums of maxima for many rows at once.

max(a, b, c) = a + max(0, b - a, c - a), and the first planes of all groups add up to one plane.
Each group therefore costs one plane less than it has.
"""

import numpy as np

from samefold.compiled import compiled
from samefold.methods.piecewise.training import CONSTANT

CACHED_NUMBERS = 100_000  # in one batch's rows and scores
FARTHEST = 1e15  # keeps an absurd value from overflowing single precision


def fold_planes(planes: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """(outputs, 1 + groups × (planes in a group - 1), features + 1), for `folded_outputs`."""
    linear = np.einsum("g,ogd->od", weights, planes[:, :, 0])
    rises = (planes[:, :, 1:] - planes[:, :, :1]) * np.abs(weights)[:, None, None]
    rises = rises.reshape(len(planes), -1, planes.shape[-1])
    return np.concatenate([linear[:, None], rises], axis=1, dtype=np.float32)


def folded_outputs(
    X: np.ndarray, mean: np.ndarray, factor: np.ndarray, folded: np.ndarray, signs: np.ndarray
) -> np.ndarray:
    """(outputs, rows) for unscaled rows. Refuses values that are not finite."""
    n_outputs, per_output, width = folded.shape
    planes = folded.reshape(-1, width)
    size = 64 * max(1, CACHED_NUMBERS // (64 * (len(planes) + width)))
    rows = np.empty((min(size, len(X)), width), np.float32)
    outputs = np.empty((n_outputs, len(X)), np.float32)
    for start in range(0, len(X), size):
        batch = X[start : start + size]
        if not scale_rows(batch, mean, factor, rows):
            raise ValueError("Input X contains NaN or infinity.")
        scores = (planes @ rows[: len(batch)].T).reshape(n_outputs, per_output, len(batch))
        _add_up(scores, signs, outputs, start)
    return outputs


@compiled()
def scale_rows(X: np.ndarray, mean: np.ndarray, factor: np.ndarray, rows: np.ndarray) -> bool:
    """Fill `rows` with X standardised, and the constant. False unless all of X is finite."""
    n_rows, width = X.shape
    finite = True
    for i in range(n_rows):
        for k in range(width):
            finite &= abs(X[i, k]) < np.inf
            rows[i, k] = min(max((X[i, k] - mean[k]) * factor[k], -FARTHEST), FARTHEST)
        rows[i, width] = CONSTANT
    return finite


@compiled(fastmath=True)
def _add_up(scores: np.ndarray, signs: np.ndarray, outputs: np.ndarray, start: int) -> None:
    n_outputs, per_output, n_rows = scores.shape
    n_rises = (per_output - 1) // len(signs)
    for output in range(n_outputs):
        total = outputs[output, start : start + n_rows]
        for i in range(n_rows):
            total[i] = scores[output, 0, i]
        for group in range(len(signs) if n_rises else 0):
            first, sign = 1 + group * n_rises, signs[group]
            best = scores[output, first]
            for plane in range(first + 1, first + n_rises):
                for i in range(n_rows):
                    best[i] = max(best[i], scores[output, plane, i])
            for i in range(n_rows):
                total[i] += sign * max(best[i], np.float32(0))
