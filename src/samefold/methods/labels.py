"""From labels to the codes 0, 1, ..., and from scores back to labels."""

import numpy as np
from sklearn.utils.multiclass import type_of_target

from samefold.errors import InputError

TINY = 1e-300


def encode_labels(y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes, and each row's position among them."""
    # Whole numbers and text are always classes, and scikit-learn's check of them is slow.
    if y.dtype.kind not in "iubU" and (kind := type_of_target(y)) not in ("binary", "multiclass"):
        raise InputError(f"Unknown label type: {kind}. A classifier needs discrete classes")
    classes, codes = np.unique(y, return_inverse=True)
    if len(classes) < 2:
        raise InputError("a classifier needs two classes, and y has one class")
    return classes, codes


def best_labels(classes: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """`scores` has a column for each class or, for two classes, one for the second."""
    scores = scores.reshape(len(scores), -1)
    return classes[(scores[:, 0] > 0) * 1 if scores.shape[1] == 1 else scores.argmax(axis=1)]


def leads(distances: np.ndarray, winners: np.ndarray) -> np.ndarray:
    """Decisions from (rows, classes) distances: how much nearer a class is than its best rival.

    `winners` are the nearest classes, with ties already broken.
    """
    rows = np.arange(len(distances))
    decisions = distances[rows, winners, None] - distances
    decisions[rows, winners] = -np.inf
    decisions[rows, winners] = np.maximum(-decisions.max(axis=1), TINY)
    return decisions[:, 1] if distances.shape[1] == 2 else decisions


def relative_leads(distances: np.ndarray, winners: np.ndarray) -> np.ndarray:
    """`leads` as (rival - own) / (rival + own), so that far rows compare with near ones."""
    return np.tanh(leads(np.log(np.maximum(distances, TINY)), winners) / 2)


def tally(margins: np.ndarray, n_classes: int) -> np.ndarray:
    """Votes for each row and class, with ties broken by summed margins; for two, the margins.

    `margins` has a column for each pair of `np.triu_indices`, above zero where its first wins.
    """
    if n_classes == 2:
        return margins * [1, -1]
    votes, summed = np.zeros((2, n_classes, len(margins)))
    ends = np.cumsum(np.arange(n_classes - 1, 0, -1))
    for first, block in enumerate(np.split(np.ascontiguousarray(margins.T), ends[:-1])):
        votes[first] += (block > 0).sum(axis=0)
        votes[first + 1 :] += block <= 0
        summed[first] += block.sum(axis=0)
        summed[first + 1 :] -= block
    return (votes + summed / (3 * (np.abs(summed) + 1))).T
