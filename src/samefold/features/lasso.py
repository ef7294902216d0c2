"""Many small lasso problems, solved by coordinate descent."""

import numpy as np

from samefold.compiled import compiled

MAX_SWEEPS = 10_000


def lasso_codes(rows: np.ndarray, atoms: np.ndarray, alpha: float, tol: float) -> np.ndarray:
    """Each row's minimiser of |row - code @ atoms|² / 2 + alpha |code|₁.

    `atoms` is (k, d), or (rows, k, d) to give each row its own. Descent stops when a whole sweep
    moves no coefficient by more than `tol`.
    """
    grams = atoms @ atoms.swapaxes(-1, -2)
    slopes = rows @ atoms.T if atoms.ndim == 2 else np.einsum("nd,nkd->nk", rows, atoms)
    codes = np.zeros(slopes.shape)
    _descend(grams.reshape(-1, *grams.shape[-2:]), slopes, float(alpha), float(tol), codes)
    return codes


@compiled(fastmath=True, error_model="numpy")
def _descend(
    grams: np.ndarray, slopes: np.ndarray, alpha: float, tol: float, codes: np.ndarray
) -> None:
    """`slopes` holds each atom's product with the residual, and is overwritten."""
    n_rows, n_atoms = codes.shape
    visited = np.empty(n_atoms, np.intp)
    for row in range(n_rows):
        gram, slope, code = grams[row % len(grams)], slopes[row], codes[row]
        for _ in range(MAX_SWEEPS):
            n_visited = 0
            for k in range(n_atoms):  # the other atoms would stay at zero
                visited[n_visited] = k
                n_visited += (code[k] != 0) | (abs(slope[k]) > alpha)
            largest = 0.0
            for position in range(n_visited):
                k = visited[position]
                pull = slope[k] + gram[k, k] * code[k]
                change = (pull - min(max(pull, -alpha), alpha)) / gram[k, k] - code[k]
                code[k] += change
                largest = max(largest, abs(change))
                for other in range(n_atoms):
                    slope[other] -= change * gram[k, other]
            if largest <= tol:
                break
