"""Inner loops that move one row at a time between Gaussians whose parameters are integrated out.

Rows are in units that make the prior scatter the identity. Nothing here draws random numbers.
"""

from typing import NamedTuple

import numpy as np

from samefold.compiled import compiled

kernel = compiled(fastmath={"reassoc", "contract"}, error_model="numpy")
LABEL_STRENGTH = 0.2  # rows of each class that `allocate` imagines on each side


class Evidence(NamedTuple):
    """A cluster of n rows has the log evidence constants[n] - powers[n] * log det(scatter)."""

    constants: np.ndarray
    powers: np.ndarray
    mean_strength: float
    diagonal: bool


class Clusters(NamedTuple):
    sizes: np.ndarray
    centres: np.ndarray
    inverses: np.ndarray  # of the scatters; a single row for each, if they are diagonal
    log_determinants: np.ndarray


@kernel
def _growth(
    evidence: Evidence, clusters: Clusters, t: int, row: np.ndarray, sign: int, work: np.ndarray
) -> float:
    """What log det(scatter) gains as the row joins (sign 1) or leaves (-1) cluster t.

    `work` is left holding the row's offset from the centre, and the inverse scatter times that.
    """
    weight = evidence.mean_strength + clusters.sizes[t]
    factor, width = sign * weight / (weight + sign), len(row)
    centres, inverses = clusters.centres, clusters.inverses
    for j in range(width):
        work[0, j] = row[j] - centres[t, j]
    if evidence.diagonal:
        total, product = 0.0, 1.0
        for j in range(width):
            work[1, j] = inverses[t, 0, j] * work[0, j]
            product *= 1 + factor * work[0, j] * work[1, j]
            if not 1e-100 < product < 1e100:
                total, product = total + np.log(product), 1.0
        return total + np.log(product)
    distance = 0.0
    for i in range(width):
        value = 0.0
        for j in range(width):
            value += inverses[t, i, j] * work[0, j]
        work[1, i] = value
        distance += value * work[0, i]
    return np.log(1 + factor * distance)


@kernel
def _log_density(evidence: Evidence, clusters: Clusters, t: int, sign: int, growth: float) -> float:
    """That of a joining or leaving row, given the cluster's other rows."""
    before, determinant = clusters.sizes[t], clusters.log_determinants[t]
    after = before + sign
    gain = evidence.constants[after] - evidence.powers[after] * (determinant + growth)
    return sign * (gain - evidence.constants[before] + evidence.powers[before] * determinant)


@kernel
def _move(
    evidence: Evidence, clusters: Clusters, t: int, sign: int, growth: float, work: np.ndarray
) -> None:
    """Carry out what `_growth` weighed, by Sherman and Morrison's formula."""
    weight = evidence.mean_strength + clusters.sizes[t]
    factor, width = sign * weight / (weight + sign), work.shape[1]
    centres, inverses = clusters.centres, clusters.inverses
    if evidence.diagonal:
        for j in range(width):
            inverses[t, 0, j] /= 1 + factor * work[0, j] * work[1, j]
    else:
        scale = factor * np.exp(-growth)
        for i in range(width):
            value = scale * work[1, i]
            for j in range(width):
                inverses[t, i, j] -= value * work[1, j]
    for j in range(width):
        centres[t, j] += sign * work[0, j] / (weight + sign)
    clusters.log_determinants[t] += growth
    clusters.sizes[t] += sign


@kernel
def scan(
    evidence: Evidence,
    clusters: Clusters,
    rows: np.ndarray,
    labels: np.ndarray,
    log_weights: np.ndarray,
    uniforms: np.ndarray,
) -> None:
    """Redraw each label in place, given the others. log_weights: (clusters, rows), all but p(x)."""
    count = len(log_weights)
    work, growths, odds = np.empty((count, 2, rows.shape[1])), np.empty(count), np.empty(count)
    for i in range(len(rows)):
        own, row, empty = labels[i], rows[i], -1
        for t in range(count):
            sign = -1 if t == own else 1
            if clusters.sizes[t] == 0 and empty >= 0:  # all empty clusters are alike
                odds[t] = odds[empty] - log_weights[empty, i] + log_weights[t, i]
                continue
            if clusters.sizes[t] == 0:
                empty = t
            growths[t] = _growth(evidence, clusters, t, row, sign, work[t])
            odds[t] = _log_density(evidence, clusters, t, sign, growths[t]) + log_weights[t, i]
        top, total = odds.max(), 0.0
        for t in range(count):
            if odds[t] > top - 37:  # anything less vanishes in the sum
                total += np.exp(odds[t] - top)
            odds[t] = total
        chosen = 0
        for t in range(count - 1):
            chosen += odds[t] <= uniforms[i] * total
        if chosen != own:
            _move(evidence, clusters, own, -1, growths[own], work[own])
            growth = _growth(evidence, clusters, chosen, row, 1, work[chosen])
            _move(evidence, clusters, chosen, 1, growth, work[chosen])
            labels[i] = chosen


@kernel
def allocate(
    evidence: Evidence,
    pair: Clusters,
    rows: np.ndarray,
    codes: np.ndarray,
    sides: np.ndarray,
    uniforms: np.ndarray,
) -> float:
    """Deal the rows in turn to two empty clusters, and return the log probability of the deal.

    The first two rows found the clusters. A later row whose side is -1 draws one, in place. Each
    side's class frequencies stand in for its expert, so that a split by class can be proposed.
    """
    work, growths, odds = np.empty((2, 2, rows.shape[1])), np.empty(2), np.empty(2)
    counts, log_probability = np.full((2, codes.max() + 1), LABEL_STRENGTH), 0.0
    for i in range(len(rows)):
        for t in range(2):
            growths[t] = _growth(evidence, pair, t, rows[i], 1, work[t])
            odds[t] = _log_density(evidence, pair, t, 1, growths[t]) + np.log(counts[t, codes[i]])
        if i >= 2:
            total = np.logaddexp(odds[0], odds[1])
            if sides[i] < 0:
                sides[i] = uniforms[i] < np.exp(odds[1] - total)
            log_probability += odds[sides[i]] - total
        side = sides[i]
        _move(evidence, pair, side, 1, growths[side], work[side])
        counts[side, codes[i]] += 1
    return log_probability
