"""iMMLDP as one would first write it: every conditional at every sweep, with `inv` and scipy.stats.

It shares Samefold's priors, starting partitions and rule of prediction, so only sampling differs.
"""

import numpy as np
from scipy import special, stats

from samefold.methods.bayes import experts, gates, hinge, priors
from samefold.methods.bayes.basis import Basis

GATE_WIDTH = 32


class TextbookSampler:
    def __init__(self, n_clusters, n_components, n_chains, burn_in, n_draws, thin, seed):
        self.T, self.K, self.n_chains = n_clusters, n_components, n_chains
        self.kept_sweeps = burn_in + thin * np.arange(1, n_draws + 1)
        self.rng = np.random.default_rng(seed)

    def fit(self, X, codes):
        self.basis = Basis().fit(X, rotate=True)
        X = self.basis.transform(X)
        located = priors.with_labels(X[:, :GATE_WIDTH], codes)
        starts = [priors.k_means(located, self.T, 6, self.rng) for _ in range(self.n_chains)]
        self.prior = priors.derive_prior(X, starts[0], priors.LOCAL_SHRINKAGE, GATE_WIDTH)
        signs = hinge.class_signs(codes)
        self.draws = [draw for start in starts for draw in self._chain(X, signs, start.labels)]
        return self

    def predict(self, X):
        X, total = self.basis.transform(X), 0
        for draw in self.draws:
            log_gates = [np.log(n) + density.logpdf(X[:, :GATE_WIDTH]) for n, density, _ in draw]
            for share, (_, _, line) in zip(special.softmax(log_gates, axis=0), draw, strict=True):
                total += share[:, None] * hinge.class_probabilities(X @ line[:-1] + line[-1], 1)
        return total.argmax(axis=1)

    def _chain(self, X, signs, labels):
        rng, (n, outputs) = self.rng, signs.shape
        Z = rng.standard_normal((n, self.K))
        Z[:, :outputs] += hinge.FIRST_MARGIN * (signs - signs.mean(axis=0))
        omega, log_weights = np.ones((n, outputs)), np.empty((self.T, n))
        for sweep in range(1, self.kept_sweeps[-1] + 1):
            draw, noise, parameters = [], np.empty_like(Z), []
            for t in range(self.T):
                own = labels == t
                A, W, line = self._expert(X[own], Z[own], signs[own], omega[own])
                log_weights[t], student = self._gate(X[:, :GATE_WIDTH], own)
                noise[own] = Z[own] - X[own] @ A
                parameters.append((A, W))
                draw += [(own.sum(), student, line)] if own.any() else []
            if sweep in self.kept_sweeps:
                yield draw

            sizes, left = np.bincount(labels, minlength=self.T), 0.0
            for t, (A, W) in enumerate(parameters):
                stick = stats.beta.rvs(1 + sizes[t], 1 + sizes[t + 1 :].sum(), random_state=rng)
                scores = (X @ A + noise) @ W[:-1] + W[-1]
                log_weights[t] += left + (np.log(stick) if t < self.T - 1 else 0)
                log_weights[t] -= 2 * np.maximum(1 - signs * scores, 0).sum(axis=1)
                left += np.log1p(-stick)
            labels = (log_weights + rng.gumbel(size=log_weights.shape)).argmax(axis=0)
            for t in np.unique(labels):
                own, (A, W) = labels == t, parameters[t]
                Z[own], omega[own] = self._latent(X[own] @ A, noise[own], signs[own], W)

    def _latent(self, projected, noise, signs, W):
        gaps = np.abs(1 - signs * ((projected + noise) @ W[:-1] + W[-1]))
        omega = stats.invgauss.rvs(1 / np.maximum(gaps, 1e-6), random_state=self.rng)
        omega = omega.reshape(gaps.shape)
        covariance = np.linalg.inv(np.eye(self.K) + (W[:-1] * omega[:, None]) @ W[:-1].T)
        pull = projected + (signs * (omega + 1) - omega * W[-1]) @ W[:-1].T
        jitter = np.linalg.cholesky(covariance) @ self.rng.standard_normal((*pull.shape, 1))
        return (covariance @ pull[..., None] + jitter)[..., 0], omega

    def _expert(self, X, Z, signs, omega):
        covariance = np.linalg.inv(self.prior.precision * np.eye(X.shape[1]) + X.T @ X)
        mean_A = covariance @ X.T @ Z
        A = mean_A + stats.multivariate_normal.rvs(None, covariance, self.K, self.rng).T
        F, draws, means = np.column_stack([Z, np.ones(len(Z))]), [], []
        prior = [experts.LATENT_WEIGHT_PRECISION] * self.K + [1 / hinge.INTERCEPT_VARIANCE]
        for sign, weight in zip(signs.T, omega.T, strict=True):
            covariance = np.linalg.inv(np.diag(prior) + F.T * weight @ F)
            means.append(covariance @ F.T @ (sign * (weight + 1)))
            draws.append(stats.multivariate_normal.rvs(means[-1], covariance, 1, self.rng))
        mean_W = np.transpose(means)
        line = np.vstack([mean_A @ mean_W[:-1], mean_W[-1]])
        return A, np.transpose(draws), hinge.moderate(line[None], mean_W[None, :-1], 1)[0]

    def _gate(self, X, own):
        width, weight = X.shape[1], gates.MEAN_STRENGTH + own.sum()
        centre, freedom = X[own].sum(axis=0) / weight, 2 + width + own.sum()
        scatter = width * self.prior.covariance + X[own].T @ X[own]
        scatter -= weight * np.outer(centre, centre)
        precision = stats.wishart.rvs(freedom + width - 1, np.linalg.inv(scatter), 1, self.rng)
        covariance = np.linalg.inv(precision)
        mean = stats.multivariate_normal.rvs(centre, covariance / weight, 1, self.rng)
        student = stats.multivariate_t(centre, scatter * (weight + 1) / (weight * freedom), freedom)
        return stats.multivariate_normal.logpdf(X, mean, covariance), student
