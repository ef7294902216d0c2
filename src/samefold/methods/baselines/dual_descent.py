"""The linear SVM on sparse rows, by dual coordinate descent (Hsieh et al., 2008).

Nearly orthogonal rows, such as documents, need only a few passes. Other data can need thousands.
"""

from collections.abc import Iterator

import numpy as np
from sklearn.utils.extmath import row_norms

from samefold.compiled import compiled
from samefold.methods.baselines.base import Matrix

TOLERANCE = 2e-3  # on each row's margin
MAX_PASSES = 100
N_ORDERS = 8


def descend(
    X: Matrix, signs: np.ndarray, weights: np.ndarray, Cs: list[float]
) -> Iterator[np.ndarray]:
    """Weights for each rising C. It stops short at the first C that takes too many passes."""
    n, norms = X.shape[0], row_norms(X, squared=True)
    orders = np.random.default_rng(0).permuted(np.tile(np.arange(n), (N_ORDERS, 1)), axis=1)
    # Unsigned positions spare numba a check for negative ones.
    rows = X.indptr.astype(np.uint64), X.indices.astype(np.uint32), X.data
    W, multipliers = np.zeros((len(signs), X.shape[1])), np.zeros(signs.shape)
    for C in Cs:
        for problem in zip(0.5 / (C * weights), signs, multipliers, W, strict=True):
            if not _solve(*rows, norms, orders, *problem):
                return
        yield W.copy()


@compiled(error_model="numpy", fastmath={"contract", "reassoc"}, nogil=True)
def _solve(
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    norms: np.ndarray,
    orders: np.ndarray,
    ridges: np.ndarray,
    signs: np.ndarray,
    multipliers: np.ndarray,
    w: np.ndarray,
) -> bool:
    slack, worst = np.zeros(len(signs)), np.inf
    for turn in range(MAX_PASSES):
        # Rows well outside the margin rest until the others have converged.
        reach = worst if worst >= TOLERANCE else np.inf
        worst, skipped = 0.0, False
        for i in orders[turn % len(orders)]:
            if slack[i] > reach:
                skipped = True
                continue
            score = 0.0
            for p in range(starts[i], starts[i + 1]):
                score += w[columns[p]] * values[p]
            slope = signs[i] * score - 1 + ridges[i] * multipliers[i]
            if slope > 0 and multipliers[i] == 0:
                slack[i] = slope
                continue
            slack[i], worst = 0, max(worst, abs(slope))
            change = max(-slope / (norms[i] + ridges[i]), -multipliers[i])
            multipliers[i] += change
            change *= signs[i]
            for p in range(starts[i], starts[i + 1]):
                w[columns[p]] += change * values[p]
        if worst < TOLERANCE and not skipped:
            return True
    return False
