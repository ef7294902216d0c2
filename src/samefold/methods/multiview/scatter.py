"""How widely rows spread, and what that does to a boundary between classes of unequal size."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import row_norms

MOST_REMOVED = 0.75  # where the classes hardly differ, the larger should still win most rows


def total_variance(X: Any) -> float:
    """The summed variances of the columns, or 1 if the rows are all alike."""
    mean = X.mean(axis=0)
    if sparse.issparse(X):
        variance = row_norms(X, squared=True).mean() - mean @ mean
    else:
        variance = row_norms(X - mean, squared=True).mean()
    return float(variance) if variance > 1e-20 * (mean @ mean) else 1.0


def imbalance_shifts(
    X: Any, codes: np.ndarray, pairs: np.ndarray, coef: np.ndarray, intercept: np.ndarray
) -> np.ndarray:
    """For each pair's linear score, the constant that undoes its lean to the larger class.

    With many columns, much of the gap between two classes' means is noise, which a fit takes for
    signal. New rows do not share that noise, so their scores shrink towards the mean training
    score, which lies on the larger class's side. The shift shrinks that mean to match.
    """
    sizes = np.bincount(codes)
    parts = [X[codes == code] for code in range(len(sizes))]
    means = np.array([part.mean(axis=0) for part in parts])
    squares = np.array([row_norms(part, squared=True).sum() for part in parts])
    scatters = np.maximum(squares - sizes * row_norms(means, squared=True), 0)

    shifts = np.zeros(len(pairs))
    for position, pair in enumerate(pairs):
        n, gap = sizes[pair], means[pair[0]] - means[pair[1]]
        if n[0] == n[1] or not gap.any():
            continue
        scores = np.concatenate([parts[code] @ coef[position] for code in pair])
        if not scores.var():
            continue
        noise = scatters[pair].sum() / (n.sum() - 2) * (1 / n).sum() / (gap @ gap)
        # A fit with few columns cannot use the noise to part the classes, and needs no shift.
        explained = n.prod() / n.sum() ** 2 * (coef[position] @ gap) ** 2 / scores.var()
        removed = min(min(noise, 1) * explained, MOST_REMOVED)
        shifts[position] = -removed * (scores.mean() + intercept[position])
    return shifts
