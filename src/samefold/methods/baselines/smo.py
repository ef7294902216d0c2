"""Sequential minimal optimisation with second-order selection (Fan, Chen and Lin, 2005).

The variables are signed multipliers: in [0, C] for a pair's first class and [-C, 0] for its
second, each with its own C, and sum to zero. A row's residual is its sign less
`kernel @ multipliers`. At the optimum, no row that can rise has a larger residual than a row that
can fall.

The passes over rows have no branches, so that they compile to vector instructions.
"""

import numpy as np

from samefold.compiled import compiled

TOLERANCE = 1e-3  # libsvm's
MAX_STEPS = 10_000_000
BLOCKED = np.float32(-1e30)  # added to the rows that cannot move in a direction
LEAST_CURVATURE = np.float32(1e-12)
ROW_BITS = 2**32 - 1

_compiled = compiled(error_model="numpy", fastmath={"contract"}, nogil=True)


@_compiled
def _ranked(value: np.float32, row: int) -> np.int64:
    """An integer that sorts as `value` does and holds `row`: its maximum is a vectorised argmax."""
    bits = np.int64(np.float32(value).view(np.int32))
    return ((bits ^ ((bits >> 31) & 0x7FFFFFFF)) << 32) | row


@_compiled
def optimise(
    kernel: np.ndarray,
    n_first: int,
    C_first: float,
    C_second: float,
    multipliers: np.ndarray,
    residuals: np.ndarray,
    tolerance: float,
    max_steps: int,
) -> tuple[float, bool]:
    """Improve `multipliers` and `residuals` in place. Return the intercept, and if it converged.

    The first `n_first` rows are the first class's. The kernel's diagonal is 1.
    """
    n = len(residuals)
    rising, falling = np.empty(n, np.float32), np.empty(n, np.float32)
    for t in range(n):
        lower, upper = (0.0, C_first) if t < n_first else (-C_second, 0.0)
        rising[t] = 0 if multipliers[t] < upper else BLOCKED
        falling[t] = 0 if multipliers[t] > lower else BLOCKED

    i, j, step, gap = 0, 0, 0.0, 0.0
    for steps_left in range(max_steps, -1, -1):
        row_i, row_j, moved, best = kernel[i], kernel[j], np.float32(step), -(2**63)
        for t in range(n):
            residual = residuals[t] - moved * (row_i[t] - row_j[t])
            residuals[t] = residual
            best = max(best, _ranked(residual + rising[t], t))
        i = best & ROW_BITS

        row_i, top, best, widest = kernel[i], residuals[i], -(2**63), -(2**63)
        for t in range(n):
            rise = top - residuals[t] + falling[t]
            curvature = max(np.float32(1) - row_i[t], LEAST_CURVATURE)
            best = max(best, _ranked(rise * abs(rise) / curvature, t))
            widest = max(widest, _ranked(rise, t))
        j, gap = best & ROW_BITS, top - residuals[widest & ROW_BITS]
        if gap < tolerance or not steps_left:
            break

        upper_i, lower_j = C_first if i < n_first else 0.0, 0.0 if j < n_first else -C_second
        room_i, room_j = upper_i - multipliers[i], multipliers[j] - lower_j
        step = (top - residuals[j]) / (2 * max(1 - row_i[j], LEAST_CURVATURE))
        step = min(step, min(room_i, room_j))
        multipliers[i] = upper_i if step == room_i else multipliers[i] + step
        multipliers[j] = lower_j if step == room_j else multipliers[j] - step
        rising[i], falling[i] = BLOCKED if step == room_i else 0, 0
        falling[j], rising[j] = BLOCKED if step == room_j else 0, 0

    total, n_free = 0.0, 0
    for t in range(n):
        if rising[t] == 0 and falling[t] == 0:
            total, n_free = total + residuals[t], n_free + 1
    return total / n_free if n_free else residuals[i] - gap / 2, gap < tolerance


@_compiled
def _copy(source: np.ndarray, target: np.ndarray) -> None:
    for t in range(len(source)):  # slice assignment takes seconds to compile
        target[t] = source[t]


@_compiled
def solve_pairs(
    kernel: np.ndarray,
    starts: np.ndarray,
    Cs: np.ndarray,
    weights: np.ndarray,
    intercepts: np.ndarray,
    scratch: np.ndarray,
    max_steps: int,
) -> bool:
    """Fill `weights` and `intercepts` (see `Machines`) for every pair of classes and rising C.

    `Cs` has a column for each class. Each row starts from the last one's solution, so the path
    costs nothing once no multiplier is at its bound. With over two classes, `scratch` must hold the
    largest pair's kernel.
    """
    n_classes, all_converged = len(starts) - 1, True
    for a in range(n_classes):
        for b in range(a + 1, n_classes):
            n_first = starts[a + 1] - starts[a]
            n = n_first + starts[b + 1] - starts[b]
            rows, multipliers = np.empty(n, np.int64), np.empty(n, np.float64)
            residuals = np.empty(n, np.float32)
            for t in range(n):
                rows[t] = starts[a] + t if t < n_first else starts[b] + t - n_first
                multipliers[t], residuals[t] = 0, 1 if t < n_first else -1
            own = kernel
            if n_classes > 2:
                own = scratch[: n * n].reshape((n, n))
                for t in range(n):
                    _copy(kernel[rows[t], starts[a] : starts[a + 1]], own[t, :n_first])
                    _copy(kernel[rows[t], starts[b] : starts[b + 1]], own[t, n_first:])
            for c in range(len(Cs)):
                intercept, converged = optimise(
                    own, n_first, Cs[c, a], Cs[c, b], multipliers, residuals, TOLERANCE, max_steps
                )
                all_converged &= converged
                intercepts[c, a, b], intercepts[c, b, a] = intercept, -intercept
                for t in range(n):
                    weights[rows[t], c, b if t < n_first else a] = abs(multipliers[t])
    return all_converged
