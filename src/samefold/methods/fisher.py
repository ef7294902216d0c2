"""Fisher's linear discriminant with a choice of threshold. The formulas are reconstructed."""

from typing import Any, Self

import numpy as np
from scipy.special import expit, ndtr
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from samefold.features.matrices import batches
from samefold.features.parameters import require_choice, require_positive
from samefold.limits import require_memory
from samefold.methods.labels import best_labels, encode_labels, tally

THRESHOLDS = ("midpoint", "weighted", "prior", "prior_plus", "bayes")
BATCH_BYTES = 2**26
WIDEST_MARGIN = 1e6


class FisherDiscriminant(ClassifierMixin, BaseEstimator):
    """One discriminant for each pair of classes, and a vote.

    Parameters
    ----------
    threshold : where each pair's projection is cut.
        "midpoint" (FLD-1): halfway between the projected means.
        "weighted" (FLD-2): at the mean of all projected rows.
        "prior" (FLD-3): the midpoint, moved towards the smaller class. This is ordinary LDA.
        "prior_plus": moved as far the other way, as some textbooks print it.
        "bayes" (FLD-4): where two fitted normal densities give the least error.
    ridge : added to the within-class scatter, as a share of each feature's total scatter.

    Attributes
    ----------
    pairs_ : (n_pairs, 2) positions in `classes_`.
    coef_, thresholds_ : a pair's first class wins where `coef_ @ x > thresholds_`.
    rank_ : an upper bound on the rank of each pair's within-class scatter.

    >>> FisherDiscriminant().fit([[0], [1], [4], [5]], list("aabb")).predict([[3]]).tolist()
    ['b']
    """

    def __init__(self, threshold: str = "bayes", ridge: float = 1e-8) -> None:
        self.threshold = threshold
        self.ridge = ridge

    def fit(self, X: Any, y: Any) -> Self:
        require_choice(THRESHOLDS, threshold=self.threshold)
        require_positive(ridge=self.ridge)
        X, y = validate_data(self, X, y, dtype=np.float64)
        self.classes_, codes = encode_labels(y)
        sizes = np.bincount(codes)
        if len(y) == len(sizes):
            raise ValueError("not applicable: with one row per class, there is no scatter")

        rows = np.split(X[np.argsort(codes, kind="stable")], np.cumsum(sizes)[:-1])
        means, weights = _centre_classes(rows, sizes)
        self.pairs_ = np.column_stack(np.triu_indices(len(sizes), k=1))
        first, second = self.pairs_.T
        solve = _solve_wide if 2 * sizes.max() < X.shape[1] else _solve_tall
        gaps = (means[first] - means[second]) * weights
        directions, scatters = solve([r * weights for r in rows], self.pairs_, gaps, self.ridge)

        self.coef_ = directions * weights
        n = sizes[self.pairs_].T
        self.rank_ = np.minimum(n.sum(axis=0) - 2, np.count_nonzero(weights))
        projected_means = np.einsum("pd,pcd->cp", self.coef_, means[self.pairs_])
        self.thresholds_ = _thresholds(self.threshold, n, projected_means, scatters.T)
        # Dividing by this makes the pairs' margins comparable.
        self.separations_ = np.maximum(projected_means[0] - projected_means[1], 1e-300)
        return self

    def pair_margins(self, X: Any) -> np.ndarray:
        """(n_rows, n_pairs): above zero where the pair's first class wins."""
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, reset=False)
        return (X @ self.coef_.T - self.thresholds_) / self.separations_

    def decision_function(self, X: Any) -> np.ndarray:
        """Votes per class, with ties broken by summed margins; for two classes, the margin."""
        margins = self.pair_margins(X).clip(-WIDEST_MARGIN, WIDEST_MARGIN)
        if len(self.classes_) > 2:
            return tally(margins, len(self.classes_))
        if np.isinf(self.thresholds_[0]):  # one class always wins, but the projection still ranks
            margins += np.arcsinh(np.asarray(X, float) @ self.coef_.T / self.separations_)
        return -margins[:, 0]

    def predict(self, X: Any) -> np.ndarray:
        scores = self.decision_function(X)
        return best_labels(self.classes_, scores)


def _centre_classes(rows: list[np.ndarray], sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Centre in place. Return the means, and weights that give each feature unit total scatter."""
    means = np.array([np.ones(len(r)) @ r / len(r) for r in rows])
    for class_rows, mean in zip(rows, means, strict=True):
        class_rows -= mean
    overall = sizes @ means / sizes.sum()
    total = sum(np.einsum("nd,nd->d", r, r) for r in rows) + sizes @ (means - overall) ** 2
    varies = total > sizes.sum() * (1e-12 * overall) ** 2
    return means, varies / np.sqrt(np.where(varies, total, 1))


def _solve_tall(
    rows: list[np.ndarray], pairs: np.ndarray, gaps: np.ndarray, ridge: float
) -> tuple[np.ndarray, np.ndarray]:
    """Each pair's direction, and the scatter of its two classes along it."""
    width = gaps.shape[1]
    require_memory(8 * (len(rows) + 4) * width**2, f"a {width}×{width} scatter for each class")
    class_scatters = np.array([r.T @ r for r in rows])
    directions, scatters = np.empty_like(gaps), np.empty((len(pairs), 2))
    for batch in batches(len(pairs), BATCH_BYTES // (16 * width**2)):
        both = class_scatters[pairs[batch]]
        w = np.linalg.solve(both.sum(axis=1) + ridge * np.eye(width), gaps[batch, :, None])
        directions[batch] = w[..., 0]
        scatters[batch] = ((both @ w[:, None]) * w[:, None]).sum(axis=(2, 3))
    return directions, scatters


def _solve_wide(
    rows: list[np.ndarray], pairs: np.ndarray, gaps: np.ndarray, ridge: float
) -> tuple[np.ndarray, np.ndarray]:
    """The same through Woodbury's identity, for pairs with fewer rows than features."""
    directions, scatters = np.empty_like(gaps), np.empty((len(pairs), 2))
    for position, (first, second) in enumerate(pairs):
        both = np.vstack([rows[first], rows[second]])
        along = np.linalg.solve(both @ both.T + ridge * np.eye(len(both)), both @ gaps[position])
        directions[position] = (gaps[position] - along @ both) / ridge
        scatters[position] = [part @ part for part in np.split(along, [len(rows[first])])]
    return directions, scatters


def _thresholds(kind: str, n: np.ndarray, means: np.ndarray, scatters: np.ndarray) -> np.ndarray:
    """Each argument has one row for the pairs' first classes and one for their second."""
    midpoint = means.mean(axis=0)
    if kind == "midpoint":
        return midpoint
    if kind == "weighted":
        return (n * means).sum(axis=0) / n.sum(axis=0)
    log_odds, freedom = np.log(n[0] / n[1]), np.maximum(n.sum(axis=0) - 2, 1)
    if kind != "bayes":
        return midpoint + (1 if kind == "prior_plus" else -1) * log_odds / freedom

    # A class without spread says nothing of its width: it borrows the pooled variance.
    gap = means[0] - means[1]
    pooled = np.maximum(gap / freedom, 1e-300)
    variances = np.where(scatters > 1e-6 * gap, scatters / np.maximum(n - 1, 1), pooled)
    return midpoint + least_error_offset(gap / 2, variances[0], variances[1], log_odds)


def least_error_offset(
    half_gap: np.ndarray, v1: np.ndarray, v2: np.ndarray, log_odds: np.ndarray
) -> np.ndarray:
    """The best cut between N(half_gap, v1) above and N(-half_gap, v2) below.

    It is the root of a t² + b t + c at which that rises. That is only a local minimum, and may
    not exist: where calling every row the larger class errs less, the cut is infinite.
    """
    a = 1 / v2 - 1 / v1
    b = 2 * half_gap * (1 / v1 + 1 / v2)
    c = half_gap**2 * a + 2 * log_odds + np.log(v2 / v1)
    with np.errstate(all="ignore"):
        root = -2 * c / (b + np.sqrt(b * b - 4 * a * c))  # this form also holds at a = 0
        p1 = expit(log_odds)
        error = p1 * ndtr((root - half_gap) / v1**0.5) + (1 - p1) * ndtr(
            -(root + half_gap) / v2**0.5
        )
    return np.where(error <= np.minimum(p1, 1 - p1), root, np.where(log_odds > 0, -np.inf, np.inf))
