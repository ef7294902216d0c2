"""Which rows each split tests, and which of them are independent of each other."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

# random: splits drawn by chance. fixed: one given test set, perhaps under several seeds.
# ordered: contiguous or forward folds. pooled: one row or group left out at a time.
Kind = Literal["random", "fixed", "ordered", "pooled"]
STRETCH = 1.5  # neighbouring rows that count as one, as a multiple of the root of all rows


@dataclass(frozen=True, eq=False)
class Design:
    """A test is one row's prediction in one split.

    A unit is what was drawn independently: a row, a group, or a stretch of ordered rows.
    """

    kind: Kind
    split: np.ndarray  # of each test, from 0. Pooled splits share a number.
    unit: np.ndarray  # of each test, from 0
    n_train: float  # mean rows in a split, before any pooling
    n_test: float
    weight: np.ndarray | None = None  # of each test in the score, where they differ

    def weighing_classes_alike(self, truth: np.ndarray) -> "Design":
        """A rare class's few rows then make most of the variance, and so limit its freedom."""
        return replace(self, weight=1 / np.bincount(truth)[truth])

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.split)

    @property
    def n_splits(self) -> int:
        return len(self.sizes)

    @cached_property
    def visit(self) -> np.ndarray:
        """Each test's visit, from 0. A visit is all tests of one unit in one split."""
        return _renumbered(self.unit * self.n_splits + self.split)

    @cached_property
    def visits_by_unit(self) -> np.ndarray:
        unit_of_visit = np.empty(self.visit.max() + 1, int)
        unit_of_visit[self.visit] = self.unit
        return np.bincount(unit_of_visit)

    @property
    def n_units(self) -> int:
        return len(self.visits_by_unit)

    @property
    def n_returns(self) -> int:
        """The number of pairs of visits to the same unit."""
        return int(np.sum(self.visits_by_unit * (self.visits_by_unit - 1))) // 2

    @cached_property
    def freedom(self) -> float:
        """The degrees of freedom of a sum of squares over units, in which large ones prevail."""
        squares = (np.bincount(self.unit, self.weight) / self.visits_by_unit) ** 2
        return max(float(squares.sum() ** 2 / np.sum(squares**2)) - 1, 1)


def make_design(
    kind: Kind,
    split: np.ndarray,
    row: np.ndarray,
    *,
    n_train: float,
    n_test: float,
    groups: np.ndarray | None = None,
) -> Design:
    """`split` and `row` have a number for each test, and `groups` has one for each row."""
    if groups is not None:
        unit = groups[row]
    else:
        unit = _stretches(split, row) if kind == "ordered" else row
    if kind == "pooled":
        split = np.zeros_like(split)
    return Design(kind, split, _renumbered(unit), n_train=n_train, n_test=n_test)


def _stretches(split: np.ndarray, row: np.ndarray) -> np.ndarray:
    """Cut each fold into runs of rows. Where time is not the file's order, a fold stays whole."""
    _, first, place = np.unique(row, return_index=True, return_inverse=True)
    fold = split[first]
    if np.any(np.diff(fold) < 0):
        return split
    sizes = np.bincount(fold)
    per_fold = max(1, round(sizes.mean() / (STRETCH * np.sqrt(len(fold)))))
    within = place - (sizes.cumsum() - sizes)[split]
    return split * per_fold + within * per_fold // sizes[split]


def _renumbered(values: np.ndarray) -> np.ndarray:
    return np.unique(values, return_inverse=True)[1]
