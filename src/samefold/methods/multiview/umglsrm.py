"""Universum-based multi-view global and local structural risk minimisation (reconstructed)."""

import warnings
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.cluster import KMeans, kmeans_plusplus
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.extmath import row_norms

from samefold.errors import InputError
from samefold.features.parameters import (
    require_between,
    require_choice,
    require_count,
    require_positive,
    unless_auto,
)
from samefold.features.scaling import Scaler
from samefold.limits import require_memory
from samefold.methods.folds import Fold, inner_folds
from samefold.methods.labels import tally
from samefold.methods.multiview.base import UniversumClassifier
from samefold.methods.multiview.basis import FORMS
from samefold.methods.multiview.design import Design
from samefold.methods.multiview.newton import minimise
from samefold.methods.multiview.objective import Penalties, objectives
from samefold.methods.multiview.scatter import imbalance_shifts, total_variance
from samefold.methods.multiview.views import spans
from samefold.methods.outputs import Criterion, unless_probabilities

AUTO_C = 1.0
FOLDS = 3
ENOUGH_VALIDATION_ROWS = 1000
# More regions must beat fewer by some standard errors. With few labels they seldom help and can do
# great harm, so they need stronger evidence.
STANDARD_ERRORS, STANDARD_ERRORS_WITH_FEW, FEW_PER_CLASS = 1.0, 2.5, 15
JACKKNIFE_PARTS = 20
LARGEST_VALUE = 1e12  # sums of squares must fit in single precision


@dataclass(frozen=True)
class Solution:
    centres: np.ndarray
    coef: np.ndarray
    intercept: np.ndarray
    penalties: np.ndarray
    spread: float
    n_steps: int


class UMGLSRM(UniversumClassifier):
    """For each pair of classes and each view, a global linear model and one for each region.

    The paper's method is `n_regions=2, coupling=0, correct_imbalance=False`.
    `n_regions=0` gives MVU; with `mu=0` too, MVML. `mu=0` on a single view gives GLSRM.

    Parameters
    ----------
    views : widths of the views that stand side by side in X, as a list or by name. X may also be
        a list of matrices, one for each view.
    n_regions : the number of k-means regions with local models, or a list to choose from on
        the training rows. More regions must be clearly better than fewer to be chosen.
    c : weight of the ridge penalty. "auto" is 1, and makes both it and `coupling` relative to
        the views' mean total variance, so that multiplying X by a constant changes nothing.
    mu : weight of the squared scores of Universum points.
    gamma : weight of the disagreement between the views' global models.
    coupling : weight of the squared distance between local and global models (λ).
    correct_imbalance : move each boundary to undo its lean towards the larger class, which is
        strong where columns outnumber rows, as in text.
    generator, neighbours : how the Universum is made; see `features.universum.choose_pairs`.
    scale : "views", "standard", "tfidf" or "none". "auto" takes tf-idf for sparse counts, nothing
        for rows of unit length, and otherwise "views".
    form : "primal" solves for each view's columns, "dual" in the span of its rows, and "auto"
        takes the cheaper. The model is the same.
    tol, max_iter : Newton's method stops when the gradient has shrunk by `tol`.

    Attributes
    ----------
    n_regions_, centres_ : the regions.
    validation_accuracy_ : for each number of regions, if there was a choice.
    universum_ : (m, 2) positions of training rows.
    pairs_ : (n_pairs, 2) positions in `classes_`.
    coef_ : (n_pairs, 1 + n_regions_, n_features) on `scaled(X)`; the global model comes first.
    intercept_ : (n_pairs, 1 + n_regions_, n_views).
    penalties_ : each pair's objective without its hinge loss.
    spread_ : the views' mean total variance if `c` is "auto", and otherwise 1.

    >>> X = [[0, 10], [1, 12], [4, 30], [5, 31]]
    >>> UMGLSRM(views=[1, 1]).fit(X, list("aabb")).predict([[4, 28]]).tolist()
    ['b']
    """

    # For saved models that lack these attributes.
    correct_imbalance = False
    spread_ = 1.0

    def __init__(
        self,
        views: Any = None,
        *,
        n_regions: Any = (0, 3, 8),
        c: float | str = "auto",
        mu: float = 1.0,
        gamma: float = 0.1,
        coupling: float = 3.0,
        correct_imbalance: bool = True,
        generator: str = "cibu",
        neighbours: int = 3,
        scale: str = "auto",
        form: str = "auto",
        tol: float = 3e-3,
        max_iter: int = 100,
        random_state: Any = 0,
    ) -> None:
        self.views = views
        self.n_regions = n_regions
        self.c = c
        self.mu = mu
        self.gamma = gamma
        self.coupling = coupling
        self.correct_imbalance = correct_imbalance
        self.generator = generator
        self.neighbours = neighbours
        self.scale = scale
        self.form = form
        self.tol = tol
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(
        self,
        X: Any,
        y: Any,
        groups: Any = None,
        universum: Any = None,
        *,
        order: Any = None,
        criterion: Criterion | None = None,
    ) -> Self:
        """`universum` replaces the generated pairs. Validation always generates its own."""
        require_positive(tol=self.tol, **unless_auto(c=self.c))
        require_between(0, np.inf, mu=self.mu, gamma=self.gamma, coupling=self.coupling)
        require_count(max_iter=self.max_iter)
        require_choice(FORMS, form=self.form)
        candidates = self._candidates()
        X, codes = self._start_fit(X, y)
        seed = self._draw_seed()
        folds = inner_folds(codes, FOLDS, seed, groups, order)

        scaled = self.scaler_.transform(X)
        if max(scaled.max(), -scaled.min()) > LARGEST_VALUE:
            raise InputError(f"X has values beyond {LARGEST_VALUE:g}; scale it first")
        self.universum_ = self._universum(scaled, codes, seed, universum if self.mu else [])
        self.validation_accuracy_: dict[int, float] = {}
        count = candidates[0]
        if len(candidates) > 1 and folds:
            truth, scores = self._validate(candidates, X, codes, folds, seed)
            hits = scores.argmax(axis=2) == truth
            self.validation_accuracy_ = dict(zip(candidates, hits.mean(1).tolist(), strict=True))
            count = candidates[_choose(truth, scores, len(codes), unless_probabilities(criterion))]
        design = Design(scaled, codes, self.views_, self.form)
        solution = self._solve(design, scaled, self.universum_, count, seed)
        self.centres_, self.n_regions_ = solution.centres, len(solution.centres)
        self.coef_, self.intercept_ = solution.coef, solution.intercept
        self.penalties_, self.n_iter_ = solution.penalties, solution.n_steps
        self.spread_ = solution.spread
        return self

    def penalty_weights(self, spread: float) -> Penalties:
        c = AUTO_C if self.c == "auto" else float(self.c)
        return Penalties(c, mu=self.mu, gamma=self.gamma, coupling=self.coupling, spread=spread)

    def _margins(self, X: Any) -> np.ndarray:
        return _margins(X, self.centres_, self.coef_, self.intercept_)

    def _candidates(self) -> list[int]:
        given = np.array(self.n_regions, object).ravel().tolist()
        for count in given or [self.n_regions]:
            require_count(0, n_regions=count)
        return sorted({int(count) for count in given})

    def _validate(
        self, candidates: list[int], X: Any, codes: np.ndarray, folds: list[Fold], seed: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """The codes of held-out rows, and their scores as (candidates, rows, classes).

        Scaling, Universum and regions are learned anew without each fold's validation rows.
        """
        truth, scores = np.empty(0, int), []
        for train, held_out in folds:
            scaler = Scaler(self.scaler_.kind, self.views_).fit(X[train])
            rows, unseen = scaler.transform(X[train]), scaler.transform(X[held_out])
            universum = self._universum(rows, codes[train], seed, None if self.mu else [])
            design = Design(rows, codes[train], self.views_, self.form)
            solutions = (self._solve(design, rows, universum, count, seed) for count in candidates)
            margins = (_margins(unseen, s.centres, s.coef, s.intercept) for s in solutions)
            scores.append([tally(own, len(self.classes_)) for own in margins])
            truth = np.append(truth, codes[held_out])
            if len(truth) >= ENOUGH_VALIDATION_ROWS:
                break
        return truth, np.concatenate(scores, axis=1)

    def _solve(
        self, design: Design, X: Any, universum: np.ndarray, n_regions: int, seed: int
    ) -> Solution:
        centres = _find_centres(X, n_regions, seed)
        shape = (len(self.pairs_), 1 + len(centres))
        require_memory(8 * np.prod(shape) * X.shape[1], f"a model for each of {shape[0]} pairs")
        coef, intercept = np.empty((*shape, X.shape[1])), np.empty((*shape, len(self.views_)))
        penalties, most_steps = np.empty(shape[0]), 0
        spread = total_variance(X) / len(self.views_) if self.c == "auto" else 1.0
        weights = self.penalty_weights(spread)
        for objective in objectives(design, affinities(X, centres), universum, weights):
            batch = objective.batch
            parameters, penalties[batch], n_steps = minimise(objective, self.tol, self.max_iter)
            most_steps = max(most_steps, n_steps)
            models = objective.uncentred(parameters).reshape(-1, design.width)
            for view, columns in enumerate(spans(self.views_)):
                w, b = design.bases[view].to_model(models[:, design.spans[view]])
                coef[batch, :, columns] = w.reshape(len(parameters), shape[1], -1)
                intercept[batch, :, view] = b.reshape(len(parameters), -1)
        if self.correct_imbalance:
            offsets = intercept[:, 0].sum(axis=1)
            shifts = imbalance_shifts(X, design.codes, self.pairs_, coef[:, 0], offsets)
            intercept += shifts[:, None, None] / len(self.views_)
        return Solution(centres, coef, intercept, penalties, spread=spread, n_steps=most_steps)


def _choose(truth: np.ndarray, scores: np.ndarray, n_rows: int, criterion: Criterion | None) -> int:
    """The position of the last candidate that clearly beats the best one before it."""
    few = n_rows < FEW_PER_CLASS * scores.shape[2]
    best, required = 0, STANDARD_ERRORS_WITH_FEW if few else STANDARD_ERRORS
    for rival in range(1, len(scores)):
        if criterion is None:
            gain, error = _gain_in_hits(truth, scores[rival], scores[best])
        else:
            gain, error = _gain_in_merit(truth, scores[rival], scores[best], criterion)
        if gain > required * error:
            best = rival
    return best


def _gain_in_hits(truth: np.ndarray, rival: np.ndarray, best: np.ndarray) -> tuple[float, float]:
    """How many more rows the rival gets right, and the standard error of that."""
    gains = (rival.argmax(axis=1) == truth).astype(int) - (best.argmax(axis=1) == truth)
    return gains.sum(), np.sqrt(np.count_nonzero(gains))


def _gain_in_merit(
    truth: np.ndarray, rival: np.ndarray, best: np.ndarray, criterion: Criterion
) -> tuple[float, float]:
    """How much more merit the rival has, and the jackknife's standard error of that."""

    def gain(rows: np.ndarray) -> float:
        merits = [criterion.of_decisions(truth[rows], own[rows]) for own in (rival, best)]
        return merits[0] - merits[1]

    rows = np.arange(len(truth))
    n_parts = min(JACKKNIFE_PARTS, len(truth))
    if n_parts < 2:
        return 0, 0
    partial = [gain(rows[rows % n_parts != part]) for part in range(n_parts)]
    return gain(rows), np.sqrt((n_parts - 1) * np.var(partial))


def affinities(X: Any, centres: np.ndarray) -> np.ndarray:
    """(n_rows, n_regions): highest for the nearest centre, and linear in the row."""
    return X @ centres.T - row_norms(centres, squared=True) / 2


def _find_centres(X: Any, n_regions: int, seed: int) -> np.ndarray:
    if not n_regions:
        return np.empty((0, X.shape[1]))
    starts, _ = kmeans_plusplus(X, min(n_regions, X.shape[0]), random_state=seed)
    # Documents that share no word with any start are equally far from all. Rounding must not
    # decide their regions, or dense and sparse storage would give different models.
    starts *= 1 + 1e-9 * np.arange(len(starts))[:, None]
    # With too few distinct rows, some regions stay empty. They answer as the global model.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return KMeans(len(starts), init=starts, n_init=1).fit(X).cluster_centers_


def _margins(X: Any, centres: np.ndarray, coef: np.ndarray, intercept: np.ndarray) -> np.ndarray:
    """The mean over views, and over the global model and that of each row's region."""
    n_views, offsets = intercept.shape[2], intercept.sum(axis=2)
    if not len(centres):
        return (X @ coef[:, 0].T + offsets[:, 0]) / n_views
    margins, models = np.empty((X.shape[0], len(coef))), affinities(X, centres).argmax(axis=1) + 1
    for model in np.unique(models):
        rows = np.flatnonzero(models == model)
        margins[rows] = (
            X[rows] @ (coef[:, 0] + coef[:, model]).T + offsets[:, 0] + offsets[:, model]
        )
    return margins / (2 * n_views)
