"""Empirical Rademacher complexity of the functions that UMGLSRM's penalty allows."""

from typing import Any, NamedTuple

import numpy as np
from sklearn.utils.validation import check_consistent_length

from samefold.methods.multiview.design import Design
from samefold.methods.multiview.newton import conjugate_gradients
from samefold.methods.multiview.objective import Objective, inner, objectives
from samefold.methods.multiview.umglsrm import UMGLSRM, affinities

RESIDUAL = 1e-2  # the error of s'Gs is of the order of its square


class Complexity(NamedTuple):
    """For each pair of classes. The two can rank models differently."""

    unit: np.ndarray  # r = 1: any added penalty lowers it
    fitted: np.ndarray  # r² = the fitted model's own t'Qt


def rademacher_complexity(
    model: UMGLSRM, X: Any, y: Any, draws: int = 100, random_state: int = 0
) -> Complexity:
    """(2r/n) E sqrt(s'Gs) for the class t'Qt ≤ r². X and y are the rows that `model` was fitted to.

    s holds random signs, G = B Q⁻¹ B', and B maps parameters to a pair's n centred margins.
    """
    X = model.scaled(X)
    check_consistent_length(X, y)
    design = Design(X, np.searchsorted(model.classes_, y), model.views_, model.form)
    signs = np.random.default_rng(random_state).choice([-1.0, 1.0], (draws, X.shape[0]))
    regions = affinities(X, model.centres_)
    unit = np.empty(len(design.pairs))
    for objective in objectives(design, regions, model.universum_, model.penalty_weights()):
        suprema = _mean_supremum(objective.in_single_precision(), signs)
        unit[objective.batch] = 2 * suprema / objective.n_rows
    return Complexity(unit, unit * np.sqrt(model.penalties_))


def _mean_supremum(objective: Objective, signs: np.ndarray) -> np.ndarray:
    n_views, slots = len(objective.design.spans), objective.slots
    share = slots.counted / (n_views * min(objective.shape[1], 2))  # of a slot in its margin
    no_rows = np.zeros((n_views, slots.size), bool)
    precondition = objective.preconditioner(no_rows)
    total = np.zeros(objective.shape[0])
    for drawn in signs:
        at_slots = drawn[slots.row]
        means = np.bincount(slots.pair, at_slots * (slots.model == 0)) / objective.n_rows
        centred = (share * (at_slots - means[slots.pair])).astype(np.float32)
        pulled = objective.pull_back(np.tile(centred, (n_views, 1)))
        enough = RESIDUAL**2 * inner(pulled, precondition(pulled))
        solved = conjugate_gradients(objective, no_rows, pulled, precondition, enough)
        total += np.sqrt(inner(pulled, solved))
    return total / len(signs)
