"""Infinite max-margin beta-process factor analysis, inferred from a one-sentence description."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from samefold.methods.bayes import hinge, kernels
from samefold.methods.bayes.basis import principal_axes
from samefold.methods.bayes.engine import Draw, Expert, Gate, StickBreakingGate
from samefold.methods.bayes.families import InfiniteMixture, LatentClassifier
from samefold.methods.bayes.partition import Partition, packed, with_constant
from samefold.methods.bayes.priors import Prior, relative_distances

# A priori, as shares of a feature's variance within a cluster.
LOADING_SHARE = 0.1
NOISE_SHARE = 0.1
NOISE_STRENGTH = 2  # the rows that the belief about the noise is worth


@dataclass(kw_only=True, repr=False, eq=False)
class IMMBPFA(InfiniteMixture, LatentClassifier):
    """A Dirichlet-process mixture of factor analysers, each with an SVM on its factors.

    `n_components` is the most factors that a cluster may use; "auto" is twice the classes, and at
    least 10. The other parameters are described in `mixture.SampledClassifier` and in `families`.
    """

    def _parts(
        self, X: np.ndarray, codes: np.ndarray, prior: Prior, rng: np.random.Generator
    ) -> tuple[Gate, Expert]:
        signs, width = hinge.class_signs(codes), self._latent_width()
        analyser = FactorAnalyser(X, signs, width, prior, self.C, self.concentration, rng)
        return analyser, analyser

    def _log_gates(self, draw: Draw, X: np.ndarray) -> np.ndarray:
        return log_marginals(draw, X)

    def _latent_width(self) -> int:
        if isinstance(self.n_components, str):
            return max(10, 2 * len(self.classes_))
        return self.n_components


class FactorAnalyser(StickBreakingGate):
    """x = μ + H'z + N(0, I/ψ) and f = W'z + b. It is both gate and expert.

    A row of H is zero unless its factor is in use. Given x, z is normal; as in iMMLDP the state
    holds its standardised deviation e, which a row takes along to another cluster.
    """

    def __init__(
        self,
        X: np.ndarray,
        signs: np.ndarray,
        n_factors: int,
        prior: Prior,
        C: float,
        concentration: float,
        rng: np.random.Generator,
    ) -> None:
        super().__init__(concentration, rng)
        self.X, self.signs, self.C, self.prior = X, signs, C, prior
        self.noise = rng.standard_normal((len(X), n_factors))
        feature_variance = X.var(axis=0).mean() + prior.variance
        # Of the entries of H, and last of μ.
        self.loading_variances = np.append(
            np.full(n_factors, LOADING_SHARE * prior.variance), feature_variance
        )
        self.weight_precision = prior.precision * n_factors / (prior.variance * X.shape[1])
        self.started = False

    def assign(self, partition: Partition) -> None:
        self.partition = partition
        self.own_rows = partition.sort(with_constant(self.X))
        self.own_signs = partition.sort(self.signs)
        if not self.started:
            self._start()

    def update(self) -> float:
        partition, slopes = self.partition, self.weights[:, :-1]
        expected = partition.multiply(self.own_rows, self.inference)
        noiseless = partition.multiply(with_constant(expected), self.weights)
        noise_weights = self.root @ slopes
        scores = noiseless + partition.multiply(partition.sort(self.noise), noise_weights)
        seen = hinge.observe(scores, self.own_signs, self.C, self.rng)
        noise = hinge.draw_latent_noise(noiseless, noise_weights, seen, partition, self.rng)
        self._draw_given(expected + partition.multiply(noise, self.root), seen)
        return seen.log_likelihood

    def log_densities(self, partition: Partition) -> np.ndarray:
        return log_marginals(self.summary(partition), self.X)

    def log_likelihoods(self) -> np.ndarray:
        weights = [self._linear(self.weights), self.root @ self.weights[:, :-1]]
        rows = np.hstack([with_constant(self.X), self.noise])
        return hinge.log_likelihoods(rows, np.concatenate(weights, axis=1), self.signs, self.C)

    def coefficients(self) -> np.ndarray:
        noise_weights = self.root @ self.mean_weights[:, :-1]
        return hinge.moderate(self._linear(self.mean_weights), noise_weights, self.C)

    def summary(self, partition: Partition) -> Draw:
        """A cluster's inverse covariance is ψI - P'P, where P is `explained`."""
        log_determinant = self.X.shape[1] * np.log(self.psi)
        log_determinant += 2 * np.log(np.einsum("tii->ti", self.root)).sum(axis=1)
        return {
            "centre": self.loadings[:, -1].copy(),
            "psi": self.psi,
            "explained": self.psi[:, None, None] * self.root @ self.loadings[:, :-1],
            "log_determinant": log_determinant,
        }

    def _linear(self, weights: np.ndarray) -> np.ndarray:
        """The scores as a function of x, at e = 0."""
        linear = self.inference @ weights[:, :-1]
        linear[:, -1] += weights[:, -1]
        return linear

    def _start(self) -> None:
        """From each cluster's principal components: a factor that starts as noise is dropped."""
        count, n_factors = self.partition.n_clusters, self.noise.shape[1]
        latent = self.noise.copy()
        for members in self.partition.slices():
            centred = self.own_rows[members, :-1] - self.own_rows[members, :-1].mean(axis=0)
            scores = centred @ principal_axes(centred)[:, :n_factors]
            latent[members, : scores.shape[1]] = scores / (scores.std(axis=0) + 1e-12)
        self.loadings = np.zeros((count, n_factors + 1, self.X.shape[1]))
        self.loadings[:, -1] = self.partition.means(self.own_rows[:, :-1])
        self.psi = np.full(count, 1 / (NOISE_SHARE * self.prior.variance))
        self._draw_given(latent, hinge.first_observations(self.own_signs, self.C, self.rng))
        self.started = True

    def _draw_given(self, latent: np.ndarray, seen: hinge.Observations) -> None:
        partition, factors = self.partition, with_constant(latent)
        self._draw_loadings(factors)
        residuals = self.own_rows[:, :-1] - partition.multiply(factors, self.loadings)
        errors = partition.sums(np.einsum("nd,nd->n", residuals, residuals)[:, None])[:, 0]
        strength = 1 + NOISE_STRENGTH * self.X.shape[1] / 2
        rate = strength * NOISE_SHARE * self.prior.variance + errors / 2
        self.psi = self.rng.gamma(strength + partition.sizes * self.X.shape[1] / 2, 1 / rate)
        self.weights, self.mean_weights = hinge.draw_weights(
            latent, self.weight_precision, seen, partition, self.rng
        )

        loadings, centres = self.loadings[:, :-1], self.loadings[:, -1:]
        scaled = self.psi[:, None, None] * loadings.swapaxes(1, 2)
        lower = packed(np.linalg.cholesky(loadings @ scaled + np.eye(latent.shape[1])))
        self.root = kernels.invert_lower(lower)  # z = [x, 1] @ inference + e @ root
        slopes = scaled @ (self.root.swapaxes(1, 2) @ self.root)
        self.inference = np.concatenate([slopes, -centres @ slopes], axis=1)
        deviations = latent - partition.multiply(self.own_rows, self.inference)
        self.noise = partition.unsort(partition.multiply(deviations, lower))

    def _draw_loadings(self, factors: np.ndarray) -> None:
        """Whether each factor is used, with its loadings integrated out, and then those."""
        count, n_factors, width = len(self.loadings), self.noise.shape[1], self.X.shape[1]
        psi = self.psi[:, None, None]
        gram = psi * self.partition.cross(factors, factors)
        moments = psi * self.partition.cross(factors, self.own_rows)[:, :, :-1]
        precisions = np.einsum("tkk->tk", gram) + 1 / self.loading_variances
        # Under the beta process, a factor is used with probability 1/K a priori.
        log_odds = -width / 2 * np.log(self.loading_variances * precisions)
        log_odds -= np.log(max(n_factors - 1, 1e-9))
        log_odds[:, -1] = np.inf
        uniforms = self.rng.random((n_factors + 1, count))
        for k in range(n_factors + 1):
            precision = precisions[:, k]
            self.loadings[:, k] = 0
            pull = moments[:, k] - (gram[:, k, None] @ self.loadings)[:, 0]
            evidence = np.einsum("td,td->t", pull, pull) / (2 * precision)
            used = uniforms[k] < expit(log_odds[:, k] + evidence)
            pull, precision = pull[used], precision[used, None]
            jitter = np.sqrt(precision) * self.rng.standard_normal(pull.shape)
            self.loadings[used, k] = (pull + jitter) / precision


def log_marginals(draw: Draw, X: np.ndarray) -> np.ndarray:
    """(clusters, rows) log N(x | μ, H'H + I/ψ), up to a constant."""
    explained, centres = packed(draw["explained"]), draw["centre"]
    distances = relative_distances(X, centres).T + np.einsum("nd,nd->n", X, X)
    shifts = packed(np.einsum("tkd,td->tk", explained, centres))
    norms = draw["psi"][:, None] * distances - kernels.squared_norms(packed(X), explained, shifts)
    return packed(draw["log_determinant"][:, None] - norms) / 2
