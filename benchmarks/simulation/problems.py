"""Generators of two-class data, and the ways to split them.

All methods read the same shared features, and each some of its own, drawn alike. So two methods
with the same learner are equally good, and yet err on different rows.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.signal import lfilter
from sklearn.model_selection import KFold

from samefold.methods import folds

Dependence = Literal["none", "groups", "serial", "fixed"]
N_GROUPS = 30
MEMORY = 0.7  # the correlation of neighbouring rows' noise, in serial data


@dataclass(frozen=True)
class Problem:
    rows: int
    shared: int  # features
    own: int
    signal: float  # the distance between the classes' means, in each feature
    positive: float = 0.5  # the share of class 1
    flipped: float = 0.0  # the share of rows drawn from the other class
    tails: float = np.inf  # the noise's degrees of freedom
    wider: float = 1.0  # class 1's noise, against class 0's

    def labels(self) -> np.ndarray:
        """They stay the same in all trials, so the splits can."""
        y = np.arange(self.rows) < self.positive * self.rows
        return np.random.default_rng(0).permutation(y).astype(np.int64)

    def groups(self) -> np.ndarray:
        """The largest has about five times the rows of the smallest."""
        ends = np.cumsum(np.linspace(1, 5, N_GROUPS))
        return np.searchsorted(ends / ends[-1] * self.rows, np.arange(self.rows) + 0.5)

    def draw(
        self, rng: np.random.Generator, strengths: np.ndarray, dependence: Dependence
    ) -> np.ndarray:
        """Each method's features, with the signal in its own ones multiplied by its strength."""
        y = self.labels() ^ (rng.random(self.rows) < self.flipped)
        shape = (len(strengths) + 1, self.rows, max(self.shared, self.own))
        noise = (
            rng.normal(size=shape) if np.isinf(self.tails) else rng.standard_t(self.tails, shape)
        )
        if dependence == "groups":
            noise = 0.7 * (noise + rng.normal(size=shape)[:, 2 * self.groups() + y])
        if dependence == "serial":
            for rows in (y == 0, y == 1):
                noise[:, rows] = lfilter(
                    [np.sqrt(1 - MEMORY**2)], [1, -MEMORY], noise[:, rows], axis=1
                )
        noise[:, y == 1] *= self.wider
        X = noise + self.signal * np.append(strengths, 1)[:, None, None] * y[:, None]
        shared = np.repeat(X[-1:, :, : self.shared], len(strengths), axis=0)
        return np.concatenate([shared, X[:-1, :, : self.own]], axis=2)


# The test's constants were chosen on these.
TUNING = {
    "plain": Problem(rows=200, shared=2, own=2, signal=0.7),
    "faint": Problem(rows=120, shared=0, own=2, signal=0.25),
    "twins": Problem(rows=300, shared=3, own=1, signal=1.0, positive=0.3),
    "wide": Problem(rows=100, shared=1, own=6, signal=0.5, flipped=0.05),
    "heavy tails": Problem(rows=150, shared=1, own=2, signal=0.9, tails=4, flipped=0.1),
    "400 rows": Problem(rows=400, shared=2, own=3, signal=0.7, tails=8, positive=0.4),  # for power
}
REPORTED = {
    "unequal classes": Problem(rows=240, shared=2, own=2, signal=0.9, positive=0.25, wider=1.6),
    "near chance": Problem(rows=140, shared=1, own=3, signal=0.15, tails=6),
    "rare class": Problem(rows=170, shared=1, own=2, signal=1.1, positive=0.2, flipped=0.03),
}
FOR_POWER = {
    "600 rows": Problem(rows=600, shared=1, own=3, signal=1.0, wider=1.2),
    "1,500 rows": Problem(rows=1500, shared=3, own=2, signal=0.9, flipped=0.05),
}


@dataclass(frozen=True)
class Scheme:
    kind: str
    size: float = 0  # folds, or the training share or rows
    repeats: int = 1
    dependence: Dependence = "none"

    def splits(self, problem: Problem) -> list[folds.Fold]:
        y, rows = problem.labels(), np.arange(problem.rows)
        groups = problem.groups() if self.dependence == "groups" else None
        seeds = range(self.repeats)
        match self.kind:
            case "kfold":
                return [fold for s in seeds for fold in folds.kfold(y, int(self.size), s, groups)]
            case "holdout":
                return [folds.holdout(y, self.size, seed, groups) for seed in seeds]
            case "per_class":
                return [folds.per_class(y, self.size, seed) for seed in seeds]
            case "fixed":
                return [folds.holdout(y, self.size, 0)] * self.repeats
            case "given":  # a user's folds, which need not be stratified
                cuts = KFold(int(self.size), shuffle=True, random_state=0)
                return list(cuts.split(rows))
            case "leave_one_out":
                units = rows if groups is None else groups
                return [(rows[units != unit], rows[units == unit]) for unit in np.unique(units)]
            case "blocked":
                return [(np.setdiff1d(rows, b), b) for b in np.array_split(rows, self.size)]
        return [(rows[: b[0]], b) for b in np.array_split(rows, self.size + 1)[1:]]


SCHEMES = {
    "5 folds": Scheme("kfold", 5),
    "10 folds": Scheme("kfold", 10),
    "5 folds × 2": Scheme("kfold", 5, repeats=2),
    "2 folds × 5": Scheme("kfold", 2, repeats=5),
    "10 folds × 10": Scheme("kfold", 10, repeats=10),
    "half × 4": Scheme("holdout", 0.5, repeats=4),
    "half × 20": Scheme("holdout", 0.5, repeats=20),
    "80% × 10": Scheme("holdout", 0.8, repeats=10),
    "70%, once": Scheme("holdout", 0.7),
    "20% × 10": Scheme("holdout", 0.2, repeats=10),
    "5 per class × 10": Scheme("per_class", 5, repeats=10),
    "5 per class × 3": Scheme("per_class", 5, repeats=3),
    "5 per class, once": Scheme("per_class", 5),
    "fixed": Scheme("fixed", 0.5, dependence="fixed"),
    "fixed × 5 seeds": Scheme("fixed", 0.5, repeats=5, dependence="fixed"),
    "3 given folds": Scheme("given", 3),
    "leave one out": Scheme("leave_one_out"),
    "groups, 5 folds × 2": Scheme("kfold", 5, repeats=2, dependence="groups"),
    "leave one group out": Scheme("leave_one_out", dependence="groups"),
    "5 contiguous folds": Scheme("blocked", 5, dependence="serial"),
    "5 forward folds": Scheme("forward", 5, dependence="serial"),
}
