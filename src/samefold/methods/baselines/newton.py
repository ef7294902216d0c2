"""Newton's method for linear models with a squared penalty.

It minimises `loss(W @ Z.T) + sum(penalty * W**2) / 2`. Classes advance together, so that the
work is in matrix products.
"""

from copy import copy
from typing import NamedTuple, Self

import numpy as np

from samefold.features.matrices import batches
from samefold.methods.baselines.base import Matrix
from samefold.methods.baselines.losses import Loss, SquaredHinge

TOLERANCE = 1e-4  # on the fall that the last step predicts, as a share of the objective
MAX_NEWTON_STEPS = 200
MAX_HALVINGS = 40
MAX_CG_STEPS = 250
CG_TOLERANCE = 1e-2  # on the squared residual
FLAT = 1e-2  # samples with under this share of the mean curvature stay out of the Hessian
CG_COST = 100  # of conjugate gradients with all samples active, in operations per value of Z
MANY_PROBLEMS = 16
BLOCK_PROBLEMS = 64  # enough for fast products, and few enough to stay in the processor's cache
TINY = 1e-300


class Point(NamedTuple):
    W: np.ndarray
    scores: np.ndarray
    objective: np.ndarray  # a column, with one value for each problem

    def part(self, problems: np.ndarray) -> "Point":
        return Point(self.W[problems], self.scores[problems], self.objective[problems])


class Newton:
    def __init__(self, Z: Matrix, loss: Loss) -> None:
        self.Z, self.loss = Z, loss
        self.squares, self.single = Z * Z, Z.astype(np.float32)

    def minimise(self, penalty: np.ndarray, starts: list[np.ndarray]) -> tuple[np.ndarray, bool]:
        """The best weights, from the best of `starts`, and whether they converged."""
        if self.loss.coupled:
            return self._minimise(penalty, starts)
        solved = [
            self._part(block)._minimise(penalty, [W[block] for W in starts])
            for block in batches(len(starts[0]), BLOCK_PROBLEMS)
        ]
        return np.vstack([W for W, _ in solved]), all(converged for _, converged in solved)

    def _part(self, problems: np.ndarray | slice) -> Self:
        part = copy(self)
        part.loss = self.loss.part(problems)
        return part

    def _minimise(self, penalty: np.ndarray, starts: list[np.ndarray]) -> tuple[np.ndarray, bool]:
        """A problem leaves once it has converged, so that the slowest do not hold up the rest."""
        points = (self._point(penalty, W, W @ self.Z.T) for W in starts)
        point = min(points, key=lambda point: point.objective.sum())
        solved, left, newton = np.empty_like(point.W), np.arange(len(point.W)), self
        for _ in range(MAX_NEWTON_STEPS):
            step, fall = newton._step(penalty, point)
            unfinished = (fall > TOLERANCE * point.objective)[:, 0]
            point = newton._search(penalty, point, step, step @ self.Z.T, fall)
            solved[left] = point.W
            if not unfinished.any():
                return solved, True
            if not unfinished.all():
                left, point = left[unfinished], point.part(unfinished)
                newton = newton._part(unfinished)
        return solved, False

    def _step(self, penalty: np.ndarray, point: Point) -> tuple[np.ndarray, np.ndarray]:
        """Newton's step, and the fall that it predicts."""
        slopes, curvatures, state = self.loss.derivatives(point.scores)
        gradient = slopes @ self.Z + penalty * point.W
        if self._exact_is_cheaper(curvatures):
            step = self._exact_step(penalty[0], point.W, curvatures > 0)
        else:
            step = self._iterated_step(penalty, gradient, curvatures, state)
        return step, -self._dot(gradient, step)

    def _search(
        self,
        penalty: np.ndarray,
        start: Point,
        step: np.ndarray,
        change: np.ndarray,
        fall: np.ndarray,
        halvings: int = MAX_HALVINGS,
    ) -> Point:
        """Halve each problem's step, and its `change` of the scores, until its objective falls."""
        reached = self._point(penalty, start.W + step, start.scores + change)
        too_long = (reached.objective > start.objective * (1 + 1e-12) - fall / 100)[:, 0]
        if not (too_long.any() and halvings):
            return reached
        if too_long.all():
            return self._search(penalty, start, step / 2, change / 2, fall / 2, halvings - 1)
        halves = step[too_long] / 2, change[too_long] / 2, fall[too_long] / 2
        nearer = self._part(too_long)._search(penalty, start.part(too_long), *halves, halvings - 1)
        for whole, part in zip(reached, nearer, strict=True):
            whole[too_long] = part
        return reached

    def _point(self, penalty: np.ndarray, W: np.ndarray, scores: np.ndarray) -> Point:
        return Point(W, scores, self.loss.value(scores) + self._dot(W, penalty * W) / 2)

    def _dot(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        products = np.vecdot(a, b)[:, None]
        return products.sum(keepdims=True) if self.loss.coupled else products

    def _exact_is_cheaper(self, curvatures: np.ndarray) -> bool:
        """With fewer samples inside the margin, a solve is cheaper and iteration is slower."""
        if not (isinstance(self.loss, SquaredHinge) and isinstance(self.Z, np.ndarray)):
            return False
        (n, width), active = self.Z.shape, np.count_nonzero(curvatures) / len(curvatures)
        if len(curvatures) >= MANY_PROBLEMS and active > max(2 * width, n / 8):
            return False  # a few products then serve all problems, while each needs its own solve
        side = min(active, width)
        return side**2 * (active + width) * active <= CG_COST * n * width * n

    def _exact_step(self, penalty: float, W: np.ndarray, active: np.ndarray) -> np.ndarray:
        """For the squared hinge, a step ends at a ridge regression on the active samples."""
        step = np.zeros_like(W)
        for k, inside in enumerate(map(np.flatnonzero, active)):
            roots = np.sqrt(self.loss.weights[k][inside])
            rows, signs = roots[:, None] * self.Z[inside], roots * self.loss.signs[k][inside]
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
        Z, state = self.single, state.astype(np.float32, copy=False)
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
