"""Averages over stored draws. Only class scores are averaged: clusters have no fixed names."""

from collections.abc import Callable

import numpy as np
from scipy.special import softmax

from samefold.features.matrices import batches
from samefold.methods.bayes.engine import Draw
from samefold.methods.bayes.partition import Partition, with_constant

BATCH_ROWS = 1024
NEGLIGIBLE = 1e-10  # an expert with less of a row is not asked about it
LogGates = Callable[[Draw, np.ndarray], np.ndarray]


def memberships(draw: Draw, X: np.ndarray, log_gates: LogGates) -> np.ndarray:
    """(clusters, rows)."""
    if len(draw["size"]) == 1:
        return np.ones((1, len(X)))
    return softmax(log_gates(draw, X) + np.log(draw["size"])[:, None], axis=0)


def average(
    draws: list[Draw],
    weights: np.ndarray,
    X: np.ndarray,
    log_gates: LogGates,
    function: Callable[[np.ndarray], np.ndarray],
) -> np.ndarray:
    """The mean over draws and clusters of a function of the experts' (rows, outputs) scores."""
    totals = []
    for part in batches(len(X), BATCH_ROWS):
        batch = X[part]
        rows, total = with_constant(batch), np.zeros(1)
        for draw, weight in zip(draws, weights, strict=True):
            shares = memberships(draw, batch, log_gates)
            cluster, row = np.nonzero(shares > NEGLIGIBLE)
            scores = Partition(cluster, len(shares)).multiply(rows[row], draw["coefficients"])
            shares = shares[cluster, row]
            shares *= weight / np.bincount(row, shares)[row]
            values = function(scores).T * shares
            total = total + np.column_stack([np.bincount(row, column) for column in values])
        totals.append(total)
    return np.vstack(totals)
