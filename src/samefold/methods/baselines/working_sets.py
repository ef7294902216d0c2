"""A two-class machine whose kernel is too large to hold, solved for some rows at a time."""

from collections.abc import Iterator

import numpy as np

from samefold.features.matrices import batches
from samefold.methods.baselines import smo
from samefold.methods.baselines.base import Matrix
from samefold.methods.baselines.kernels import Distances, gaussian

WORKING_ROWS = 2048
MAX_ROUNDS = 10_000
BATCH_ROWS = 512


def solve_in_pieces(
    rows: Matrix, n_first: int, gamma: float, Cs: np.ndarray
) -> Iterator[tuple[np.ndarray, float, bool]]:
    """For each row of `Cs`: the signed multipliers, the intercept, and whether it converged.

    A row has the C of each class, and the rows rise.
    """
    is_first = np.arange(rows.shape[0]) < n_first
    multipliers, residuals = np.zeros(len(is_first)), np.where(is_first, 1.0, -1.0)
    for C_first, C_second in Cs:
        lower, upper = np.where(is_first, 0, -C_second), np.where(is_first, C_first, 0)
        recent = np.empty(0, int)
        for _ in range(MAX_ROUNDS):
            rising = np.where(multipliers < upper, residuals, -np.inf)
            falling = np.where(multipliers > lower, residuals, np.inf)
            if (gap := rising.max() - falling.min()) < smo.TOLERANCE:
                break
            chosen = _choose(rising, falling, recent)
            distances = Distances(rows[chosen])(rows[chosen])
            np.fill_diagonal(distances, 0)
            kernel, moved = gaussian(distances, gamma, out=distances), multipliers[chosen]
            own = (residuals[chosen] - rising.max()).astype(np.float32)
            tolerance = max(smo.TOLERANCE / 2, gap / 10)
            n_own = is_first[chosen].sum()
            _, converged = smo.optimise(
                kernel, n_own, C_first, C_second, moved, own, tolerance, smo.MAX_STEPS
            )
            if not converged:
                break
            change, multipliers[chosen] = moved - multipliers[chosen], moved
            residuals -= _kernel_times(rows, rows[chosen[change != 0]], gamma, change[change != 0])
            recent = chosen[(lower[chosen] < moved) & (moved < upper[chosen])]
        free = np.isfinite(rising) & np.isfinite(falling)
        intercept = residuals[free].mean() if free.any() else rising.max() - gap / 2
        yield multipliers.copy(), intercept, gap < smo.TOLERANCE


def _choose(rising: np.ndarray, falling: np.ndarray, recent: np.ndarray) -> np.ndarray:
    """The worst violators on each side, and recent free rows, without which rounds zigzag."""
    recent = recent[:: len(recent) // WORKING_ROWS + 1]
    half = WORKING_ROWS // 4
    worst = [np.argpartition(side, half)[:half] for side in (-rising, falling)]
    return np.unique(np.concatenate([recent, *worst]))


def _kernel_times(rows: Matrix, others: Matrix, gamma: float, vector: np.ndarray) -> np.ndarray:
    to_others, product = Distances(others), np.empty(rows.shape[0])
    vector = vector.astype(np.float32)
    for batch in batches(len(product), BATCH_ROWS):
        distances = to_others(rows[batch])
        product[batch] = gaussian(distances, gamma, out=distances) @ vector
    return product
