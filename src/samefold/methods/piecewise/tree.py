"""A tree of linear SVMs, each splitting off what its parent got wrong. Reconstructed."""

import warnings
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from samefold.compiled import compiled
from samefold.features.parameters import require_count, require_positive
from samefold.features.unit_length import unit_length_scaling
from samefold.methods.folds import inner_folds
from samefold.methods.labels import encode_labels, leads
from samefold.methods.outputs import Criterion, unless_probabilities

PRUNING_FOLDS = 5
UNREACHABLE = 1e6  # the distance to a class that has no leaf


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

    def fit(
        self,
        X: Any,
        y: Any,
        groups: Any = None,
        *,
        order: Any = None,
        criterion: Criterion | None = None,
    ) -> Self:
        """The held-out rows keep `groups` whole and follow `order`; `criterion` judges on them."""
        require_positive(C=self.C)
        require_count(max_depth=self.max_depth)
        X, y = validate_data(self, X, y, dtype=np.float64)
        self.classes_, codes = encode_labels(y)
        mean, factor = unit_length_scaling(X)
        X = (X - mean) * factor

        seed = check_random_state(self.random_state).randint(2**31)
        folds = inner_folds(codes, PRUNING_FOLDS, seed, groups, order) if self.prune else []
        criterion = unless_probabilities(criterion)
        if folds:
            growing, held_out = folds[0]
            root = _grow(X[growing], codes[growing], self.C, self.max_depth)
            if criterion is None:
                _prune(root, X[held_out], codes[held_out])
            else:
                _prune_by_merit(root, X[held_out], codes[held_out], len(self.classes_), criterion)
        else:
            root = _grow(X, codes, self.C, self.max_depth)

        planes, self.children_, self.labels_ = _as_arrays(root, X.shape[1])
        self.coef_ = planes[:, :-1] * factor
        self.intercept_ = planes[:, -1] - self.coef_ @ mean
        self._leaves(mean[None])  # compile now, so that the first prediction is quick too
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        """How much nearer each class's leaves are than any other's, in the SVMs' margins."""
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, order="C", reset=False)
        distances = _class_distances(self._node(0), X, np.zeros(len(X)), len(self.classes_))
        return leads(distances, self.labels_[self._leaves(X)])

    def predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, order="C", reset=False)
        return self.classes_[self.labels_][self._leaves(X)]

    def _node(self, position: int) -> Node:
        if not self.children_[position, 0]:
            return Node(self.labels_[position])
        plane = np.append(self.coef_[position], self.intercept_[position])
        return Node(self.labels_[position], plane, tuple(map(self._node, self.children_[position])))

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


def _prune_by_merit(
    root: Node, X: np.ndarray, codes: np.ndarray, n_classes: int, criterion: Criterion
) -> None:
    """Turn into leaves, from the bottom up, the nodes whose splits add nothing to the merit."""

    def merit(distances: np.ndarray) -> float:
        return criterion.of_decisions(codes, leads(distances, distances.argmin(axis=1)))

    def prune(node: Node, distance: np.ndarray, elsewhere: np.ndarray) -> None:
        """`elsewhere` holds the class distances in the rest of the tree."""

        def with_rest(part: Node, distance: np.ndarray) -> np.ndarray:
            return np.minimum(elsewhere, _class_distances(part, X, distance, n_classes))

        if node.plane is None:
            return
        below, above = zip(node.children, _side_distances(node.plane, X, distance), strict=True)
        prune(*below, with_rest(*above))
        prune(*above, with_rest(*below))
        if merit(with_rest(Node(node.label), distance)) >= merit(with_rest(node, distance)):
            node.plane, node.children = None, ()

    prune(root, np.zeros(len(X)), np.full((len(X), n_classes), UNREACHABLE))


def _class_distances(node: Node, X: np.ndarray, distance: np.ndarray, n_classes: int) -> np.ndarray:
    """(rows, classes): how far the nearest leaf of each class is, under a node at `distance`."""
    if node.plane is None:
        return np.where(np.arange(n_classes) == node.label, distance[:, None], UNREACHABLE)
    sides = zip(node.children, _side_distances(node.plane, X, distance), strict=True)
    below, above = (_class_distances(child, X, own, n_classes) for child, own in sides)
    return np.minimum(below, above)


def _side_distances(plane: np.ndarray, X: np.ndarray, distance: np.ndarray) -> list[np.ndarray]:
    """A node is as far from a row as the widest margin by which the row misses the way to it."""
    margins = X @ plane[:-1] + plane[-1]
    return [np.maximum(distance, margins), np.maximum(distance, -margins)]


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
