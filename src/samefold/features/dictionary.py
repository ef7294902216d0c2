"""A semi-supervised dictionary that preserves sparse reconstruction. Reconstructed.

    |X - A D|²/2 + alpha |A|₁ + beta |A - R A|²/2 + gamma |Y - A_labelled W|²/2

is minimised over codes A, atoms D of length at most 1, and a linear map W, one at a time.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.neighbors import NearestNeighbors

from samefold.features.lasso import lasso_codes

CODE_STEPS = 10
START_TOLERANCE = 1e-3


@dataclass(frozen=True)
class Problem:
    X: np.ndarray  # labelled rows first
    Y: np.ndarray  # a row of class indicators for each labelled row
    misfit: sparse.csr_array  # I - R
    alpha: float
    beta: float
    gamma: float

    def objective(self, A: np.ndarray, D: np.ndarray, W: np.ndarray) -> float:
        squares = (
            np.sum((self.X - A @ D) ** 2)
            + self.beta * np.sum((self.misfit @ A) ** 2)
            + self.gamma * np.sum((self.Y - A[: len(self.Y)] @ W) ** 2)
        )
        return float(squares / 2 + self.alpha * np.abs(A).sum())

    def gradient(self, A: np.ndarray, D: np.ndarray, W: np.ndarray) -> np.ndarray:
        """Of the squared terms, by A."""
        gradient = (A @ D - self.X) @ D.T + self.beta * (self.misfit.T @ (self.misfit @ A))
        gradient[: len(self.Y)] += self.gamma * (A[: len(self.Y)] @ W - self.Y) @ W.T
        return gradient

    def safe_steps(self, D: np.ndarray, W: np.ndarray) -> np.ndarray:
        """A step for each entry of A, from a diagonal bound on the curvature (Gershgorin's)."""
        sizes = abs(self.misfit)
        by_row = self.beta * (sizes.T @ sizes.sum(axis=1))
        by_atom = self.gamma * np.abs(W @ W.T).sum(axis=1)
        return 1 / (np.linalg.norm(D, 2) ** 2 + 1e-12 + by_row[:, None] + by_atom)


def reconstruction_weights(X: np.ndarray, n_neighbors: int, alpha: float) -> sparse.csr_array:
    """R: each row's lasso code over its nearest other rows."""
    n_rows, k = len(X), min(n_neighbors, len(X) - 1)
    if k == 0:
        return sparse.csr_array((n_rows, n_rows))
    nearest = NearestNeighbors(n_neighbors=k).fit(X).kneighbors(return_distance=False)
    parts = np.array_split(np.arange(n_rows), min(n_rows, 1 + X.size * k // 2**22))
    codes = np.vstack([lasso_codes(X[p], X[nearest[p]], alpha, START_TOLERANCE) for p in parts])
    places = (np.repeat(np.arange(n_rows), k), nearest.ravel())
    return sparse.csr_array((codes.ravel(), places), shape=(n_rows, n_rows))


def learn_dictionary(
    problem: Problem, n_atoms: int, n_rounds: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[float]]:
    """A, D, W and the objective after each round, which never rises."""
    X, Y = problem.X, problem.Y
    D = X[rng.choice(len(X), n_atoms, replace=n_atoms > len(X))]
    D = D + 0.1 * rng.standard_normal(D.shape) / np.sqrt(X.shape[1])
    D /= np.linalg.norm(D, axis=1, keepdims=True)
    A = lasso_codes(X, D, problem.alpha, START_TOLERANCE)
    W = np.zeros((n_atoms, Y.shape[1]))
    objectives = []
    for _ in range(n_rounds):
        A = _improve_codes(problem, A, D, W)
        _improve_atoms(X, A, D)
        if len(Y):
            W = np.linalg.lstsq(A[: len(Y)], Y)[0]
        objectives.append(problem.objective(A, D, W))
    return A, D, W, objectives


def _improve_codes(problem: Problem, A: np.ndarray, D: np.ndarray, W: np.ndarray) -> np.ndarray:
    """Accelerated proximal steps (FISTA). They can overshoot, and then one plain step is taken."""
    steps = problem.safe_steps(D, W)
    cut = problem.alpha * steps

    def step_from(point: np.ndarray) -> np.ndarray:
        moved = point - steps * problem.gradient(point, D, W)
        return moved - moved.clip(-cut, cut)

    plain = previous = current = step_from(A)
    for count in range(CODE_STEPS - 1):
        previous, current = current, step_from(current + count / (count + 3) * (current - previous))
    return min(plain, current, key=lambda codes: problem.objective(codes, D, W))


def _improve_atoms(X: np.ndarray, A: np.ndarray, D: np.ndarray) -> None:
    """Each used atom in turn becomes the least-squares solution within the unit ball."""
    gram, products = A.T @ A, A.T @ X
    for k in np.flatnonzero(gram.diagonal() > 1e-12):
        atom = D[k] + (products[k] - gram[k] @ D) / gram[k, k]
        D[k] = atom / max(1.0, float(np.linalg.norm(atom)))
