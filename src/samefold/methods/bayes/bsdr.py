"""Gönen's Bayesian supervised dimensionality reduction, by mean-field variational inference."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.linalg.lapack import dpotrf, dtrtri
from scipy.special import ndtr
from sklearn.base import (
    BaseEstimator,
    ClassifierMixin,
    ClassNamePrefixFeaturesOutMixin,
    TransformerMixin,
)
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data
from tqdm import trange

from samefold.features.matrices import batches
from samefold.limits import require_memory
from samefold.methods.bayes.basis import Basis
from samefold.methods.bayes.checks import check_fit
from samefold.methods.bayes.threads import one_thread

NODES, NODE_WEIGHTS = np.polynomial.hermite_e.hermegauss(16)
NODE_WEIGHTS /= NODE_WEIGHTS.sum()
BATCH_VALUES = 2**15


@dataclass(kw_only=True, repr=False, eq=False)
class BSDR(ClassNamePrefixFeaturesOutMixin, ClassifierMixin, TransformerMixin, BaseEstimator):
    """z ~ N(Q'x, σ²I), and a multinomial probit model on z. Each weight learns its own precision.

    Parameters
    ----------
    n_components : the dimension of z. "auto" is the number of classes.
    sigma : the noise of z.
    max_iter, tol : stop when an iteration raises the bound by less than `tol` for each row.
    verbose : show a progress bar.

    Attributes
    ----------
    projection_ : the mean of Q, which acts on `basis_.transform(X)`.
    weights_ : (n_components + 1, classes), with the intercepts last.
    bounds_ : the lower bound on the evidence after each iteration, less a constant.
    """

    n_components: int | str = "auto"
    sigma: float = 0.1
    max_iter: int = 100
    tol: float = 1e-4
    verbose: bool = False
    random_state: Any = None

    @one_thread
    def fit(self, X: Any, y: Any) -> Self:
        X, self.classes_, codes = check_fit(self, X, y)
        self.basis_ = Basis().fit(X, rotate=False)
        X = self.basis_.transform(X)
        require_memory(32 * X.shape[1] ** 2, "the covariance of BSDR's projection")
        width = len(self.classes_) if isinstance(self.n_components, str) else self.n_components
        posterior = _Posterior(X, codes, width, self.sigma, check_random_state(self.random_state))
        bounds: list[float] = []
        for _ in (trange if self.verbose else range)(self.max_iter):
            bounds.append(posterior.update())
            if len(bounds) > 1 and abs(bounds[-1] - bounds[-2]) < self.tol * len(X):
                break
        self.bounds_, self.n_iter_ = np.array(bounds), len(bounds)
        self.projection_, self.weights_ = posterior.projection, posterior.weights
        self._n_features_out = width
        return self

    def transform(self, X: Any) -> np.ndarray:
        return self._project(X)

    def predict_proba(self, X: Any) -> np.ndarray:
        scores = self._scores(X)
        shares = np.column_stack(
            [truncate(scores, np.full(len(scores), code))[0] for code in range(scores.shape[1])]
        )
        return shares / shares.sum(axis=1, keepdims=True)

    def predict(self, X: Any) -> np.ndarray:
        best = self._scores(X).argmax(axis=1)
        return self.classes_[best]

    def _project(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, reset=False)
        return self.basis_.transform(X) @ self.projection_

    def _scores(self, X: Any) -> np.ndarray:
        return self._project(X) @ self.weights_[:-1] + self.weights_[-1]


class _Posterior:
    """Starts from a ridge fit, since a small σ lets the projection move only slowly."""

    def __init__(
        self, X: np.ndarray, codes: np.ndarray, width: int, sigma: float, rng: np.random.RandomState
    ) -> None:
        self.X, self.codes, self.tie = X, codes, sigma**-2
        self.gram = X.T @ X
        self.targets = 4 * np.eye(codes.max() + 1)[codes]
        self.targets -= self.targets.mean(axis=0)
        ridge = (0.01 * np.trace(self.gram) / len(X) + 1e-9) * np.eye(len(self.gram))
        fitted = X @ np.linalg.solve(self.gram + ridge, X.T @ self.targets)
        axes = np.linalg.eigh(fitted.T @ fitted)[1][:, ::-1][:, :width]
        self.latent = sigma * rng.standard_normal((len(X), width))
        self.latent[:, : axes.shape[1]] += fitted @ axes
        self.weights = np.zeros((width + 1, len(axes)))
        self.weights[: axes.shape[1]] = axes.T
        self.weight_products = self.weights @ self.weights.T  # summed over classes
        self.projection_precisions = np.ones((X.shape[1], width))
        self.weight_precisions = np.ones(self.weights.shape)

    def update(self) -> float:
        """Each factor in turn. Returns the bound."""
        X, tie, n = self.X, self.tie, len(self.X)
        columns = _gaussians(tie * self.gram, self.projection_precisions, tie * X.T @ self.latent)
        self.projection = columns.means
        projected = X @ self.projection
        # tr(X'X Σ)/σ² for the columns of Q, from (X'X/σ² + diag(precisions)) Σ = I.
        spread = columns.means.size - (self.projection_precisions * columns.variances).sum()

        products = self.weight_products
        covariance = np.linalg.inv(tie * np.eye(len(products) - 1) + products[:-1, :-1])
        pull = tie * projected + self.targets @ self.weights[:-1].T - products[:-1, -1]
        self.latent = pull @ covariance
        spread += tie * (((self.latent - projected) ** 2).sum() + n * np.trace(covariance))

        features = np.column_stack([self.latent, np.ones(n)])
        moments = features.T @ features + n * np.pad(covariance, (0, 1))
        classes = _gaussians(moments, self.weight_precisions, features.T @ self.targets, True)
        self.weights = classes.means
        self.weight_products = self.weights @ self.weights.T + classes.summed_covariance
        scores = features @ self.weights
        spread += (moments * self.weight_products).sum() - (scores**2).sum()
        masses, self.targets = truncate(scores, self.codes)

        rates = [1 + (part.means**2 + part.variances) / 2 for part in (columns, classes)]
        self.projection_precisions, self.weight_precisions = (1.5 / rate for rate in rates)
        volume = columns.log_volume + classes.log_volume + n * np.linalg.slogdet(covariance)[1]
        log_prior = -1.5 * sum(np.log(rate).sum() for rate in rates)
        return float(np.log(masses).sum() + log_prior + (volume - spread) / 2)


class _Gaussians(NamedTuple):
    means: np.ndarray
    variances: np.ndarray
    log_volume: float  # the sum of the covariances' log determinants
    summed_covariance: np.ndarray | float


def _gaussians(
    shared: np.ndarray, diagonals: np.ndarray, pulls: np.ndarray, summed: bool = False
) -> _Gaussians:
    """For each column: precision shared + diag(diagonal), and mean covariance @ pull."""
    means, variances, log_volume, total = np.empty_like(pulls), np.empty_like(pulls), 0.0, 0.0
    for k in range(pulls.shape[1]):
        root = dtrtri(dpotrf((shared + np.diag(diagonals[:, k])).T, overwrite_a=True)[0])[0]
        means[:, k] = root @ (pulls[:, k] @ root)
        variances[:, k] = np.einsum("ij,ij->i", root, root)
        log_volume += 2 * np.log(root.diagonal()).sum()
        total += root @ root.T if summed else 0
    return _Gaussians(means, variances, log_volume, total)


def truncate(scores: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For t ~ N(scores, I): the chance that t[code] is largest, and the mean of t given that."""
    rows = np.arange(len(scores))
    leads = scores[rows, codes, None] - scores
    leads[rows, codes] = np.inf
    masses, shifts = np.empty(len(scores)), np.empty_like(scores)
    for batch in batches(len(scores), BATCH_VALUES // (len(NODES) * scores.shape[1])):
        gaps = leads[batch].T[:, None] + NODES[:, None]  # (classes, nodes, rows)
        below = ndtr(gaps) + 1e-300
        joint = NODE_WEIGHTS[:, None] * below.prod(axis=0) + 1e-300
        masses[batch] = joint.sum(axis=0)
        hazards = np.exp(-(gaps**2) / 2) / (np.sqrt(2 * np.pi) * below)
        shifts[batch] = np.einsum("cqn,qn->nc", hazards, joint / masses[batch])
    shifts[rows, codes] = -shifts.sum(axis=1)
    return masses, scores - shifts
