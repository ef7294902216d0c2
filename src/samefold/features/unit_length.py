"""Standardising to rows of unit length, so that one penalty suits tables of any width."""

import numpy as np


def unit_length_scaling(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`mean` and `factor` for `(X - mean) * factor`.

    Its columns have equal variances, which add up to 1. A constant column's factor is 0.
    """
    peak = np.maximum(np.abs(X).max(axis=0), 1e-290)
    shrunk = X / peak  # whose squares cannot overflow
    spread = shrunk.std(axis=0)
    varies = spread > 1e-12
    divisor = np.where(varies, spread * np.sqrt(varies.sum()), np.inf)
    return shrunk.mean(axis=0) * peak, 1 / divisor / peak
