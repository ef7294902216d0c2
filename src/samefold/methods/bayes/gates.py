"""Gaussian gates with conjugate priors, and a gate that never moves.

`covariance` is a cluster's expected covariance in the leading columns of X, which are all that the
gate reads. `strength` is the number of rows that this belief is worth.
"""

import numpy as np
from scipy.special import gammaln

from samefold.methods.bayes import kernels
from samefold.methods.bayes.engine import Draw, Expert, StickBreakingGate
from samefold.methods.bayes.partition import Partition, packed
from samefold.methods.bayes.priors import relative_distances

MEAN_STRENGTH = 0.1


class WishartGate(StickBreakingGate):
    """Full covariances: Λ ~ Wishart(d + 1 + s, (sΣ)⁻¹) and μ ~ N(0, (0.1 Λ)⁻¹)."""

    def __init__(
        self,
        X: np.ndarray,
        covariance: np.ndarray,
        strength: float,
        concentration: float,
        rng: np.random.Generator,
    ) -> None:
        super().__init__(concentration, rng)
        self.rows, self.strength = packed(X[:, : len(covariance)]), strength
        self.prior_scatter = strength * covariance
        self.below_diagonal = np.tril_indices(len(covariance), -1)

    def summary(self, partition: Partition) -> Draw:
        """The Student density of a new row, with μ and Λ integrated out."""
        rows, weight = partition.sort(self.rows), MEAN_STRENGTH + partition.sizes
        centre = partition.sums(rows) / weight[:, None]
        scatter = partition.cross(rows, rows) + self.prior_scatter
        scatter -= (weight[:, None] * centre)[:, :, None] * centre[:, None]
        root = kernels.invert_lower(packed(np.linalg.cholesky(scatter)))
        return {"centre": centre, "root": root, "freedom": 2 + self.strength + partition.sizes}

    def log_densities(self, partition: Partition) -> np.ndarray:
        posterior = self.summary(partition)
        count, width = posterior["centre"].shape
        # Bartlett's construction of a triangular U with Λ = U'U.
        bartlett, steps = np.zeros((count, width, width)), np.arange(width)
        below, across = self.below_diagonal
        bartlett[:, below, across] = self.rng.standard_normal((count, len(below)))
        pivots = np.sqrt(self.rng.chisquare(posterior["freedom"][:, None] + steps))
        bartlett[:, steps, steps] = pivots
        factor = bartlett @ posterior["root"]
        shift = np.einsum("tij,tj->ti", factor, posterior["centre"])
        weight = MEAN_STRENGTH + partition.sizes[:, None]
        shift += self.rng.standard_normal(shift.shape) / np.sqrt(weight)
        log_scale = np.log(factor[:, steps, steps]).sum(axis=1, keepdims=True)
        return log_scale - kernels.squared_norms(self.rows, factor, shift) / 2

    @staticmethod
    def log_predictive(draw: Draw, X: np.ndarray) -> np.ndarray:
        rows = packed(X[:, : draw["centre"].shape[1]])
        weight = MEAN_STRENGTH + draw["size"]
        root = draw["root"] * np.sqrt(weight / (weight + 1))[:, None, None]
        shift = np.einsum("tij,tj->ti", root, draw["centre"])
        norms = kernels.squared_norms(rows, packed(root), packed(shift))
        power = (draw["freedom"] + rows.shape[1]) / 2
        log_scale = np.log(np.einsum("tii->ti", root)).sum(axis=1)
        constant = gammaln(power) - gammaln(draw["freedom"] / 2) + log_scale
        return constant[:, None] - power[:, None] * np.log1p(norms)


class DiagonalGate(StickBreakingGate):
    """The same for each feature on its own."""

    def __init__(
        self,
        X: np.ndarray,
        covariance: np.ndarray,
        strength: float,
        concentration: float,
        rng: np.random.Generator,
    ) -> None:
        super().__init__(concentration, rng)
        rows, self.prior_scatter = X[:, : len(covariance)], strength * np.diag(covariance)
        self.powers, self.strength = np.hstack([rows, rows**2]), strength

    def summary(self, partition: Partition) -> Draw:
        weight = MEAN_STRENGTH + partition.sizes[:, None]
        sums, squares = np.hsplit(partition.sums(partition.sort(self.powers)), 2)
        return {
            "centre": sums / weight,
            "scatter": self.prior_scatter + squares - sums**2 / weight,
            "freedom": 2 + self.strength + partition.sizes,
        }

    def log_densities(self, partition: Partition) -> np.ndarray:
        posterior = self.summary(partition)
        shape, weight = posterior["centre"].shape, MEAN_STRENGTH + partition.sizes[:, None]
        precision = self.rng.chisquare(posterior["freedom"][:, None], shape) / posterior["scatter"]
        mean = self.rng.normal(posterior["centre"], 1 / np.sqrt(weight * precision))
        constant = (np.log(precision) - precision * mean**2).sum(axis=1, keepdims=True) / 2
        return constant + np.hstack([precision * mean, -precision / 2]) @ self.powers.T

    @staticmethod
    def log_predictive(draw: Draw, X: np.ndarray) -> np.ndarray:
        rows = packed(X[:, : draw["centre"].shape[1]])
        weight, power = MEAN_STRENGTH + draw["size"], (draw["freedom"] + 1) / 2
        inverse = (weight / (weight + 1))[:, None] / draw["scatter"]
        constant = rows.shape[1] * (gammaln(power) - gammaln(power - 0.5))
        constant += np.log(inverse).sum(axis=1) / 2
        tails = kernels.student_tails(rows, packed(draw["centre"]), packed(inverse))
        return constant[:, None] - power[:, None] * tails


class FixedGate:
    """Training rows stay where they started; a new row goes to the nearest mean."""

    log_density = 0.0

    def __init__(self, X: np.ndarray) -> None:
        self.X = X

    def reassign(self, partition: Partition, expert: Expert) -> np.ndarray:
        return partition.labels

    def summary(self, partition: Partition) -> Draw:
        return {"centre": partition.means(partition.sort(self.X))}

    @staticmethod
    def log_predictive(draw: Draw, X: np.ndarray) -> np.ndarray:
        nearest = relative_distances(X, draw["centre"]).argmin(axis=1)
        return np.where(np.arange(len(draw["centre"]))[:, None] == nearest, 0, -np.inf)
