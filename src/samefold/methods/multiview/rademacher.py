"""Empirical Rademacher complexity of the functions that a model's penalty allows."""

from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import brentq
from sklearn.utils.extmath import safe_sparse_dot
from sklearn.utils.validation import check_consistent_length

from samefold.errors import InputError
from samefold.methods.multiview.design import Design
from samefold.methods.multiview.newton import conjugate_gradients
from samefold.methods.multiview.objective import Objective, inner, objectives
from samefold.methods.multiview.umglsrm import UMGLSRM, affinities
from samefold.methods.multiview.usvm import UniversumSVC, points_by_pair
from samefold.methods.multiview.usvm_dual import solve_dual

RESIDUAL = 1e-2  # the error of s'Gs is of the order of its square


class Complexity(NamedTuple):
    """For each pair of classes. The two can rank models differently."""

    unit: np.ndarray  # r = 1: any added penalty lowers it
    fitted: np.ndarray  # r² = the fitted model's own penalty


def rademacher_complexity(
    model: UMGLSRM | UniversumSVC, X: Any, y: Any, draws: int = 100, random_state: int = 0
) -> Complexity:
    """(2/n) E sup s'f, over the models whose penalty is at most r².

    s holds random signs, and f a pair's n margins. Each linear model's scores are centred on its
    own rows, as a bias is hardly penalised and would swamp the rest. X and y are the rows that
    `model` was fitted to.
    """
    X = model.scaled(X)
    check_consistent_length(X, y)
    codes = np.searchsorted(model.classes_, y)
    signs = np.random.default_rng(random_state).choice([-1.0, 1.0], (draws, X.shape[0]))
    if isinstance(model, UniversumSVC):
        return _usvm_complexity(model, X, codes, signs)
    return _umglsrm_complexity(model, X, codes, signs)


def _umglsrm_complexity(model: UMGLSRM, X: Any, codes: np.ndarray, signs: np.ndarray) -> Complexity:
    """The penalty is t'Qt, so the supremum is r sqrt(s'BQ⁻¹B's), where B maps t to f."""
    design = Design(X, codes, model.views_, model.form)
    regions, weights = affinities(X, model.centres_), model.penalty_weights(model.spread_)
    unit = np.empty(len(design.pairs))
    for objective in objectives(design, regions, model.universum_, weights):
        suprema = _mean_supremum(objective.in_single_precision(), signs)
        unit[objective.batch] = 2 * suprema / objective.n_rows
    return Complexity(unit, unit * np.sqrt(model.penalties_))


def _mean_supremum(objective: Objective, signs: np.ndarray) -> np.ndarray:
    n_views, slots = len(objective.design.spans), objective.slots
    share = slots.counted / (n_views * min(objective.shape[1], 2))  # of a slot in its margin
    no_rows = np.zeros((n_views, slots.size), bool)
    precondition = objective.preconditioner(no_rows)
    owners = slots.pair * objective.shape[1] + slots.model
    sizes = np.maximum(np.bincount(owners, slots.counted), 1)
    total = np.zeros(objective.shape[0])
    for drawn in signs:
        at_slots = drawn[slots.row]
        means = np.bincount(owners, at_slots * slots.counted) / sizes
        centred = (share * (at_slots - means[owners])).astype(np.float32)
        pulled = objective.pull_back(np.tile(centred, (n_views, 1)))
        enough = RESIDUAL**2 * inner(pulled, precondition(pulled))
        solved = conjugate_gradients(objective, no_rows, pulled, precondition, enough)
        total += np.sqrt(inner(pulled, solved))
    return total / len(signs)


def _usvm_complexity(
    model: UniversumSVC, X: Any, codes: np.ndarray, signs: np.ndarray
) -> Complexity:
    """The penalty is |w|² + 2 C universum_weight Σ max(0, |f(u)| - epsilon)."""
    if model.kernel != "linear":
        raise InputError("the Rademacher complexity of a UniversumSVC needs kernel='linear'")
    found = np.empty((2, len(model.pairs_)))
    for pair, points in enumerate(points_by_pair(codes, model.pairs_, model.universum_)):
        rows, midpoints = X[points.rows], points.mixing[len(points.rows) :].toarray()
        w, b = model.coef_[pair], model.intercept_[pair]
        excess = np.maximum(np.abs(midpoints @ (rows @ w) + b) - model.epsilon, 0)
        fitted = w @ w + b * b + 2 * model.C * model.universum_weight * excess.sum()

        gram = safe_sparse_dot(rows, rows.T, dense_output=True) + 1
        suprema = []
        for drawn in signs[:, points.rows]:
            mixing = np.vstack([drawn - drawn.mean(), midpoints])
            kernel = mixing @ gram @ mixing.T
            suprema.append([_usvm_supremum(model, kernel, budget) for budget in (1, fitted)])
        found[:, pair] = 2 * np.mean(suprema, axis=0) / len(points.rows)
    return Complexity(*found)


def _usvm_supremum(model: UniversumSVC, kernel: np.ndarray, budget: float) -> float:
    """The highest score of the kernel's first point, with the others as the Universum.

    The least penalty at which that point scores h is a Universum SVM with one labelled point and
    a hard margin. It rises with h, so a root finder can spend the budget.
    """
    without_universum = np.sqrt(budget * max(kernel[0, 0], 0))
    if without_universum < 1e-6:
        return 0.0
    labels = np.append(1.0, np.zeros(len(kernel) - 1))
    weight, epsilon = float(model.C * model.universum_weight), float(model.epsilon)

    def overspent(share: float) -> float:
        if share == 0:
            return -np.sqrt(budget)
        stretch = np.where(labels, 1 / (share * without_universum), 1)
        scaled = kernel * stretch * stretch[:, None]
        beta, _ = solve_dual(
            scaled, labels, np.inf, weight, epsilon, float(model.tol), model.max_iter
        )
        least = 2 * (beta[0] - epsilon * np.abs(beta[1:]).sum()) - beta @ scaled @ beta
        return np.sqrt(least) - np.sqrt(budget)

    return without_universum * brentq(overspent, 0, 1.01, rtol=RESIDUAL / 10)
