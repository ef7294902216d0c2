"""The samplers' inner loops. Rows are sorted by cluster: cluster t is bounds[t]:bounds[t + 1].

Nothing here draws random numbers, and every array is C-contiguous.
"""

import numpy as np

from samefold.compiled import compiled

kernel = compiled(fastmath={"reassoc", "contract"}, error_model="numpy")
BLOCK = 256  # rows scored at a time, so that they stay in cache


@kernel
def multiply(rows: np.ndarray, bounds: np.ndarray, matrices: np.ndarray) -> np.ndarray:
    """Each row times its own cluster's matrix."""
    products = np.empty((len(rows), matrices.shape[2]))
    for t in range(len(matrices)):
        start, stop = bounds[t], bounds[t + 1]
        if stop > start:
            np.dot(rows[start:stop], matrices[t], products[start:stop])
    return products


@kernel
def cross(left: np.ndarray, bounds: np.ndarray, right: np.ndarray) -> np.ndarray:
    """left' right within each cluster."""
    products = np.zeros((len(bounds) - 1, left.shape[1], right.shape[1]))
    for t in range(len(products)):
        start, stop = bounds[t], bounds[t + 1]
        if stop > start:
            np.dot(left[start:stop].T, right[start:stop], products[t])
    return products


@kernel
def _solve_factored(lower: np.ndarray, vector: np.ndarray) -> None:
    """Overwrite `vector` with (LL')⁻¹ vector."""
    for i in range(len(vector)):
        total = vector[i]
        for j in range(i):
            total -= lower[i, j] * vector[j]
        vector[i] = total / lower[i, i]
    for i in range(len(vector) - 1, -1, -1):
        vector[i] /= lower[i, i]
        value = vector[i]
        for j in range(i):
            vector[j] -= lower[i, j] * value


@kernel
def _factor(gram: np.ndarray, diagonal: np.ndarray, lower: np.ndarray) -> None:
    """Cholesky's factor of gram + diag(diagonal). At these sizes LAPACK's overhead would rule."""
    for i in range(len(gram)):
        for j in range(i + 1):
            total = gram[i, j]
            for k in range(j):
                total -= lower[i, k] * lower[j, k]
            if j < i:
                lower[i, j] = total / lower[j, j]
            else:  # the gram matrix cannot lower a pivot, but rounding could
                lower[i, i] = np.sqrt(max(total, 0.0) + diagonal[i])


@kernel
def weighted_ridge(
    rows: np.ndarray, bounds: np.ndarray, variances: np.ndarray, targets: np.ndarray
) -> np.ndarray:
    """Posterior means of N(0, I) weights, given targets = rows @ weights + noise.

    variances: (outputs, n). targets: (sets, outputs, n). Returns (sets, clusters, outputs, width).
    """
    sets, outputs, _ = targets.shape
    width = rows.shape[1]
    weights = np.zeros((sets, len(bounds) - 1, outputs, width))
    ones = np.full(width, 1.0)
    for t in range(len(bounds) - 1):
        start, stop = bounds[t], bounds[t + 1]
        size = stop - start
        if size == 0:
            continue
        own, wide = rows[start:stop], size < width
        side = min(size, width)
        gram, lower = np.empty((side, side)), np.empty((side, side))
        scaled, dual = np.empty((size, width)), np.empty(size)
        if wide:
            np.dot(own, own.T, gram)
        for m in range(outputs):
            noise = variances[m, start:stop]
            if not wide:
                for i in range(size):
                    precision = 1 / noise[i]
                    for j in range(width):
                        scaled[i, j] = own[i, j] * precision
                np.dot(own.T, scaled, gram)
            _factor(gram, noise if wide else ones, lower)
            for s in range(sets):
                for i in range(size):
                    dual[i] = targets[s, m, start + i] / (1.0 if wide else noise[i])
                if wide:
                    _solve_factored(lower, dual)
                weight = weights[s, t, m]
                for i in range(size):
                    for j in range(width):
                        weight[j] += dual[i] * own[i, j]
                if not wide:
                    _solve_factored(lower, weight)
    return weights


@kernel
def solve_rows(
    grams: np.ndarray, bounds: np.ndarray, diagonals: np.ndarray, vectors: np.ndarray
) -> None:
    """Overwrite each row of `vectors` with (its cluster's gram + diag(its diagonal))⁻¹ row."""
    lower = np.empty((grams.shape[1], grams.shape[1]))
    for t in range(len(grams)):
        for i in range(bounds[t], bounds[t + 1]):
            _factor(grams[t], diagonals[i], lower)
            _solve_factored(lower, vectors[i])


@kernel
def invert_lower(lowers: np.ndarray) -> np.ndarray:
    """The inverses of a stack of lower triangular matrices."""
    inverses = np.zeros(lowers.shape)
    for t in range(len(lowers)):
        for i in range(lowers.shape[1]):
            row, pivot = inverses[t, i], 1 / lowers[t, i, i]
            row[i] = pivot
            for k in range(i):
                factor, earlier = lowers[t, i, k] * pivot, inverses[t, k]
                for j in range(k + 1):
                    row[j] -= factor * earlier[j]
    return inverses


@kernel
def squared_norms(rows: np.ndarray, maps: np.ndarray, shifts: np.ndarray) -> np.ndarray:
    """|maps[t] @ row - shifts[t]|², as (clusters, n)."""
    norms = np.zeros((len(maps), len(rows)))
    for start in range(0, len(rows), BLOCK):
        block = rows[start : start + BLOCK]
        mapped = np.empty((maps.shape[1], len(block)))
        for t in range(len(maps)):
            np.dot(maps[t], block.T, mapped)
            total = norms[t, start : start + BLOCK]
            for j in range(len(mapped)):
                shift = shifts[t, j]
                for i in range(len(block)):
                    total[i] += (mapped[j, i] - shift) ** 2
    return norms


@kernel
def student_tails(rows: np.ndarray, centres: np.ndarray, scales: np.ndarray) -> np.ndarray:
    """Σ_j log(1 + scales[t, j] (row[j] - centres[t, j])²), as (clusters, n), with few logs."""
    tails = np.empty((len(centres), len(rows)))
    for t in range(len(centres)):
        for i in range(len(rows)):
            total, product = 0.0, 1.0
            for j in range(rows.shape[1]):
                product *= 1 + scales[t, j] * (rows[i, j] - centres[t, j]) ** 2
                if product > 1e100:
                    total, product = total + np.log(product), 1.0
            tails[t, i] = total + np.log(product)
    return tails


@kernel
def hinge_losses(rows: np.ndarray, maps: np.ndarray, signs: np.ndarray) -> np.ndarray:
    """Σ_m max(0, 1 - signs[m] maps[t, m] @ row), as (clusters, n). signs: (outputs, n)."""
    losses = np.zeros((len(maps), len(rows)))
    for start in range(0, len(rows), BLOCK):
        block = rows[start : start + BLOCK]
        mapped = np.empty((maps.shape[1], len(block)))
        for t in range(len(maps)):
            np.dot(maps[t], block.T, mapped)
            total = losses[t, start : start + BLOCK]
            for m in range(len(mapped)):
                sign = signs[m, start : start + BLOCK]
                for i in range(len(block)):
                    loss = 1 - sign[i] * mapped[m, i]
                    total[i] += loss if loss > 0 else 0.0
    return losses


@kernel
def choose(log_weights: np.ndarray, uniforms: np.ndarray) -> np.ndarray:
    """For each column, a row with probability proportional to exp(log_weights)."""
    count = len(log_weights)
    chosen, running = np.zeros(len(uniforms), np.intp), np.empty(count)
    for i in range(len(uniforms)):
        top, total = log_weights[0, i], 0.0
        for t in range(count):
            top = max(top, log_weights[t, i])
        for t in range(count):
            if log_weights[t, i] > top - 37:  # anything less vanishes in the sum
                total += np.exp(log_weights[t, i] - top)
            running[t] = total
        for t in range(count - 1):
            chosen[i] += running[t] <= uniforms[i] * total
    return chosen
