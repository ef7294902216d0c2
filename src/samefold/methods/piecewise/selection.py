"""Choosing the hybrid SVM's signs, penalty and number of groups on held-out training rows."""

from collections.abc import Callable, Sequence
from functools import cache
from math import ceil
from typing import Any, NamedTuple, TypeVar

import numpy as np

from samefold.methods.folds import Fold
from samefold.methods.outputs import Criterion

Value = TypeVar("Value")
Signs = tuple[int, ...]  # repeated over the groups


class Setting(NamedTuple):
    alpha: float
    n_groups: int
    signs: Signs


Trial = Callable[[Fold, Setting], np.ndarray]  # trains on some rows, and gives the others' outputs

# With one sign, a function is convex or concave, and only the data can say which suits the class.
SIGNS: dict[str, tuple[Signs, ...]] = {"alternating": ((1, -1),), "same": ((1,), (-1,))}
ALPHAS = (1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7)
FIRST_ALPHA = 1e-4
GROUPS = (4, 16, 64, 256)
MOST_GROUPS_IN_ALL = 1024
FOLDS = 4
ENOUGH_HELD_OUT = 600
GAIN_PER_GROWTH = 1.01  # four times the groups must lower the loss by this factor


def choose_setting(
    trial: Trial,
    codes: np.ndarray,
    folds: list[Fold],
    alpha: float | None,
    n_groups: int | None,
    signs: str,
    criterion: Criterion | None = None,
) -> Setting:
    """Choose the signs, then `alpha` if it is None, and then `n_groups` if it is None.

    The criterion decides, where there is one. The bounded loss decides otherwise, and breaks ties.
    """
    n_classes = codes.max() + 1
    size = n_groups or (64 if n_classes == 2 else 16)
    best = Setting(FIRST_ALPHA if alpha is None else alpha, size, SIGNS[signs][0])
    if not folds:
        return best
    folds = folds[: ceil(ENOUGH_HELD_OUT / len(folds[0][1]))]
    truth = np.concatenate([codes[held_out] for _, held_out in folds])

    @cache
    def outputs(setting: Setting) -> np.ndarray:
        return np.vstack([trial(fold, setting) for fold in folds])

    def cost(handicap: float = 1, **changes: Any) -> tuple[float, float]:
        found = outputs(best._replace(**changes))
        merit = 0 if criterion is None else criterion.of_decisions(truth, found)
        return -merit, bounded_loss(found, truth) * handicap

    best = best._replace(signs=descend(SIGNS[signs], best.signs, lambda s: cost(signs=s)))
    if alpha is None:
        best = best._replace(alpha=descend(ALPHAS, best.alpha, lambda a: cost(alpha=a)))
    if n_groups is None:
        sizes = [g for g in GROUPS if g <= max(size, MOST_GROUPS_IN_ALL / n_classes)]
        size = descend(sizes, size, lambda g: cost(GAIN_PER_GROWTH ** sizes.index(g), n_groups=g))
    return best._replace(n_groups=size)


def descend(values: Sequence[Value], first: Value, cost: Callable[[Value], Any]) -> Value:
    """Walk along `values` from `first` for as long as the cost falls."""
    position = values.index(first)
    for step in (1, -1):
        while 0 <= position + step < len(values):
            if cost(values[position + step]) >= cost(values[position]):
                break
            position += step
    return values[position]


def bounded_loss(outputs: np.ndarray, codes: np.ndarray) -> float:
    """The squared hinge of the true class's lead, capped: steadier than a count of errors."""
    if outputs.shape[1] == 1:
        outputs = np.hstack([-outputs, outputs])
    is_true = codes[:, None] == np.arange(outputs.shape[1])
    lead = (outputs[is_true] - np.where(is_true, -np.inf, outputs).max(axis=1)) / 2
    return float(np.mean(np.clip(1 - lead, 0, 2) ** 2))
