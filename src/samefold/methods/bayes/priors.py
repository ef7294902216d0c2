"""Priors and starting partitions, derived from the training rows.

docs/methods/bayes.md says on which data the constants were chosen.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import nnls

from samefold.methods.bayes.partition import Partition
from samefold.methods.outputs import Criterion

# An expert's prior precision, as a share of the total variance within a cluster.
LOCAL_SHRINKAGE = 0.01
GLOBAL_SHRINKAGES = (0.1, 0.001)
MOST_CLUSTERS = 48
ROUNDNESS = 0.1  # how far the gates' covariance is moved towards a sphere
LEAST_WEIGHT = 0.05


@dataclass(frozen=True)
class Candidate:
    """One model: where stick-breaking is truncated, and how far the experts are shrunk."""

    n_clusters: int
    shrinkage: float


@dataclass(frozen=True)
class Prior:
    precision: float  # of each weight of an expert
    covariance: np.ndarray  # of a cluster, in the gates' columns
    variance: float  # of a feature within a cluster, on average


def list_candidates(
    n_rows: int, n_classes: int, n_clusters: int | str, shrinkage: float | str
) -> list[Candidate]:
    """Settings that are "auto" range from one global classifier to many local ones."""
    if isinstance(n_clusters, str):
        ladder = [
            1,
            max(4, n_classes),
            max(10, 2 * n_classes),
            max(16, 4 * n_classes, n_rows // 15),
        ]
        most = max(1, min(n_rows // 3, max(MOST_CLUSTERS, n_classes)))
    else:
        ladder, most = [n_clusters], n_rows
    candidates = []
    for count in sorted({min(count, most) for count in ladder}):
        usual = GLOBAL_SHRINKAGES if count == 1 else [LOCAL_SHRINKAGE]
        chosen = usual if isinstance(shrinkage, str) else [shrinkage]
        candidates += [Candidate(int(count), float(value)) for value in chosen]
    return candidates


def stacking_weights(probabilities: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """The blend of (candidates, rows, classes) with the least squared error, less minor parts."""
    truth = np.eye(probabilities.shape[2])[codes]
    weights = nnls(probabilities.reshape(len(probabilities), -1).T, truth.ravel(), maxiter=200)[0]
    if not weights.any():
        weights[:] = 1
    weights[weights < LEAST_WEIGHT * weights.sum()] = 0
    return weights / weights.sum()


def best_weights(probabilities: np.ndarray, codes: np.ndarray, criterion: Criterion) -> np.ndarray:
    """The stacked blend, unless going halfway or all the way to one candidate has more merit."""
    stacked, alone = stacking_weights(probabilities, codes), np.eye(len(probabilities))
    return max(
        [stacked, *(stacked + alone) / 2, *alone],
        key=lambda blend: criterion.of_probabilities(codes, np.tensordot(blend, probabilities, 1)),
    )


def best_alone(
    probabilities: np.ndarray, codes: np.ndarray, criterion: Criterion | None
) -> np.ndarray:
    """All weight on one candidate: the most accurate, or the best by the criterion.

    Squared error settles a tie.
    """
    truth = np.eye(probabilities.shape[2])[codes]
    if criterion is None:
        merits = (probabilities.argmax(axis=2) == codes).mean(axis=1)
    else:
        merits = np.array([criterion.of_probabilities(codes, own) for own in probabilities])
    errors = ((probabilities - truth) ** 2).sum(axis=(1, 2))
    return np.eye(len(probabilities))[np.lexsort([errors, -merits])[0]]


def blind_prior(X: np.ndarray, shrinkage: float, gate_width: int | None) -> Prior:
    """From each feature's variance over all rows, so the same whatever the chain starts from.

    The experts go by the median feature, because raw features may differ widely in their units.
    """
    variances = X.var(axis=0)
    typical = float(np.median(variances[variances > 0])) if variances.any() else 1.0
    variances[variances == 0] = typical
    precision = shrinkage * typical * X.shape[1]
    return Prior(precision, np.diag(variances[:gate_width]), variances.mean())


def derive_prior(
    X: np.ndarray, start: Partition, shrinkage: float, gate_width: int | None
) -> Prior:
    """Clusters are expected to look like those of the starting partition, pooled."""
    rows = start.sort(X)
    residuals = rows - start.spread(start.means(rows))
    freedom = max(len(X) - np.count_nonzero(start.sizes), 1)
    floor = 1e-3 * (X.var(axis=0).mean() or 1.0)  # for clusters of identical rows
    gated = residuals[:, :gate_width]
    pooled = gated.T @ gated / freedom
    sphere = (ROUNDNESS * pooled.diagonal().mean() + floor) * np.eye(len(pooled))
    variance = (residuals**2).sum() / (freedom * X.shape[1]) + floor
    return Prior(shrinkage * variance * X.shape[1], (1 - ROUNDNESS) * pooled + sphere, variance)


def with_labels(X: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Columns that put two classes half the rows' spread further apart."""
    return np.hstack([X, np.sqrt(X.var(axis=0).sum() / 8) * np.eye(codes.max() + 1)[codes]])


def k_means(X: np.ndarray, n_clusters: int, rounds: int, rng: np.random.Generator) -> Partition:
    """Lloyd's algorithm from random rows. Larger clusters come first, as sticks expect."""
    centres, labels = X[rng.choice(len(X), n_clusters, replace=False)], np.zeros(len(X), np.intp)
    for _ in range(rounds):
        previous, labels = labels, relative_distances(X, centres).argmin(axis=1)
        partition = Partition(labels, n_clusters)
        if (labels == previous).all():
            break
        occupied = partition.sizes > 0
        centres[occupied] = partition.means(partition.sort(X))[occupied]
    ranks = np.argsort(np.argsort(-partition.sizes, kind="stable"))
    return Partition(ranks[labels], n_clusters)


def relative_distances(X: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """(rows, centres), less each row's own squared length."""
    return (centres**2).sum(axis=1) + X @ (-2 * centres.T)
