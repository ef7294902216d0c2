"""Gradient-boosted trees, by LightGBM."""

import warnings
from collections.abc import Iterator
from math import ceil
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning

from samefold.features.parameters import (
    require_count,
    require_positive,
    unless_auto,
)
from samefold.methods.baselines.base import (
    Matrix,
    ProbabilityBaseline,
    candidates,
    draw_seed,
    probabilities_of,
)
from samefold.methods.baselines.validation import Judge, enough_folds, held_out_rows
from samefold.methods.folds import Fold, inner_folds
from samefold.methods.outputs import Criterion

LEAVES = (31, 4)
FOLDS = 3
ENOUGH_FEATURES = 12  # for each tree; of more, it gets a random share
LEAST_FEATURE_SHARE = 0.25
STAGE_ROUNDS = 10
PATIENCE = 4  # stages
UNTUNED_ROUNDS = 100


class Boosting(ProbabilityBaseline):
    """The model of `LGBMClassifier`, which chooses its trees' size and number on inner folds.

    Parameters
    ----------
    num_leaves : in each tree, or "auto".
    learning_rate : the share of each tree's step that is taken.
    max_rounds : the most rounds. Each adds a tree for every class, or one for two classes.

    Attributes
    ----------
    num_leaves_, n_rounds_ : the values used.
    model_ : the trees, in LightGBM's text format.

    >>> Boosting().fit([[0], [1], [8], [9]] * 9, list("aabb") * 9).predict([[8]]).tolist()
    ['b']
    """

    def __init__(
        self,
        num_leaves: int | str = "auto",
        learning_rate: float = 0.1,
        max_rounds: int = 1000,
        random_state: Any = 0,
    ) -> None:
        self.num_leaves = num_leaves
        self.learning_rate = learning_rate
        self.max_rounds = max_rounds
        self.random_state = random_state

    def fit(
        self,
        X: Any,
        y: Any,
        groups: Any = None,
        *,
        order: Any = None,
        criterion: Criterion | None = None,
    ) -> Self:
        X, codes = self._training_data(X, y)
        seed, sizes = draw_seed(self.random_state), candidates(self.num_leaves, LEAVES)
        self.num_leaves_, self.n_rounds_ = sizes[0], min(UNTUNED_ROUNDS, self.max_rounds)
        folds = enough_folds(inner_folds(codes, FOLDS, seed, groups, order))
        if folds:
            judge, outcomes = Judge(codes[held_out_rows(folds)], criterion), {}
            for size in sizes:
                runs = [self._stages(X, codes, fold, size, seed) for fold in folds]
                outcomes[size] = judge.stop_early(runs, PATIENCE)
            self.num_leaves_ = max(sizes, key=lambda size: outcomes[size].rating)
            best = outcomes[self.num_leaves_]
            self.n_rounds_ = min(best.n_stages * STAGE_ROUNDS, self.max_rounds)
            if best.was_cut_short:
                message = "boosting was still improving; raise max_rounds"
                warnings.warn(message, ConvergenceWarning, stacklevel=2)

        booster = self._start(X, codes, self.num_leaves_, seed)
        for _ in range(self.n_rounds_):
            booster.update()
        self.model_ = booster.model_to_string()
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        X = _for_lightgbm(self._test_data(X))
        booster = _lightgbm().Booster(model_str=self.model_)
        return probabilities_of(booster.predict(X, raw_score=True, num_threads=1))

    def _check_parameters(self) -> None:
        require_count(max_rounds=self.max_rounds)
        require_count(2, **unless_auto(num_leaves=self.num_leaves))
        require_positive(learning_rate=self.learning_rate)

    def _start(self, X: Matrix, codes: np.ndarray, num_leaves: int, seed: int) -> Any:
        n_classes = len(self.classes_)
        parameters = {
            "objective": "binary" if n_classes == 2 else "multiclass",
            "num_class": 1 if n_classes == 2 else n_classes,
            "num_leaves": num_leaves,
            "learning_rate": self.learning_rate,
            # LightGBM's 20 would leave small data without a split.
            "min_data_in_leaf": int(np.clip(len(codes) // n_classes // 4, 1, 20)),
            "min_data_in_bin": 1,
            "feature_fraction": float(
                np.clip(ENOUGH_FEATURES / X.shape[1], LEAST_FEATURE_SHARE, 1)
            ),
            # Without a bound, steps for a rare class can diverge.
            "max_delta_step": 4,
            # With few rows, time goes on scanning bins that are nearly empty.
            "max_bin": int(np.clip(len(codes) // 8, 63, 255)),
            "feature_pre_filter": False,
            # OpenMP's threads hang in a forked process. The rest keeps timing out of the result.
            "num_threads": 1,
            "deterministic": True,
            "force_col_wise": True,
            "seed": seed,
            "metric": "none",
            "verbosity": -1,
        }
        lightgbm = _lightgbm()
        data = lightgbm.Dataset(_for_lightgbm(X), codes, params=parameters)
        return lightgbm.Booster(parameters, data)

    def _stages(
        self, X: Matrix, codes: np.ndarray, fold: Fold, num_leaves: int, seed: int
    ) -> Iterator[np.ndarray]:
        """The held-out rows' probabilities after every few rounds."""
        train, held_out = fold
        booster = self._start(X[train], codes[train], num_leaves, seed)
        unseen, log_odds = _for_lightgbm(X[held_out]), np.zeros(1)
        for _ in range(ceil(self.max_rounds / STAGE_ROUNDS)):
            done = booster.current_iteration()
            for _ in range(min(STAGE_ROUNDS, self.max_rounds - done)):
                booster.update()
            if booster.current_iteration() > done:  # a round without any split adds nothing
                log_odds = log_odds + booster.predict(unseen, done, raw_score=True, num_threads=1)
            yield probabilities_of(log_odds)


def _lightgbm() -> Any:
    """Imported late: it needs the system's OpenMP library, which no other method does."""
    import lightgbm

    return lightgbm


def _for_lightgbm(X: Matrix) -> Matrix:
    return sparse.csr_matrix(X) if sparse.issparse(X) else X
