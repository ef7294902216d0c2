"""The Gaussian gates' clusters, with their means and covariances integrated out."""

import numpy as np
from scipy.linalg import solve_triangular
from scipy.special import gammaln, multigammaln

from samefold.methods.bayes import collapsed_kernels
from samefold.methods.bayes.collapsed_kernels import Clusters, Evidence
from samefold.methods.bayes.gates import MEAN_STRENGTH
from samefold.methods.bayes.partition import packed


class CollapsedGaussians:
    """The prior is that of `gates.WishartGate` or, if `diagonal`, of `gates.DiagonalGate`."""

    def __init__(
        self, X: np.ndarray, covariance: np.ndarray, strength: float, diagonal: bool
    ) -> None:
        width, sizes = len(covariance), np.arange(len(X) + 1)
        if diagonal:
            covariance = np.diag(covariance.diagonal())
            powers = (2 + strength + sizes) / 2
            constants = width * gammaln(powers)
        else:
            powers = (width + 1 + strength + sizes) / 2
            constants = multigammaln(powers, width)
        constants -= width / 2 * np.log(MEAN_STRENGTH + sizes)
        self.evidence = Evidence(constants - constants[0], powers, MEAN_STRENGTH, diagonal)
        root = np.linalg.cholesky(strength * covariance)
        self.rows = packed(solve_triangular(root, X[:, :width].T, lower=True).T)

    def log_evidence(self, members: np.ndarray) -> float:
        """log p(x) of these rows as one cluster, up to a constant for each row."""
        _, scatter = self._moments(members)
        return float(self._log_evidences(len(members), self._log_determinant(scatter)))

    def scan(self, labels: np.ndarray, log_weights: np.ndarray, rng: np.random.Generator) -> float:
        """Redraw each label in place, and return the log evidence of all clusters."""
        clusters = self._empty(len(log_weights))
        for t in np.unique(labels):
            members = np.flatnonzero(labels == t)
            clusters.centres[t], scatter = self._moments(members)
            clusters.sizes[t] = len(members)
            clusters.inverses[t] = 1 / scatter if scatter.ndim == 1 else np.linalg.inv(scatter)
            clusters.log_determinants[t] = self._log_determinant(scatter)
        uniforms = rng.random(len(labels))
        collapsed_kernels.scan(self.evidence, clusters, self.rows, labels, log_weights, uniforms)
        return float(self._log_evidences(clusters.sizes, clusters.log_determinants).sum())

    def allocate(
        self, members: np.ndarray, codes: np.ndarray, sides: np.ndarray, rng: np.random.Generator
    ) -> float:
        """See `collapsed_kernels.allocate`. `codes` and `sides` have an entry for each member."""
        rows, uniforms = self.rows[members], rng.random(len(members))
        pair = self._empty(2)
        return collapsed_kernels.allocate(self.evidence, pair, rows, codes, sides, uniforms)

    def _empty(self, count: int) -> Clusters:
        width = self.rows.shape[1]
        identity = np.ones((1, width)) if self.evidence.diagonal else np.eye(width)
        return Clusters(
            sizes=np.zeros(count, np.intp),
            centres=np.zeros((count, width)),
            inverses=np.repeat(identity[None], count, axis=0),
            log_determinants=np.zeros(count),
        )

    def _moments(self, members: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The posterior's centre and scatter; only its diagonal, if that is all there is."""
        rows = self.rows[members]
        sums = np.ones(len(rows)) @ rows
        centre = sums / (MEAN_STRENGTH + len(rows))
        if self.evidence.diagonal:
            return centre, 1 + np.einsum("nd,nd->d", rows, rows) - sums * centre
        return centre, np.eye(len(centre)) + rows.T @ rows - sums[:, None] * centre

    @staticmethod
    def _log_determinant(scatter: np.ndarray) -> float:
        return np.log(scatter).sum() if scatter.ndim == 1 else np.linalg.slogdet(scatter)[1]

    def _log_evidences(
        self, sizes: np.ndarray | int, log_determinants: np.ndarray | float
    ) -> np.ndarray:
        return self.evidence.constants[sizes] - self.evidence.powers[sizes] * log_determinants
