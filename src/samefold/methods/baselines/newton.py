"""Newton's method with conjugate gradients, for linear models with a squared penalty.

It minimises `loss(Z @ W) + sum(penalty * W**2) / 2`. All classes advance together, so that the
work is in matrix products. Arrays hold one row for each class.
"""

from typing import Protocol

import numpy as np

from samefold.methods.baselines.base import Matrix

TOLERANCE = 1e-6  # on the fall that a step predicts, as a share of the objective
MAX_NEWTON_STEPS = 200
MAX_CG_STEPS = 250
CG_TOLERANCE = 1e-2  # on the squared residual
MAX_HALVINGS = 40
TINY = 1e-300


class Loss(Protocol):
    shape: tuple[int, int]  # of the scores
    coupled: bool  # if not, each class is a problem of its own

    def value(self, scores: np.ndarray) -> np.ndarray:
        """A column, with one value for each problem."""

    def derivatives(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The gradient, and the Hessian's diagonal. `curve` then refers to these scores."""

    def curve(self, change: np.ndarray) -> np.ndarray:
        """The Hessian times a change of the scores, which it may overwrite."""


def minimise(
    Z: Matrix, squares: Matrix, loss: Loss, penalty: np.ndarray, W: np.ndarray
) -> tuple[np.ndarray, bool]:
    """The best weights, starting from W, and whether they converged. `squares` is Z * Z."""
    scores = W @ Z.T
    objective = loss.value(scores) + _dot(loss, W, penalty * W) / 2
    for _ in range(MAX_NEWTON_STEPS):
        slopes, curvatures = loss.derivatives(scores)
        gradient = slopes @ Z + penalty * W
        diagonal = curvatures @ squares + penalty + TINY
        step = _newton_step(Z, loss, penalty, gradient, diagonal)
        fall, change = -_dot(loss, gradient, step), step @ Z.T
        unfinished, length = fall > TOLERANCE * objective, np.ones_like(fall)
        for _ in range(MAX_HALVINGS):
            new_W, new_scores = W + length * step, scores + length * change
            reached = loss.value(new_scores) + _dot(loss, new_W, penalty * new_W) / 2
            too_long = reached > objective * (1 + 1e-12) - length * fall / 100
            if not too_long.any():
                break
            length[too_long] /= 2
        W, scores, objective = new_W, new_scores, reached
        if not unfinished.any():
            return W, True
    return W, False


def _newton_step(
    Z: Matrix, loss: Loss, penalty: np.ndarray, gradient: np.ndarray, diagonal: np.ndarray
) -> np.ndarray:
    def precondition(residual: np.ndarray) -> np.ndarray:
        scaled = residual / diagonal
        # Adding one vector to every class changes no probability, so steps leave that out.
        return scaled - scaled.mean(axis=0) if loss.coupled else scaled

    step, residual = np.zeros_like(gradient), -gradient
    direction = precondition(residual)
    size = _dot(loss, residual, direction)
    enough = CG_TOLERANCE * size
    for _ in range(MAX_CG_STEPS):
        curved = loss.curve(direction @ Z.T) @ Z + penalty * direction
        length = size / (_dot(loss, direction, curved) + TINY)
        step += length * direction
        residual -= length * curved
        scaled = precondition(residual)
        size, previous = _dot(loss, residual, scaled), size
        if (size <= enough).all():
            break
        direction = scaled + size / (previous + TINY) * direction
    return step


def _dot(loss: Loss, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    products = np.vecdot(a, b)[:, None]
    return products.sum(keepdims=True) if loss.coupled else products
