"""The hinge pseudo-likelihood exp(-2C Σ max(0, 1 - y f)), one class against the rest.

Given Polson and Scott's scales λ, it acts as a Gaussian observation of each score f.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from samefold.methods.bayes import kernels
from samefold.methods.bayes.partition import Partition, packed, with_constant

INTERCEPT_VARIANCE = 300.0
FIRST_MARGIN = 2.0


def class_signs(codes: np.ndarray) -> np.ndarray:
    """±1 for each row and class; for two classes, only the second's column."""
    signs = np.where(codes[:, None] == np.arange(codes.max() + 1), 1.0, -1.0)
    return packed(signs[:, 1:]) if signs.shape[1] == 2 else signs


def draw_scales(gaps: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """λ such that 1/λ is inverse Gaussian with mean 1/gap. This form holds at a gap of zero."""
    half = rng.standard_normal(gaps.shape) ** 2 / 2
    root = gaps + half + np.sqrt(half * (2 * gaps + half)) + 1e-300
    larger = rng.random(gaps.shape) * (root + gaps) < root
    return np.maximum(np.where(larger, root, gaps * gaps / root), 1e-10)


class Observations(NamedTuple):
    """targets ~ N(scores, variances), as (rows, outputs)."""

    targets: np.ndarray
    variances: np.ndarray
    log_likelihood: float

    def perturbed(self, rng: np.random.Generator) -> np.ndarray:
        return self.targets + np.sqrt(self.variances) * rng.standard_normal(self.targets.shape)


def observe(
    scores: np.ndarray, signs: np.ndarray, C: float, rng: np.random.Generator
) -> Observations:
    shortfalls = C * (1 - signs * scores)
    scales = draw_scales(np.abs(shortfalls), rng)
    log_likelihood = -2 * np.maximum(shortfalls, 0).sum() / len(scores)
    return Observations(signs * (1 + scales / C), scales / C**2, log_likelihood)


def first_observations(signs: np.ndarray, C: float, rng: np.random.Generator) -> Observations:
    """As if every row were classified well. Chains start from here."""
    return observe(FIRST_MARGIN * signs, signs, C, rng)


def prior_deviations(width: int, precision: float) -> np.ndarray:
    """A column with those of the weights, and last that of the intercept."""
    return np.append(np.full(width, precision**-0.5), INTERCEPT_VARIANCE**0.5)[:, None]


def draw_weights(
    features: np.ndarray,
    precision: float | np.ndarray,
    seen: Observations,
    partition: Partition,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """A draw and the mean of (clusters, features + 1, outputs), with the intercept last.

    The prior `precision` may differ by cluster.
    A draw from the prior is corrected by a ridge fit to its own errors (Matheron's rule).
    """
    deviations = np.full((partition.n_clusters, features.shape[1] + 1), INTERCEPT_VARIANCE**0.5)
    deviations[:, :-1] = np.reshape(precision, (-1, 1)) ** -0.5
    rows = with_constant(features) * partition.spread(deviations)
    prior = rng.standard_normal((*deviations.shape, seen.targets.shape[1]))
    errors = seen.perturbed(rng) - partition.multiply(rows, prior)
    targets = packed(np.stack([errors.T, seen.targets.T]))
    fits = kernels.weighted_ridge(rows, partition.bounds, packed(seen.variances.T), targets)
    correction, mean = fits.swapaxes(2, 3)
    return (prior + correction) * deviations[..., None], mean * deviations[..., None]


def draw_latent_noise(
    noiseless: np.ndarray,
    weights: np.ndarray,
    seen: Observations,
    partition: Partition,
    rng: np.random.Generator,
) -> np.ndarray:
    """e, standard normal a priori, given observations of the scores noiseless + e @ weights."""
    prior = rng.standard_normal((len(noiseless), weights.shape[1]))
    errors = seen.perturbed(rng) - noiseless - partition.multiply(prior, weights)
    transposed = packed(weights.swapaxes(1, 2))
    kernels.solve_rows(packed(transposed @ weights), partition.bounds, seen.variances, errors)
    return prior + partition.multiply(errors, transposed)


def log_likelihoods(
    rows: np.ndarray, weights: np.ndarray, signs: np.ndarray, C: float
) -> np.ndarray:
    """(clusters, rows), for the scores rows @ weights[cluster]."""
    return -2 * C * kernels.hinge_losses(rows, packed(weights.swapaxes(1, 2)), packed(signs.T))


def moderate(coefficients: np.ndarray, noise_weights: np.ndarray, C: float) -> np.ndarray:
    """Shrink scores so as to stand for their average over the latent noise.

    Near the boundary the likelihood is a logistic curve of slope 4C, and so nearly a normal
    distribution function, whose variance adds to that of the noise.
    """
    noise = (noise_weights**2).sum(axis=1, keepdims=True)
    return coefficients / np.sqrt(1 + np.pi / 8 * (4 * C) ** 2 * noise)


def class_probabilities(scores: np.ndarray, C: float) -> np.ndarray:
    """The likelihoods of the classes, made to sum to 1: from (rows, outputs) to (rows, classes)."""
    logits = 2 * C * (scores + scores.clip(-1, 1))
    if scores.shape[1] == 1:
        return expit(np.hstack([-logits, logits]))
    return softmax(logits, axis=1)
