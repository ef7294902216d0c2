"""The random forest."""

from typing import Any, Self

import numpy as np

from samefold.features.parameters import require_count, unless_auto
from samefold.methods.baselines.base import Matrix, ProbabilityBaseline, candidates, draw_seed
from samefold.methods.baselines.trees import Trees, grow, vote
from samefold.methods.baselines.validation import Judge, Rating, enough_folds, held_out_rows
from samefold.methods.folds import Fold, inner_folds, per_class
from samefold.methods.outputs import Criterion

FEATURE_FACTORS = (1, 0.5, 2.5)  # times the square root of the number of features
LEAST_SPLITS = (40, 20, 10, 5, 2)
PILOT_TREES = 60
PILOT_ROWS = 2000
FOLDS = 3


class RandomForest(ProbabilityBaseline):
    """The model of scikit-learn's `RandomForestClassifier`, which chooses its own settings.

    Small pilot forests compare numbers of features. Each forest also stands for every
    `min_samples_split`. They are judged on out-of-bag rows or, with groups or an order, on folds.

    Parameters
    ----------
    n_estimators : the number of trees.
    max_features : how many features each split looks at, or "auto".
    min_samples_split : the fewest distinct rows in a node that is split, or "auto".

    Attributes
    ----------
    max_features_, min_samples_split_ : the values used.

    >>> RandomForest().fit([[0], [1], [2], [7], [8], [9]], list("aaabbb")).predict([[8]]).tolist()
    ['b']
    """

    def __init__(
        self,
        n_estimators: int = 200,
        max_features: int | str = "auto",
        min_samples_split: int | str = "auto",
        random_state: Any = 0,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_features = max_features
        self.min_samples_split = min_samples_split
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
        seed, n_classes = draw_seed(self.random_state), len(self.classes_)
        widths = self._feature_counts(X.shape[1])
        limits = candidates(self.min_samples_split, LEAST_SPLITS)
        folds = enough_folds(inner_folds(codes, FOLDS, seed, groups, order))
        # Out-of-bag rows have neighbours in the bag from their own group or time.
        is_independent = groups is None and order is None

        self.max_features_, self.min_samples_split_ = widths[0], limits[-1]
        if folds and (len(widths) > 1 or (len(limits) > 1 and not is_independent)):
            ratings: dict[tuple[int, int], Rating] = {}
            for width in widths:
                rows, votes = _pilot(X, codes, [] if is_independent else folds, width, limits, seed)
                for limit, own in zip(limits, votes, strict=True):
                    ratings[width, limit] = Judge(codes[rows], criterion).rate(own)
            self.max_features_, self.min_samples_split_ = max(ratings, key=ratings.__getitem__)

        trees, unseen = grow(X, codes, self.n_estimators, self.max_features_, seed)
        self.trees_ = tuple(trees)
        if folds and len(limits) > 1 and is_independent:
            votes = vote(trees, X, n_classes, limits, unseen)
            by_limit = dict(zip(limits, map(Judge(codes, criterion).rate, votes), strict=True))
            self.min_samples_split_ = max(limits[::-1], key=by_limit.__getitem__)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        X = self._test_data(X)
        return vote(Trees(*self.trees_), X, len(self.classes_), [self.min_samples_split_])[0]

    def _check_parameters(self) -> None:
        require_count(n_estimators=self.n_estimators)
        require_count(**unless_auto(max_features=self.max_features))
        require_count(2, **unless_auto(min_samples_split=self.min_samples_split))

    def _feature_counts(self, n_features: int) -> list[int]:
        usual = [max(1, int(factor * np.sqrt(n_features))) for factor in FEATURE_FACTORS]
        counts = [min(count, n_features) for count in candidates(self.max_features, usual)]
        return list(dict.fromkeys(counts))


def _pilot(
    X: Matrix, codes: np.ndarray, folds: list[Fold], max_features: int, limits: list[int], seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Rows held out of small forests, by `folds` or else out of bag, and their `vote`."""
    n_classes = codes.max() + 1
    if not folds:
        rows = _sample(np.arange(len(codes)), codes, seed)
        trees, unseen = grow(X[rows], codes[rows], PILOT_TREES, max_features, seed)
        return rows, vote(trees, X[rows], n_classes, limits, unseen)
    votes = []
    for train, held_out in folds:
        rows = _sample(train, codes, seed)
        trees, _ = grow(X[rows], codes[rows], PILOT_TREES // 2, max_features, seed)
        votes.append(vote(trees, X[held_out], n_classes, limits))
    return held_out_rows(folds), np.concatenate(votes, axis=1)


def _sample(rows: np.ndarray, codes: np.ndarray, seed: int) -> np.ndarray:
    """About PILOT_ROWS of the rows, with some of every class."""
    if len(rows) <= PILOT_ROWS:
        return rows
    return rows[per_class(codes[rows], PILOT_ROWS / len(rows), seed)[0]]
