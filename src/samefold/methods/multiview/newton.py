"""Newton-CG. The pairs of a batch share matrix products, but each takes its own steps."""

import warnings
from collections.abc import Callable

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from samefold.methods.multiview.objective import Objective, inner

FORCING = 0.1  # the relative residual at which a Newton direction is good enough
MAX_CG_STEPS = 500
MAX_HALVINGS = 40
SUFFICIENT_DECREASE = 1e-4


def minimise(objective: Objective, tol: float, max_iter: int) -> tuple[np.ndarray, np.ndarray, int]:
    """The parameters that minimise J, each pair's t'Qt there, and the number of Newton steps."""
    parameters = np.zeros(objective.shape)
    scores = np.zeros((len(objective.design.spans), objective.slots.size))
    on_parameters, on_scores = parameters.copy(), scores.copy()  # the two parts of Qt
    single, target = objective.in_single_precision(), None
    for n_steps in range(max_iter + 1):
        shortfall = _shortfall(objective, scores)
        descent = objective.pull_back(objective.slots.sign * shortfall - on_scores) - on_parameters
        active = shortfall > 0
        precondition = single.preconditioner(active)
        # In the preconditioner's norm, the test does not depend on the columns' units.
        rounded = descent.astype(np.float32)
        size = inner(descent, precondition(rounded))
        if target is None:
            target = tol**2 * size + np.finfo(float).eps ** 2 * objective.n_rows
        if (size <= target).all():
            break
        if n_steps == max_iter:
            message = f"Newton's method did not converge in max_iter={max_iter} steps"
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
            break
        enough = np.maximum(FORCING**2 * size, np.where(size <= target, np.inf, target / 2))
        direction = conjugate_gradients(single, active, rounded, precondition, enough).astype(float)
        change = objective.scores(direction)
        on_direction = objective.penalise_parameters(direction)
        on_change = objective.penalise_scores(change)
        slope = inner(direction, on_parameters) + objective.sum_by_pair(change * on_scores)
        curvature = inner(direction, on_direction) + objective.sum_by_pair(change * on_change)
        steps = _backtrack(objective, scores, change, slope, curvature, inner(descent, direction))
        parameters += steps[:, None, None] * direction
        on_parameters += steps[:, None, None] * on_direction
        scores += steps[objective.slots.pair] * change
        on_scores += steps[objective.slots.pair] * on_change
    penalties = inner(parameters, on_parameters) + objective.sum_by_pair(scores * on_scores)
    return parameters, penalties, n_steps


def conjugate_gradients(
    objective: Objective,
    active: np.ndarray,
    right_side: np.ndarray,
    precondition: Callable[[np.ndarray], np.ndarray],
    enough: np.ndarray,
) -> np.ndarray:
    """Solve (Q + A'A) x = right_side over A's active rows, to a squared residual of `enough`."""
    solution, residual = np.zeros_like(right_side), right_side.copy()
    direction = precondition(residual)
    size = inner(residual, direction)
    for _ in range(MAX_CG_STEPS):
        unsolved = size > enough
        if not unsolved.any():
            break
        scores = objective.scores(direction)
        weighted = objective.penalise_scores(scores)
        scores *= active
        weighted += scores
        product = objective.pull_back(weighted)
        product += objective.penalise_parameters(direction)
        step = _ratio(size, inner(direction, product), unsolved)
        solution += step * direction
        product *= step
        residual -= product
        preconditioned = precondition(residual)
        size, previous = inner(residual, preconditioned), size
        direction *= _ratio(size, previous, unsolved)
        direction += preconditioned
    return solution


def _backtrack(
    objective: Objective,
    scores: np.ndarray,
    change: np.ndarray,
    slope: np.ndarray,
    curvature: np.ndarray,
    promised: np.ndarray,
) -> np.ndarray:
    """Halve each pair's step s until J falls. The penalty grows by 2 s slope + s² curvature."""
    before = objective.sum_by_pair(_shortfall(objective, scores) ** 2)
    rounding = 1e-13 * objective.n_rows * len(scores)
    steps = np.ones(len(before))
    for _ in range(MAX_HALVINGS):
        moved = scores + steps[objective.slots.pair] * change
        growth = objective.sum_by_pair(_shortfall(objective, moved) ** 2) - before
        growth += steps * (2 * slope + steps * curvature)
        too_long = growth > rounding - SUFFICIENT_DECREASE * steps * promised
        if not too_long.any():
            break
        steps[too_long] /= 2
    return steps


def _shortfall(objective: Objective, scores: np.ndarray) -> np.ndarray:
    return np.maximum(objective.slots.counted - objective.slots.sign * scores, 0)


def _ratio(above: np.ndarray, below: np.ndarray, where: np.ndarray) -> np.ndarray:
    return np.divide(above, below, out=np.zeros_like(above), where=where)[:, None, None]
