"""Quick nearest-neighbour scores, which measure what a suspected leak is worth."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from samefold.datasets.dataset import Dataset
from samefold.features.matrices import squared_distances

FOLDS = 5
MOST_ROWS = 10_000
STRETCHES = 20
MOST_QUERIES = 1000
MOST_COLUMNS = 256
MOST_INDICATORS = 16
LEAST_FALL = 0.04
LEAST_ERRORS = 2.5  # standard errors that a fall must exceed


@dataclass(frozen=True)
class Hits:
    """Which rows a probe got right. Their weights give every class the same say."""

    right: np.ndarray
    weights: np.ndarray

    @property
    def score(self) -> float:
        return float(self.weights @ self.right)

    def clearly_beats(self, other: "Hits") -> bool:
        fall = self.score - other.score
        error = np.linalg.norm(self.weights[self.right != other.right])
        return bool(fall >= max(LEAST_FALL, LEAST_ERRORS * error))


class Probe:
    """1-NN on standardised columns. Large data is cut down to stretches of adjacent rows."""

    def __init__(self, dataset: Dataset, y: np.ndarray, without: Collection[int] = ()) -> None:
        self.rows = _stretches(len(y))
        self.y = y[self.rows]
        columns = np.setdiff1d(np.arange(dataset.X.shape[1]), list(without))
        self.points = _points(dataset, self.rows, columns)

    def hits(self, *divisions: list[np.ndarray]) -> list[Hits]:
        """A score for each division: arrays of codes, none of which a neighbour may share."""
        queries = balanced_sample(self.y, MOST_QUERIES)
        distances = squared_distances(self.points[queries], self.points)
        truth, scored = self.y[queries], []
        for division in divisions:
            allowed = distances.copy()
            for codes in division:
                codes = codes[self.rows].astype(np.int32)
                np.putmask(allowed, codes[queries, None] == codes, np.inf)
            scored.append(Hits(self.y[allowed.argmin(axis=1)] == truth, class_weights(truth)))
        return scored


def random_folds(groups: np.ndarray) -> np.ndarray:
    """Each row's fold, shared by its group."""
    return (np.random.default_rng(0).permutation(groups.max() + 1) % FOLDS)[groups]


def class_weights(y: np.ndarray) -> np.ndarray:
    sizes = np.bincount(y)
    return 1 / (sizes[y] * np.count_nonzero(sizes))


def place_in_class(y: np.ndarray) -> np.ndarray:
    """For each row, how many rows of its class come before it."""
    sizes = np.bincount(y)
    return np.argsort(np.argsort(y, kind="stable")) - (np.cumsum(sizes) - sizes)[y]


def balanced_sample(y: np.ndarray, size: int) -> np.ndarray:
    """Rows in random order, with equally many of each class as far as they last."""
    shuffled = np.random.default_rng(0).permutation(len(y))
    chosen = np.argsort(place_in_class(y[shuffled]), kind="stable")[:size]
    return np.random.default_rng(1).permutation(shuffled[chosen])


def _stretches(n: int) -> np.ndarray:
    if n <= MOST_ROWS:
        return np.arange(n)
    parts = np.array_split(np.arange(n), STRETCHES)
    return np.concatenate([part[: MOST_ROWS // STRETCHES] for part in parts])


def _points(dataset: Dataset, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    rng = np.random.default_rng(0)
    if dataset.is_sparse and len(columns) > MOST_COLUMNS:
        return _fold_columns(dataset.X[rows][:, columns], rng)
    columns = rng.permutation(columns)[:MOST_COLUMNS]
    X = (
        dataset.X[rows][:, columns].toarray()
        if dataset.is_sparse
        else dataset.X[rows[:, None], columns]
    )
    X = np.abs(X) if np.iscomplexobj(X) else X.astype(float)
    is_category = np.isin(columns, list(dataset.categories))
    blocks = [_standardise(X[:, ~is_category])]
    for codes in np.nan_to_num(X[:, is_category], nan=-1).T % MOST_INDICATORS:
        blocks.append(codes[:, None] == np.unique(codes))
    return np.hstack(blocks, dtype=np.float32)


def _standardise(X: np.ndarray) -> np.ndarray:
    """Missing values take the mean."""
    missing = np.isnan(X)
    X[missing] = 0
    X /= _or_one(np.abs(X).max(axis=0))  # or squares of huge values would overflow
    X -= X.sum(axis=0) / _or_one((~missing).sum(axis=0))
    X[missing] = 0
    return X / _or_one(X.std(axis=0))


def _fold_columns(X: sparse.csr_array, rng: np.random.Generator) -> np.ndarray:
    """Add up wide sparse columns with random signs, which roughly keeps the angles of rows."""
    width = X.shape[1]
    places = (np.arange(width), rng.integers(MOST_COLUMNS, size=width))
    folding = sparse.csr_array((rng.choice([-1.0, 1.0], width), places), (width, MOST_COLUMNS))
    points = np.nan_to_num((X @ folding).toarray())
    points /= _or_one(np.abs(points).max(axis=1, keepdims=True))
    return (points / _or_one(np.linalg.norm(points, axis=1, keepdims=True))).astype(np.float32)


def _or_one(divisors: np.ndarray) -> np.ndarray:
    return np.where(divisors > 0, divisors, 1)
