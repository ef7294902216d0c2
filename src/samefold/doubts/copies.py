"""Rows that repeat, and whether chance explains them."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.special import gammainc

from samefold.datasets.dataset import Dataset, Matrix
from samefold.features.matrices import batches, canonical

MOST_CUTS = 24
CELLS_AT_ONCE = 2**16  # so that hashing works in the processor's cache
# Columns that depend on each other tie more often than the estimate of chance allows for.
SLACK = 3
LEVEL = 1e-3


def find_ties(X: Matrix) -> np.ndarray:
    """For each row, the position of the first row with the same features."""
    return _first_equal(_hash_parts(X, np.array([0]))[:, 0])


def find_copies(X: Matrix, ties: np.ndarray) -> np.ndarray:
    """As `ties`, if more rows repeat than chance allows. Otherwise each row stands for itself.

    Blank rows, such as texts with no known word, are no copies of each other.
    """
    alone = np.arange(len(ties))
    repeated = np.flatnonzero(np.bincount(ties) > 1)
    blank = repeated[_are_blank(X[repeated])]
    n_repeated = len(repeated) - len(blank)
    if not n_repeated:
        return alone
    expected = _repeats_by_chance(X[np.unique(ties)])
    poisson_tail = gammainc(n_repeated, SLACK * expected)
    return np.where(np.isin(ties, blank), alone, ties) if poisson_tail < LEVEL else alone


def count_copies(copies: np.ndarray) -> int:
    """The rows that repeat an earlier one."""
    return int((copies != np.arange(len(copies))).sum())


def join_groups(dataset: Dataset, copies: np.ndarray) -> np.ndarray:
    """A code for each row, shared by its copies and by the user's groups that hold any of them."""
    if dataset.groups is None:
        return np.unique(copies, return_inverse=True)[1]
    names, codes = np.unique(dataset.groups, return_inverse=True)
    links = coo_array((np.ones(len(codes)), (codes, codes[copies])), shape=(len(names),) * 2)
    return connected_components(links, directed=False)[1][codes]


def _repeats_by_chance(distinct: Matrix) -> float:
    """How many of these distinct rows would be drawn twice, to judge by their near misses.

    Cut the columns in two. If a rows share only a row's left part, b only its right part and c
    neither, then independent parts would give a·b/c rows that share both. Cuts keep related
    columns together, such as the indicators of one category, and the most generous cut counts.
    """
    n, width = distinct.shape
    starts = np.unique(np.linspace(0, width, MOST_CUTS, endpoint=False).astype(int))
    parts = _hash_parts(distinct, starts)
    whole = parts.sum(axis=1)
    rates = [n * np.prod([_count_equal(part) / n for part in parts.T], axis=0)]
    for left in np.hstack([parts, parts.cumsum(axis=1)[:, 1:-2]]).T:
        same_left, same_right = _count_equal(left) - 1, _count_equal(whole - left) - 1
        rates.append(same_left * same_right / np.maximum(n - 1 - same_left - same_right, 1))
    return max(float(-np.expm1(-rate).sum()) for rate in rates)


def _hash_parts(X: Matrix, starts: np.ndarray) -> np.ndarray:
    """A hash of each row's columns from each start to the next. Hashes of parts add up."""
    n, width = X.shape
    keys = np.random.default_rng(0).integers(2**63, size=width, dtype=np.uint64) * 2 + 1
    hashes = np.zeros((n, len(starts)), np.uint64)
    if isinstance(X, np.ndarray):
        for rows in batches(n, CELLS_AT_ONCE // width):
            hashes[rows] = np.add.reduceat(_hash_cells(X[rows], keys), starts, axis=1)
        return hashes
    cells = canonical(X).tocoo()
    part = np.searchsorted(starts, cells.col, side="right") - 1
    np.add.at(hashes, (cells.row, part), _hash_cells(cells.data, keys[cells.col]))
    return hashes


def _hash_cells(values: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Zero hashes to zero, so that sparse and dense rows agree."""
    if np.iscomplexobj(values):
        return _hash_cells(values.real, keys) + _hash_cells(values.imag, keys * keys)
    plain = np.add(values, 0.0, dtype=float)  # adding turns -0 into 0
    plain[np.isnan(plain)] = np.nan  # there are many bit patterns of NaN
    bits = plain.view(np.uint64)
    for _ in range(2):
        bits ^= bits >> 32
        bits *= keys
    return bits


def _first_equal(hashes: np.ndarray) -> np.ndarray:
    _, first, codes = np.unique(hashes, return_index=True, return_inverse=True)
    return first[codes]


def _count_equal(hashes: np.ndarray) -> np.ndarray:
    _, codes, counts = np.unique(hashes, return_inverse=True, return_counts=True)
    return counts[codes]


def _are_blank(X: Matrix) -> np.ndarray:
    """Whether each row holds nothing but zeros and missing values."""
    return np.asarray((abs(X) > 0).sum(axis=1)).ravel() == 0
