"""The Universum SVM's dual, for one pair of classes."""

import numpy as np

from samefold.compiled import compiled


@compiled()
def solve_dual(
    kernel: np.ndarray,
    signs: np.ndarray,
    C: float,
    Cu: float,
    epsilon: float,
    tol: float,
    max_iter: int,
) -> tuple[np.ndarray, int]:
    """Minimise β'Kβ/2 - Σ yβ + ε Σ|β_u| by coordinate descent. Return β and the passes made.

    Labelled points have signs y = ±1 and 0 ≤ yβ ≤ C. Universum points have sign 0 and |β| ≤ Cu.
    It ends when no update moves its own point's score by more than `tol`.
    """
    n = len(signs)
    beta, scores, order = np.zeros(n), np.zeros(n), np.arange(n)
    state = 1
    for n_passes in range(1, max_iter + 1):
        largest = 0.0
        for position in range(n):
            # A fixed order converges far more slowly than a shuffled one.
            state = state * 48271 % 2147483647
            drawn = position + state % (n - position)
            i = order[drawn]
            order[drawn], order[position] = order[position], i

            free = beta[i] + (signs[i] - scores[i]) / kernel[i, i]
            if signs[i] != 0:
                new = signs[i] * min(max(signs[i] * free, 0.0), C)
            else:
                new = np.sign(free) * min(max(abs(free) - epsilon / kernel[i, i], 0.0), Cu)
            change = new - beta[i]
            if change != 0:
                beta[i] = new
                for j in range(n):
                    scores[j] += change * kernel[i, j]
                largest = max(largest, abs(change) * kernel[i, i])
        if largest <= tol:
            return beta, n_passes
    return beta, max_iter
