"""Max-margin experts: on the inputs (iSVM), and on a learned projection of them (MMLDP)."""

import numpy as np

from samefold.methods.bayes import hinge
from samefold.methods.bayes.partition import Partition, with_constant

LATENT_WEIGHT_PRECISION = 10.0
WIDEST_INTERWOVEN = 32  # features; beyond that the extra step costs more than it gains


class MarginExpert:
    """f = W'x + b, with weights of this prior precision."""

    def __init__(
        self, X: np.ndarray, signs: np.ndarray, precision: float, C: float, rng: np.random.Generator
    ) -> None:
        self.signs, self.precision, self.C, self.rng = signs, precision, C, rng
        self.extended = with_constant(X)
        self.deviations = hinge.prior_deviations(X.shape[1], precision)
        self.started = False

    def assign(self, partition: Partition) -> None:
        self.partition = partition
        self.own_rows, self.own_signs = partition.sort(self.extended), partition.sort(self.signs)
        if not self.started:
            self._draw_given(hinge.first_observations(self.own_signs, self.C, self.rng))
            self.started = True

    def update(self) -> float:
        scores = self.partition.multiply(self.own_rows, self.weights)
        return self._draw_given(hinge.observe(scores, self.own_signs, self.C, self.rng))

    def _draw_given(self, seen: hinge.Observations) -> float:
        self.weights, self.mean_weights = hinge.draw_weights(
            self.own_rows[:, :-1], self.precision, seen, self.partition, self.rng
        )
        return seen.log_likelihood

    def log_likelihoods(self) -> np.ndarray:
        return hinge.log_likelihoods(self.extended, self.weights, self.signs, self.C)

    def coefficients(self) -> np.ndarray:
        return self.mean_weights

    def vectors(self) -> np.ndarray:
        return (self.weights / self.deviations).reshape(len(self.weights), -1)

    def set_vectors(self, vectors: np.ndarray) -> None:
        self.weights = self._unpack(vectors)

    def log_likelihoods_of(self, vectors: np.ndarray, members: np.ndarray) -> np.ndarray:
        rows, signs = self.extended[members], self.signs[members]
        return hinge.log_likelihoods(rows, self._unpack(vectors), signs, self.C)

    def _unpack(self, vectors: np.ndarray) -> np.ndarray:
        return vectors.reshape(len(vectors), -1, self.signs.shape[1]) * self.deviations


class ProjectionExpert:
    """z = A'x + e and f = W'z + b, where A has this prior precision and e is standard normal.

    The state holds e, not z. A row that changes cluster thus takes its noise along and gets a new
    z; if it kept z, which suits only its present cluster, no row would ever move.
    """

    def __init__(
        self,
        X: np.ndarray,
        signs: np.ndarray,
        n_components: int,
        precision: float,
        C: float,
        rng: np.random.Generator,
    ) -> None:
        self.X, self.signs, self.precision, self.C, self.rng = X, signs, precision, C, rng
        self.noise = rng.standard_normal((len(X), n_components))
        self.deviations = hinge.prior_deviations(n_components, LATENT_WEIGHT_PRECISION)
        self.interweaves = n_components >= signs.shape[1] and X.shape[1] <= WIDEST_INTERWOVEN
        self.started = False

    def assign(self, partition: Partition) -> None:
        self.partition = partition
        self.own_rows, self.own_signs = partition.sort(self.X), partition.sort(self.signs)
        self.gains = partition.ridge_gains(self.own_rows, self.precision)
        if not self.started:
            self._start()
        self.projected = partition.multiply(self.own_rows, self.projection)

    def update(self) -> float:
        partition = self.partition
        noiseless = partition.multiply(with_constant(self.projected), self.weights)
        scores = noiseless + partition.multiply(partition.sort(self.noise), self.weights[:, :-1])
        seen = hinge.observe(scores, self.own_signs, self.C, self.rng)
        noise = hinge.draw_latent_noise(noiseless, self.weights[:, :-1], seen, partition, self.rng)
        if self.interweaves:
            self._draw_direction(noise, seen)
        self._draw_given(self.projected + noise, seen)
        return seen.log_likelihood

    def log_likelihoods(self) -> np.ndarray:
        return self._log_likelihoods(self.projection, self.weights, slice(None))

    def coefficients(self) -> np.ndarray:
        slopes, intercepts = self.mean_weights[:, :-1], self.mean_weights[:, -1:]
        mean_projection = self.partition.cross(self.gains, self.latent)
        linear = np.concatenate([mean_projection @ slopes, intercepts], axis=1)
        return hinge.moderate(linear, slopes, self.C)

    def vectors(self) -> np.ndarray:
        parts = self.projection * np.sqrt(self.precision), self.weights / self.deviations
        return np.hstack([part.reshape(len(part), -1) for part in parts])

    def set_vectors(self, vectors: np.ndarray) -> None:
        self.projection, self.weights = self._unpack(vectors)
        self.projected = self.partition.multiply(self.own_rows, self.projection)

    def log_likelihoods_of(self, vectors: np.ndarray, members: np.ndarray) -> np.ndarray:
        return self._log_likelihoods(*self._unpack(vectors), members)

    def _unpack(self, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        count, (_, width, n_components) = len(vectors), self.projection.shape
        projection = vectors[:, : width * n_components].reshape(count, width, n_components)
        weights = vectors[:, width * n_components :].reshape(count, n_components + 1, -1)
        return projection / np.sqrt(self.precision), weights * self.deviations

    def _log_likelihoods(
        self, projection: np.ndarray, weights: np.ndarray, members: np.ndarray | slice
    ) -> np.ndarray:
        combined = np.concatenate([projection @ weights[:, :-1], weights], axis=1)
        rows = np.hstack([self.X[members], with_constant(self.noise[members])])
        return hinge.log_likelihoods(rows, combined, self.signs[members], self.C)

    def _start(self) -> None:
        """From latent points that already separate the classes, which shortens the burn-in."""
        n_components, outputs = self.noise.shape[1], self.signs.shape[1]
        side = max(n_components, outputs)
        directions = np.linalg.qr(self.rng.standard_normal((side, side)))[0]
        centred = self.own_signs - self.signs.mean(axis=0)
        latent = hinge.FIRST_MARGIN * centred @ directions[:outputs, :n_components] + self.noise
        self._draw_given(latent, hinge.first_observations(self.own_signs, self.C, self.rng))
        self.started = True

    def _draw_direction(self, noise: np.ndarray, seen: hinge.Observations) -> None:
        """The part of A that moves one class's score alone, given e.

        Given z instead, A takes tiny steps wherever the classes are well separated.
        """
        partition, slopes = self.partition, self.weights[:, :-1]
        output = self.rng.integers(slopes.shape[2])
        only = slice(output, output + 1)
        dual = slopes @ np.linalg.inv(slopes.swapaxes(1, 2) @ slopes)[:, :, only]
        lengths = (dual**2).sum(axis=1, keepdims=True)
        present = self.projection @ dual / lengths
        rest = partition.multiply(self.projected + noise, slopes[:, :, only])
        rest -= partition.multiply(self.own_rows, present)
        own = seen._replace(targets=seen.targets[:, only] - rest, variances=seen.variances[:, only])
        drawn, _ = hinge.draw_weights(
            self.own_rows, self.precision * lengths, own, partition, self.rng
        )
        self.projection += (drawn[:, :-1] - present) * dual.swapaxes(1, 2)
        self.projected = partition.multiply(self.own_rows, self.projection)

    def _draw_given(self, latent: np.ndarray, seen: hinge.Observations) -> None:
        partition, rng = self.partition, self.rng
        shape = (partition.n_clusters, self.X.shape[1], latent.shape[1])
        prior = rng.standard_normal(shape) / np.sqrt(self.precision)
        errors = latent + rng.standard_normal(latent.shape)
        errors -= partition.multiply(self.own_rows, prior)
        self.projection = prior + partition.cross(self.gains, errors)
        self.projected = partition.multiply(self.own_rows, self.projection)
        self.latent, self.noise = latent, partition.unsort(latent - self.projected)
        self.weights, self.mean_weights = hinge.draw_weights(
            latent, LATENT_WEIGHT_PRECISION, seen, partition, rng
        )
