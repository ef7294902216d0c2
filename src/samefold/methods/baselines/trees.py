"""scikit-learn's trees on bootstrap samples, kept as plain arrays.

A tree stores only the classes that are present in each node. With hundreds of classes,
scikit-learn's own table of every node and class would take gigabytes for a forest.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn import config_context
from sklearn.tree import DecisionTreeClassifier

from samefold.compiled import compiled
from samefold.features.matrices import batches
from samefold.methods.baselines.base import Matrix, single_precision

BATCH_VALUES = 2**22
# Columns of `nodes`. A node's classes and shares lie from its START to the next node's.
BELOW, ABOVE, FEATURE, SIZE, START = range(5)


class Trees(NamedTuple):
    """Trees one after another. BELOW and ABOVE count on from the node, and are 0 at a leaf."""

    roots: np.ndarray
    nodes: np.ndarray
    thresholds: np.ndarray
    classes: np.ndarray
    shares: np.ndarray


def grow(
    X: Matrix, codes: np.ndarray, n_trees: int, max_features: int, seed: int
) -> tuple[Trees, np.ndarray]:
    """Full-grown trees, and a (trees, rows) mask of the rows that each did not see."""
    X, rng = single_precision(X), np.random.RandomState(seed)
    X = X.tocsc() if sparse.issparse(X) else np.asfortranarray(X)
    learner = DecisionTreeClassifier(max_features=max_features, random_state=rng)
    trees, unseen = [], np.empty((n_trees, len(codes)), bool)
    with config_context(skip_parameter_validation=True, assume_finite=True):
        for own in unseen:
            draws = np.bincount(rng.randint(len(codes), size=len(codes)), minlength=len(codes))
            own[:] = draws == 0
            trees.append(as_arrays(learner.fit(X, codes, draws, check_input=False)))
    return _join(trees), unseen


def as_arrays(learner: DecisionTreeClassifier) -> Trees:
    tree = learner.tree_
    positions, shares = np.arange(tree.node_count), tree.value[:, 0]
    owners, classes = np.nonzero(shares)
    nodes = np.empty((tree.node_count, 5), np.int32)
    nodes[:, BELOW] = np.maximum(tree.children_left - positions, 0)
    nodes[:, ABOVE] = np.maximum(tree.children_right - positions, 0)
    nodes[:, FEATURE], nodes[:, SIZE] = tree.feature, tree.n_node_samples
    nodes[:, START] = np.searchsorted(owners, positions)
    return Trees(
        roots=np.zeros(1, np.int64),
        nodes=nodes,
        thresholds=tree.threshold.copy(),
        classes=classes.astype(np.int32),
        shares=shares[owners, classes].astype(np.float32),
    )


def _join(trees: list[Trees]) -> Trees:
    n_nodes = n_shares = 0
    for tree in trees:
        tree.roots[:] += n_nodes
        tree.nodes[:, START] += n_shares
        n_nodes, n_shares = n_nodes + len(tree.nodes), n_shares + len(tree.shares)
    return Trees(*(np.concatenate(arrays) for arrays in zip(*trees, strict=True)))


def vote(
    trees: Trees,
    X: Matrix,
    n_classes: int,
    least_splits: Sequence[int],
    voters: np.ndarray | None = None,
) -> np.ndarray:
    """(least_splits, rows, classes): the mean class shares of the nodes where rows stop.

    A row stops at a node with fewer training rows than the least split, so that one forest stands
    for each `min_samples_split`; they must fall.
    `voters` masks (trees, rows); a row without any gets even shares.
    """
    X, limits = single_precision(X), np.array(least_splits, np.int64)
    totals = np.zeros((X.shape[0], len(limits), n_classes))
    for batch in batches(X.shape[0], BATCH_VALUES // X.shape[1]):
        rows = np.ascontiguousarray(X[batch].toarray() if sparse.issparse(X) else X[batch])
        everyone = np.ones((len(trees.roots), len(rows)), bool)
        asked = everyone if voters is None else voters[:, batch].copy()
        _add_votes(*trees, rows, asked, limits, totals[batch])
    totals[~totals.any(axis=2)] = 1
    return (totals / totals.sum(axis=2, keepdims=True)).swapaxes(0, 1)


@compiled(nogil=True, boundscheck=True)  # the arrays may come from a damaged file
def _add_votes(
    roots: np.ndarray,
    nodes: np.ndarray,
    thresholds: np.ndarray,
    classes: np.ndarray,
    shares: np.ndarray,
    X: np.ndarray,
    asked: np.ndarray,
    falling_limits: np.ndarray,
    totals: np.ndarray,
) -> None:
    for tree in range(len(roots)):
        for row in range(len(X)):
            if not asked[tree, row]:
                continue
            node = roots[tree]
            for position, limit in enumerate(falling_limits):
                while nodes[node, BELOW] > 0 and nodes[node, SIZE] >= limit:
                    is_below = X[row, nodes[node, FEATURE]] <= thresholds[node]
                    node += nodes[node, BELOW if is_below else ABOVE]
                end = nodes[node + 1, START] if node + 1 < len(nodes) else len(shares)
                for entry in range(nodes[node, START], end):
                    totals[row, position, classes[entry]] += shares[entry]
