"""Two-class learners, compiled, since the simulation makes tens of millions of fits.

Each takes features, labels of 0 and 1, and a row of roles for each split. It returns a score for
every test, split after split, which is above zero for class 1.
"""

import numpy as np
from numba import njit

TRAIN, TEST = 1, 2
DEPTH, LEAF = 5, 2


@njit(cache=True)
def nearest_mean(X, y, roles, seed):
    return _linear(X, y, roles, 0.0)


@njit(cache=True)
def seeded_mean(X, y, roles, seed):
    """The nearest mean, with each feature weighted at random in each fit."""
    np.random.seed(seed)
    return _linear(X, y, roles, 0.7)


@njit(cache=True)
def _linear(X, y, roles, jitter):
    scores, at = np.zeros((roles == TEST).sum()), 0
    means, sizes = np.empty((2, X.shape[1])), np.empty(2)
    for role in roles:
        means[:], sizes[:] = 0, 0
        for row in range(len(y)):
            if role[row] == TRAIN:
                sizes[y[row]] += 1
                for feature in range(X.shape[1]):
                    means[y[row], feature] += X[row, feature]
        first, second = means[0] / sizes[0], means[1] / sizes[1]
        weights = (second - first) * (1 + jitter * np.random.randn(X.shape[1]))
        middle = (first + second) / 2
        for row in range(len(y)):
            if role[row] == TEST:
                for feature in range(X.shape[1]):
                    scores[at] += (X[row, feature] - middle[feature]) * weights[feature]
                at += 1
    return scores


@njit(cache=True, fastmath=True)
def nearest_neighbour(X, y, roles, seed):
    scores, at = np.empty((roles == TEST).sum()), 0
    columns = np.ascontiguousarray(X.T)
    distances = np.zeros((len(y), len(y)))
    closest = np.empty(len(y), np.int64)
    for row in range(len(y)):
        for column in columns:
            for other in range(len(y)):
                distances[row, other] += (column[other] - column[row]) ** 2
        distances[row, row] = 1e30
        closest[row] = distances[row].argmin()
    for role in roles:
        train = np.flatnonzero(role == TRAIN)
        for row in np.flatnonzero(role == TEST):
            best = closest[row]
            if role[best] != TRAIN:
                best, least = -1, 1e31
                for other in train:
                    if distances[row, other] < least:
                        best, least = other, distances[row, other]
            scores[at] = y[best] - 0.5
            at += 1
    return scores


@njit(cache=True, fastmath=True)
def tree(X, y, roles, seed):
    """CART with Gini's impurity, grown a level at a time. Node k has children 2k and 2k + 1."""
    scores, at = np.empty((roles == TEST).sum()), 0
    orders = [np.argsort(X[:, feature]) for feature in range(X.shape[1])]
    n_nodes = 2 ** (DEPTH + 1)
    inverse = 1 / np.maximum(np.arange(len(y) + 1), 1)
    size, ones = np.empty(n_nodes, np.int64), np.empty(n_nodes, np.int64)
    left, left_ones = np.empty(n_nodes, np.int64), np.empty(n_nodes, np.int64)
    purity, cut, last = np.empty(n_nodes), np.empty(n_nodes), np.empty(n_nodes)
    chosen, node = np.empty(n_nodes, np.int64), np.empty(len(y), np.int64)
    for role in roles:
        sorted_rows = [order[role[order] == TRAIN] for order in orders]
        node[:] = 1
        for level in range(DEPTH + 1):
            size[:], ones[:], chosen[:] = 0, 0, -1
            for row in sorted_rows[0]:
                size[node[row]] += 1
                ones[node[row]] += y[row]
            if level == DEPTH:
                break
            for k in range(2 ** (level + 1)):
                purity[k] = ones[k] ** 2 * inverse[size[k]] + 1e-9
            for feature, rows in enumerate(sorted_rows):
                left[:], left_ones[:] = 0, 0
                for row in rows:
                    k, value = node[row], X[row, feature]
                    right = size[k] - left[k]
                    found = left_ones[k] ** 2 * inverse[left[k]]
                    found += (ones[k] - left_ones[k]) ** 2 * inverse[right]
                    if found > purity[k] and min(left[k], right) >= LEAF:
                        purity[k], chosen[k], cut[k] = found, feature, (value + last[k]) / 2
                    left[k] += 1
                    left_ones[k] += y[row]
                    last[k] = value
            for row in range(len(y)):
                k = node[row]
                if chosen[k] >= 0:
                    node[row] = 2 * k + (X[row, chosen[k]] > cut[k])
        for row in np.flatnonzero(role == TEST):
            scores[at] = ones[node[row]] / size[node[row]] - 0.5
            at += 1
    return scores


LEARNERS = {"stable": nearest_mean, "1-NN": nearest_neighbour, "tree": tree, "seeded": seeded_mean}


@njit(cache=True)
def accuracy_and_auc(scores, truth, starts):
    """Each metric's value by method and split, and each test's influence on it.

    This equals Samefold's `evidence_of`, as a test checks, for many methods in one call.
    """
    values = np.empty((2, len(scores), len(starts) - 1))
    influence = np.empty((2, *scores.shape))
    for split in range(len(starts) - 1):
        start, stop = starts[split], starts[split + 1]
        n = stop - start
        ones, zeros = (
            start + np.flatnonzero(truth[start:stop]),
            start + np.flatnonzero(truth[start:stop] == 0),
        )
        for method, score in enumerate(scores):
            hits, places = influence[0, method], influence[1, method]
            for test in range(start, stop):
                hits[test], places[test] = (score[test] > 0) == truth[test], 0
            accuracy = hits[start:stop].mean()
            for test in range(start, stop):
                hits[test] = (hits[test] - accuracy) / n
            lows, below, total = score[zeros], np.zeros(len(zeros)), 0.0
            for one in ones:
                above = 0
                for k in range(len(lows)):
                    won = int(score[one] > lows[k]) + int(score[one] >= lows[k])
                    above += won
                    below[k] += won
                places[one] = above / 2 / len(zeros)
                total += places[one]
            for k, zero in enumerate(zeros):
                places[zero] = below[k] / 2 / len(ones)
            auc = total / len(ones)
            for side in (ones, zeros):
                m = len(side)
                factor = np.sqrt((n - 1) / (n * m * (m - 1))) if m > 1 else np.nan
                for test in side:
                    places[test] = (places[test] - auc) * factor
            values[0, method, split], values[1, method, split] = accuracy, auc
    for method, places in enumerate(influence[1]):
        deviations = np.repeat(values[1, method] - values[1, method].mean(), np.diff(starts))
        places[:] = np.where(np.isfinite(places), places, deviations)
    return values, influence
