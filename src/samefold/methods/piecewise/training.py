"""Minimising the squared hinge loss of signed sums of maxima, by Adam on small batches.

`planes` has the shape (outputs, groups, planes in a group, features + 1). Its last column meets a
constant column of the rows, and is not penalised. Scores keep the rows on their last axis, so that
every inner loop runs over adjacent numbers.
"""

import numpy as np

from samefold.compiled import compiled

BATCH_ROWS = 128
LEARNING_RATE = 0.5
STARTING_SPREAD = 0.5
# The constant column, beside features of mean squared length 1. It sets how fast offsets move.
CONSTANT = 0.35


def group_weights(n_groups: int, signs: tuple[int, ...]) -> np.ndarray:
    """`signs` repeated, and scaled so that a penalty means the same for any number of groups."""
    return np.resize(signs, n_groups) / np.sqrt(n_groups)


def train(
    rows: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    n_planes: int,
    *,
    l1: float,
    l2: float,
    n_steps: int,
    seed: int,
) -> np.ndarray:
    """Planes for `rows`, which end in CONSTANT, and `targets` (rows, outputs) of +1 and -1."""
    rng = np.random.default_rng(seed)
    shape = (targets.shape[1], len(weights), n_planes, rows.shape[1])
    flat = _planes_through_rows(rows, int(np.prod(shape[:-1])), rng)
    planes, weights = flat.reshape(shape), weights.astype(rows.dtype)
    momentum, mean_square = np.zeros_like(flat), np.zeros(len(flat), rows.dtype)
    batches: list[np.ndarray] = []
    for step in range(n_steps):
        if not batches:
            order = rng.permutation(len(rows))
            batch_rows = min(BATCH_ROWS, len(rows))
            batches = list(order[len(rows) % batch_rows :].reshape(-1, batch_rows))
        batch = batches.pop()
        gradient = loss_gradient(planes, weights, rows.take(batch, 0), targets.take(batch, 0))
        rate = LEARNING_RATE * (1 - step / n_steps)
        _adam_step(flat, gradient, momentum, mean_square, step + 1, rate, l1, l2)
    return planes


def outputs(planes: np.ndarray, weights: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """(rows, outputs): the signed sums of maxima."""
    weights = weights.astype(rows.dtype)
    parts = np.array_split(rows, 1 + len(rows) // BATCH_ROWS)
    return np.hstack([weights @ _scores(planes, part).max(axis=2) for part in parts]).T


def loss_gradient(
    planes: np.ndarray, weights: np.ndarray, rows: np.ndarray, targets: np.ndarray
) -> np.ndarray:
    """Of the mean over rows of the outputs' squared hinge losses; one row for each plane."""
    scores = _scores(planes, rows)
    _replace_by_slopes(scores, weights, targets)
    return scores.reshape(-1, len(rows)) @ rows


def _scores(planes: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return (planes.reshape(-1, rows.shape[1]) @ rows.T).reshape(*planes.shape[:-1], len(rows))


def _planes_through_rows(rows: np.ndarray, n_planes: int, rng: np.random.Generator) -> np.ndarray:
    planes = STARTING_SPREAD * rng.standard_normal((n_planes, rows.shape[1]), rows.dtype)
    anchors = rows[rng.integers(len(rows), size=n_planes)]
    planes[:, -1] = -np.einsum("pd,pd->p", planes[:, :-1], anchors[:, :-1]) / CONSTANT
    return planes


@compiled(fastmath=True, error_model="numpy")
def _replace_by_slopes(scores: np.ndarray, weights: np.ndarray, targets: np.ndarray) -> None:
    """Overwrite each score with the loss's derivative by it, which is zero for a group's losers."""
    n_outputs, n_groups, n_planes, n_rows = scores.shape
    best = np.empty((n_groups, n_rows), scores.dtype)
    total, slope = np.empty(n_rows, scores.dtype), np.empty(n_rows, scores.dtype)
    for output in range(n_outputs):
        for i in range(n_rows):
            total[i] = 0
        for group in range(n_groups):
            for i in range(n_rows):
                best[group, i] = scores[output, group, 0, i]
            for plane in range(1, n_planes):
                for i in range(n_rows):
                    best[group, i] = max(best[group, i], scores[output, group, plane, i])
            weight = weights[group]
            for i in range(n_rows):
                total[i] += weight * best[group, i]
        for i in range(n_rows):
            target = targets[i, output]
            slope[i] = -2 * target * max(0.0, 1 - target * total[i]) / n_rows
        for group in range(n_groups):
            weight = weights[group]
            for plane in range(n_planes):
                for i in range(n_rows):
                    change = weight * slope[i]
                    wins = scores[output, group, plane, i] == best[group, i]
                    scores[output, group, plane, i] = change if wins else np.float32(0)


@compiled(fastmath=True, error_model="numpy")
def _adam_step(
    planes: np.ndarray,
    gradient: np.ndarray,
    momentum: np.ndarray,
    mean_square: np.ndarray,
    count: int,
    rate: float,
    l1: float,
    l2: float,
) -> None:
    """One step size for each plane, not each weight, so that rotating the data changes nothing.

    The L1 penalty acts by soft thresholding, which gives exact zeros.
    """
    n_planes, width = planes.shape
    single = np.float32
    rate = rate * np.sqrt(1 - 0.99**count)
    decay, floor = single(2 * l2), single(l1 * l1 * width + 1e-16)
    for p in range(n_planes):
        for k in range(width - 1):
            gradient[p, k] += decay * planes[p, k]
        square = floor
        for k in range(width):
            square += gradient[p, k] * gradient[p, k]
        mean_square[p] += single(0.01) * (square - mean_square[p])
        stride = single(rate) / np.sqrt(mean_square[p])
        for k in range(width):
            # The tiny term keeps an idle plane's momentum out of the slow subnormal range.
            momentum[p, k] += single(0.1) * (gradient[p, k] + single(1e-20) - momentum[p, k])
            planes[p, k] -= stride * momentum[p, k]
        if l1 > 0:
            cut = stride * single(l1)
            for k in range(width - 1):
                planes[p, k] -= min(max(planes[p, k], -cut), cut)
