"""Universum points: midpoints of training rows from different classes, which belong to neither.

A point is held as the positions of its two rows, so every view shares it and sparse data stay
sparse. Each pair of classes gets its own points. The generators are reconstructed.
"""

from itertools import combinations
from typing import Any

import numpy as np
from sklearn.utils import check_random_state
from sklearn.utils.extmath import row_norms

from samefold.errors import InputError, suggest
from samefold.features.matrices import batches, squared_distances
from samefold.features.parameters import require_count

KINDS = ("cibu", "random", "in_between")
CANDIDATES_PER_POINT = 5
BLOCK_VALUES = 2**22


def choose_pairs(
    X: Any, y: Any, *, random_state: Any = None, kind: str = "cibu", neighbours: int = 3
) -> np.ndarray:
    """(m, 2) positions of rows whose midpoints form the Universum. Scale X first.

    For two classes with n rows between them:
    cibu: every link from a row to one of its nearest `neighbours` in the other class.
    random: n random pairs.
    in_between: of 5n random pairs, the n whose midpoints lie between the ends of most links.

    >>> choose_pairs(np.array([[0.0], [1], [3], [9]]), list("aabb"), neighbours=1).tolist()
    [[0, 2], [1, 2], [1, 3]]
    """
    if kind not in KINDS:
        raise InputError(f"there is no Universum of kind '{kind}'. {suggest(kind, KINDS)}")
    require_count(neighbours=neighbours)
    if X.shape[0] != len(y):
        raise InputError(f"{X.shape[0]} rows do not match {len(y)} labels")
    rng = check_random_state(random_state)
    classes, codes = np.unique(y, return_inverse=True)
    members = [np.flatnonzero(codes == code) for code in range(len(classes))]
    parts = [X[rows].astype(float, copy=False) for rows in members]

    chosen = [np.empty((0, 2), np.intp)]
    for a, b in combinations(range(len(classes)), 2):
        sizes = len(members[a]), len(members[b])
        if kind == "random":
            pairs = rng.randint(sizes, size=(sum(sizes), 2))
        else:
            pairs = _nearest_links(parts[a], parts[b], neighbours)
        if kind == "in_between":
            pool = rng.randint(sizes, size=(CANDIDATES_PER_POINT * sum(sizes), 2))
            counts = count_enclosing_links(parts[a], parts[b], pairs, pool)
            pairs = pool[np.argsort(-counts, kind="stable")[: sum(sizes)]]
        chosen.append(np.column_stack([members[a][pairs[:, 0]], members[b][pairs[:, 1]]]))
    return np.concatenate(chosen)


def count_enclosing_links(A: Any, B: Any, links: np.ndarray, pool: np.ndarray) -> np.ndarray:
    """For each midpoint u of `pool`, the links (a, b) with |a-u|² + |u-b|² < |a-b|²."""
    starts, ends = links.T
    counts = []
    lengths = np.concatenate(
        [
            row_norms(A[starts[s]] - B[ends[s]], squared=True)
            for s in batches(len(links), BLOCK_VALUES // A.shape[1])
        ]
    )
    for block in batches(len(pool), BLOCK_VALUES // max(len(links), A.shape[1])):
        midpoints = (A[pool[block, 0]] + B[pool[block, 1]]) / 2
        detours = squared_distances(A, midpoints)[starts] + squared_distances(B, midpoints)[ends]
        # The margin keeps rounding from deciding exact ties, which are common in discrete data.
        counts.append((detours < (1 - 1e-9) * lengths[:, None]).sum(axis=0))
    return np.concatenate(counts)


def _nearest_links(A: Any, B: Any, neighbours: int) -> np.ndarray:
    """Distinct (row of A, row of B), one being among the other's nearest. One pass, in blocks."""
    n_a, n_b = A.shape[0], B.shape[0]
    links, candidates, candidate_distances = [], [], []
    for block in batches(n_a, BLOCK_VALUES // n_b):
        # Rounded, equal distances tie exactly, however the rows are stored.
        distances = squared_distances(A[block], B).astype(np.float32)
        rows, found = _smallest(distances.T.copy(), neighbours)
        candidates.append(rows + block.start)
        candidate_distances.append(found)
        links.append(np.arange(n_a)[block, None] * n_b + _smallest(distances, neighbours)[0])
    best, _ = _smallest(np.hstack(candidate_distances), neighbours)
    links.append(np.take_along_axis(np.hstack(candidates), best, 1) * n_b + np.arange(n_b)[:, None])
    return np.column_stack(np.divmod(np.unique(np.concatenate(links, axis=None)), n_b))


def _smallest(values: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Positions and values of each row's smallest, the first among equals. Overwrites `values`."""
    rows = np.arange(len(values))
    positions, found = [], []
    for _ in range(min(count, values.shape[1])):
        positions.append(values.argmin(axis=1))
        found.append(values[rows, positions[-1]])
        values[rows, positions[-1]] = np.inf
    return np.column_stack(positions), np.column_stack(found)
