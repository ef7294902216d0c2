"""A tree of linear SVMs, each splitting off what its parent got wrong. Reconstructed."""

import warnings
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC
from sklearn.utils import check_random_state, check_scalar
from sklearn.utils.validation import check_is_fitted, validate_data

from samefold.compiled import compiled
from samefold.features.unit_length import unit_length_scaling
from samefold.methods.folds import inner_folds
from samefold.methods.labels import encode_labels

PRUNING_FOLDS = 5


@dataclass
class Node:
    label: int
    plane: np.ndarray | None = None  # weights, then the offset
    children: tuple["Node", ...] = ()  # below the plane, then above it


class LinearSVMTree(ClassifierMixin, BaseEstimator):
    """Fit a class-balanced linear SVM, and another on each side that still holds errors.

    Where a node holds more than two classes, its SVM separates two sets of them.

    Parameters
    ----------
    C : each SVM's cost of errors, on its own rows scaled to a mean variance of 1.
    max_depth : the most SVMs that a row passes.
    prune : hold out a fifth of the rows, and drop the splits that do not help on them.

    Attributes
    ----------
    coef_, intercept_ : each node's plane, in the units of X; zero at a leaf. Node 0 is the root.
    children_ : (nodes, 2), the nodes below and above the plane; 0 at a leaf.
    labels_ : each node's commonest class, as a position in `classes_`.
    """

    def __init__(
        self, C: float = 1.0, max_depth: int = 10, prune: bool = True, random_state: Any = None
    ) -> None:
        self.C = C
        self.max_depth = max_depth
        self.prune = prune
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Rows with the same value in `groups` are held out together."""
        check_scalar(self.C, "C", Real, min_val=0, include_boundaries="neither")
        check_scalar(self.max_depth, "max_depth", Integral, min_val=1)
        X, y = validate_data(self, X, y, dtype=np.float64)
        self.classes_, codes = encode_labels(y)
        mean, factor = unit_length_scaling(X)
        X = (X - mean) * factor

        seed = check_random_state(self.random_state).randint(2**31)
        groups = None if groups is None else np.asarray(groups)
        if self.prune and (folds := inner_folds(codes, PRUNING_FOLDS, seed, groups)):
            growing, held_out = folds[0]
            root = _grow(X[growing], codes[growing], self.C, self.max_depth)
            _prune(root, X[held_out], codes[held_out])
        else:
            root = _grow(X, codes, self.C, self.max_depth)

        planes, self.children_, self.labels_ = _as_arrays(root, X.shape[1])
        self.coef_ = planes[:, :-1] * factor
        self.intercept_ = planes[:, -1] - self.coef_ @ mean
        self._leaves(mean[None])  # compile now, so that the first prediction is quick too
        return self

    def predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, order="C", reset=False)
        return self.classes_[self.labels_][self._leaves(X)]

    def _leaves(self, X: np.ndarray) -> np.ndarray:
        leaves = np.zeros(len(X), np.intp)
        _walk(X, self.coef_, self.intercept_, self.children_, leaves)
        return leaves


def _grow(X: np.ndarray, codes: np.ndarray, C: float, depth: int) -> Node:
    node = Node(int(np.bincount(codes).argmax()))
    centre, spread = X.mean(axis=0), np.sqrt(X.var(axis=0).mean())
    if depth == 0 or (codes == node.label).all() or spread < 1e-12:
        return node
    scaled = (X - centre) / spread
    svm = LinearSVC(C=C, class_weight="balanced", dual=False, tol=1e-3, random_state=0)
    # A plane short of its optimum still serves: the nodes below it take up its errors.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        svm.fit(scaled, _two_sets(scaled, codes))
    weights = svm.coef_[0] / spread
    plane = np.append(weights, svm.intercept_[0] - weights @ centre)
    above = _is_above(plane, X)
    if above.any() and not above.all():
        node.plane = plane
        node.children = tuple(_grow(X[side], codes[side], C, depth - 1) for side in (~above, above))
    return node


def _two_sets(centred: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Divide the classes along the direction in which their means differ most."""
    present, positions, sizes = np.unique(codes, return_inverse=True, return_counts=True)
    means = np.array([centred[codes == code].mean(axis=0) for code in present])
    along = np.linalg.svd(means * np.sqrt(sizes)[:, None], full_matrices=False)[0][:, 0]
    second = along > 0
    if second.all() or not second.any():  # the means coincide
        second = present == present[0]
    return second[positions]


def _is_above(plane: np.ndarray, X: np.ndarray) -> np.ndarray:
    return X @ plane[:-1] + plane[-1] > 0


def _prune(node: Node, X: np.ndarray, codes: np.ndarray) -> int:
    """Turn into leaves the nodes whose splits save no errors, and count the errors left."""
    as_leaf = int(np.sum(codes != node.label))
    if node.plane is not None:
        above = _is_above(node.plane, X)
        sides = zip(node.children, (~above, above), strict=True)
        as_split = sum(_prune(child, X[side], codes[side]) for child, side in sides)
        if as_split < as_leaf:
            return as_split
    node.plane, node.children = None, ()
    return as_leaf


def _as_arrays(root: Node, width: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    nodes, children = [root], []
    for node in nodes:  # which grows meanwhile, level by level
        children.append([len(nodes), len(nodes) + 1] if node.children else [0, 0])
        nodes += node.children
    planes = [np.zeros(width + 1) if node.plane is None else node.plane for node in nodes]
    return np.array(planes), np.array(children), np.array([node.label for node in nodes])


@compiled(fastmath=True)
def _walk(
    X: np.ndarray, coef: np.ndarray, intercept: np.ndarray, children: np.ndarray, leaves: np.ndarray
) -> None:
    for i in range(len(X)):
        node = 0
        while children[node, 0] > 0:
            score = intercept[node]
            for k in range(X.shape[1]):
                score += coef[node, k] * X[i, k]
            node = children[node, 1 if score > 0 else 0]
        leaves[i] = node
