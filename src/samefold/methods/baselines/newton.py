"""Newton's method for linear models with a squared penalty.

It minimises `loss(W @ Z.T) + sum(penalty * W**2) / 2`. All classes advance together, so that the
work is in matrix products.
"""

import numpy as np

from samefold.methods.baselines.base import Matrix
from samefold.methods.baselines.losses import Loss, SquaredHinge

TOLERANCE = 1e-4  # on the fall that the last step predicts, as a share of the objective
MAX_NEWTON_STEPS = 200
MAX_HALVINGS = 40
MAX_CG_STEPS = 250
CG_TOLERANCE = 1e-2  # on the squared residual
FLAT = 1e-2  # samples with under this share of the mean curvature stay out of the Hessian
CG_COST = 100  # of conjugate gradients with all samples active, in operations per value of Z
TINY = 1e-300


class Newton:
    def __init__(self, Z: Matrix, loss: Loss) -> None:
        self.Z, self.loss = Z, loss
        self.squares, self.single = Z * Z, Z.astype(np.float32)

    def minimise(self, penalty: np.ndarray, starts: list[np.ndarray]) -> tuple[np.ndarray, bool]:
        """The best weights, from the best of `starts`, and whether they converged."""
        candidates = [(W, W @ self.Z.T) for W in starts]
        W, scores = min(candidates, key=lambda pair: self._objective(penalty, *pair).sum())
        objective = self._objective(penalty, W, scores)
        unfinished = np.ones_like(objective, bool)
        for _ in range(MAX_NEWTON_STEPS):
            slopes, curvatures, state = self.loss.derivatives(scores)
            gradient = slopes @ self.Z + penalty * W
            if self._exact_is_cheaper(curvatures):
                step = self._exact_step(penalty[0], W, curvatures > 0, unfinished)
            else:
                step = self._iterated_step(penalty, gradient * unfinished, curvatures, state)
            fall, change = -self._dot(gradient, step), step @ self.Z.T
            unfinished, length = fall > TOLERANCE * objective, np.ones_like(fall)
            for _ in range(MAX_HALVINGS):
                moved = W + length * step, scores + length * change
                reached = self._objective(penalty, *moved)
                too_long = reached > objective * (1 + 1e-12) - length * fall / 100
                if not too_long.any():
                    break
                length[too_long] /= 2
            (W, scores), objective = moved, reached
            if not unfinished.any():
                break
        return W, not unfinished.any()

    def _objective(self, penalty: np.ndarray, W: np.ndarray, scores: np.ndarray) -> np.ndarray:
        return self.loss.value(scores) + self._dot(W, penalty * W) / 2

    def _dot(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        products = np.vecdot(a, b)[:, None]
        return products.sum(keepdims=True) if self.loss.coupled else products

    def _exact_is_cheaper(self, curvatures: np.ndarray) -> bool:
        """With fewer samples inside the margin, a solve is cheaper and iteration is slower."""
        if not (isinstance(self.loss, SquaredHinge) and isinstance(self.Z, np.ndarray)):
            return False
        (n, width), active = self.Z.shape, np.count_nonzero(curvatures) / len(curvatures)
        side = min(active, width)
        return side**2 * (active + width) * active <= CG_COST * n * width * n

    def _exact_step(
        self, penalty: float, W: np.ndarray, active: np.ndarray, unfinished: np.ndarray
    ) -> np.ndarray:
        """For the squared hinge, a step ends at a ridge regression on the active samples."""
        step = np.zeros_like(W)
        for k in np.flatnonzero(unfinished):
            roots = np.sqrt(self.loss.weights[k, active[k]])
            rows, signs = roots[:, None] * self.Z[active[k]], roots * self.loss.signs[k, active[k]]
            is_tall = len(rows) >= rows.shape[1]
            gram = rows.T @ rows if is_tall else rows @ rows.T
            gram.flat[:: len(gram) + 1] += penalty / 2 + 1e-14 * gram.diagonal()
            solved = np.linalg.solve(gram, signs @ rows if is_tall else signs)
            step[k] = (solved if is_tall else solved @ rows) - W[k]
        return step

    def _iterated_step(
        self, penalty: np.ndarray, gradient: np.ndarray, curvatures: np.ndarray, state: np.ndarray
    ) -> np.ndarray:
        """Conjugate gradients, scaled by the Hessian's diagonal, with products in float32."""
        diagonal = curvatures @ self.squares + penalty + TINY
        Z, state = self.single, state.astype(np.float32)
        curved = (curvatures > FLAT * curvatures.mean(axis=1, keepdims=True)).any(axis=0)
        if curved.mean() < 0.8:
            Z, state = Z[curved], state.compress(curved, axis=1)

        def precondition(residual: np.ndarray) -> np.ndarray:
            scaled = residual / diagonal
            # Adding one vector to every class changes no probability, so steps leave that out.
            return scaled - scaled.sum(axis=0) / len(scaled) if self.loss.coupled else scaled

        step, residual = np.zeros_like(gradient), -gradient
        direction = precondition(residual)
        size = self._dot(residual, direction)
        enough = CG_TOLERANCE * size
        for _ in range(MAX_CG_STEPS):
            change = direction.astype(np.float32) @ Z.T
            product = self.loss.curve(state, change) @ Z + penalty * direction
            length = size / (self._dot(direction, product) + TINY)
            step += length * direction
            residual -= length * product
            scaled = precondition(residual)
            size, previous = self._dot(residual, scaled), size
            if (size <= enough).all():
                break
            direction = scaled + size / (previous + TINY) * direction
        return step
