"""Shahbaba and Neal's mixture of multinomial logit models, with conjugate gates."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from samefold.methods.bayes.engine import Expert, Gate
from samefold.methods.bayes.families import GaussianGated
from samefold.methods.bayes.gates import DiagonalGate
from samefold.methods.bayes.hinge import INTERCEPT_VARIANCE
from samefold.methods.bayes.partition import Partition, with_constant
from samefold.methods.bayes.priors import Prior

LOGIT_VARIANCE = 1.5  # a difference of two logits then spreads as a probit score does, times 1.7
CURVATURE = 0.25  # of the likelihood, as the mass matrix takes it
LEAPFROGS = 4
FIRST_STEPS = 10


@dataclass(kw_only=True, repr=False, eq=False)
class DPMNL(GaussianGated):
    """A Dirichlet-process mixture with diagonal Gaussian gates and softmax experts.

    The parameters are described in `mixture.SampledClassifier` and in `families`.
    """

    _gate_type = DiagonalGate

    def _parts(
        self, X: np.ndarray, codes: np.ndarray, prior: Prior, rng: np.random.Generator
    ) -> tuple[Gate, Expert]:
        expert = SoftmaxExpert(X, codes, prior.precision / LOGIT_VARIANCE, rng)
        return self._gate(X, codes, expert, prior, rng), expert

    def _probabilities(self, scores: np.ndarray) -> np.ndarray:
        return softmax(scores, axis=1)


class SoftmaxExpert:
    """Hamiltonian Monte Carlo, in all clusters at once and accepted in each on its own.

    The mass matrix X'X/4 + precision I is near the posterior's curvature, so a few long leapfrog
    steps do the work of hundreds of plain ones.
    """

    def __init__(
        self, X: np.ndarray, codes: np.ndarray, precision: float, rng: np.random.Generator
    ) -> None:
        self.precision, self.rng = precision, rng
        self.constant = np.sqrt(INTERCEPT_VARIANCE * precision)  # one precision then serves all
        self.rows, self.truth = with_constant(X, self.constant), np.eye(codes.max() + 1)[codes]
        self.weights = np.empty(0)

    def assign(self, partition: Partition) -> None:
        self.partition = partition
        self.own_rows, self.own_truth = partition.sort(self.rows), partition.sort(self.truth)
        self.gains = partition.ridge_gains(self.own_rows, self.precision / CURVATURE)
        if not self.weights.size:
            self._start()

    def update(self) -> float:
        partition, rng, position = self.partition, self.rng, self.weights
        momentum = np.sqrt(self.precision) * rng.standard_normal(position.shape)
        momentum += partition.cross(
            self.own_rows, np.sqrt(CURVATURE) * rng.standard_normal(self.truth.shape)
        )
        step = rng.uniform(0.5, 1.5, (len(position), 1, 1)) * (1 + position[0].size) ** -0.25
        log_likelihood, log_density, gradient = self.evaluate(position)
        before = self._kinetic_energy(momentum) - log_density
        for _ in range(LEAPFROGS):
            momentum += step / 2 * gradient
            position = position + step * self._velocity(momentum)
            _, log_density, gradient = self.evaluate(position)
            momentum += step / 2 * gradient
        after = self._kinetic_energy(momentum) - log_density
        accepted = rng.exponential(size=len(after)) > after - before
        self.weights = np.where(accepted[:, None, None], position, self.weights)
        return log_likelihood

    def evaluate(self, weights: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        """The mean log-likelihood, and each cluster's log posterior with its gradient."""
        partition = self.partition
        logits = np.asfortranarray(partition.multiply(self.own_rows, weights))
        logits -= logits.max(axis=1, keepdims=True)
        odds = np.exp(logits)
        totals = odds.sum(axis=1, keepdims=True)
        fits = np.einsum("nc,nc->n", logits, self.own_truth)[:, None] - np.log(totals)
        log_density = partition.sums(fits)[:, 0] - self.precision / 2 * (weights**2).sum((1, 2))
        gradient = partition.cross(self.own_rows, self.own_truth - odds / totals)
        return fits.mean(), log_density, gradient - self.precision * weights

    def log_likelihoods(self) -> np.ndarray:
        return self._log_likelihoods(self.weights, slice(None))

    def vectors(self) -> np.ndarray:
        return np.sqrt(self.precision) * self.weights.reshape(len(self.weights), -1)

    def set_vectors(self, vectors: np.ndarray) -> None:
        self.weights = self._unpack(vectors)

    def log_likelihoods_of(self, vectors: np.ndarray, members: np.ndarray) -> np.ndarray:
        return self._log_likelihoods(self._unpack(vectors), members)

    def coefficients(self) -> np.ndarray:
        """The draw, moved towards the mode: like the hinge experts' means, that is less noisy."""
        weights = self._climb(self.weights, 3)
        weights[:, -1] *= self.constant
        return weights

    def _unpack(self, vectors: np.ndarray) -> np.ndarray:
        return vectors.reshape(len(vectors), -1, self.truth.shape[1]) / np.sqrt(self.precision)

    def _log_likelihoods(self, weights: np.ndarray, members: np.ndarray | slice) -> np.ndarray:
        count, width, n_classes = weights.shape
        maps = weights.swapaxes(1, 2).reshape(-1, width)
        logits = (maps @ self.rows[members].T).reshape(count, n_classes, -1)
        logits -= logits.max(axis=1, keepdims=True)
        own = np.einsum("tcn,nc->tn", logits, self.truth[members])
        return own - np.log(np.exp(logits).sum(axis=1))

    def _start(self) -> None:
        shape = (self.partition.n_clusters, self.rows.shape[1], self.truth.shape[1])
        self.weights = self._climb(np.zeros(shape), FIRST_STEPS)

    def _climb(self, weights: np.ndarray, steps: int) -> np.ndarray:
        """The true curvature is at most twice the mass, so half steps never descend."""
        for _ in range(steps):
            weights = weights + self._velocity(self.evaluate(weights)[2]) / 2
        return weights

    def _velocity(self, momentum: np.ndarray) -> np.ndarray:
        """The inverse mass times the momentum, by Woodbury's identity."""
        explained = self.partition.multiply(self.own_rows, momentum)
        return (momentum - self.partition.cross(self.gains, explained)) / self.precision

    def _kinetic_energy(self, momentum: np.ndarray) -> np.ndarray:
        return (momentum * self._velocity(momentum)).sum(axis=(1, 2)) / 2
