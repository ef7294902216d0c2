"""Gaussian support vector machines for every pair of classes, along paths of C."""

from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from samefold.limits import require_memory
from samefold.methods.baselines import smo
from samefold.methods.baselines.base import Matrix
from samefold.methods.baselines.kernels import Distances, gaussian
from samefold.methods.baselines.working_sets import solve_in_pieces

MAX_KERNEL_ROWS = 8000  # the distances and one kernel then take 0.5 GB

Paths = dict[float, list[float]]  # gamma: its values of C, rising


class Machines(NamedTuple):
    """One gamma's solutions. Rows are sorted by class, and class a starts at `starts[a]`."""

    weights: np.ndarray  # [row, C, b]: the row's multiplier against class b
    intercepts: np.ndarray  # [C, a, b], in favour of a


def train(
    rows: Matrix, starts: np.ndarray, class_weights: np.ndarray, paths: Paths
) -> tuple[list[Machines], bool]:
    """Each gamma's machines, and whether all converged."""
    n, n_classes = rows.shape[0], len(starts) - 1
    n_settings = sum(map(len, paths.values()))
    require_memory(4 * n_settings * n_classes * (n + n_classes), "a machine for each class pair")
    machines = [
        Machines(
            np.zeros((n, len(Cs), n_classes), np.float32),
            np.zeros((len(Cs), n_classes, n_classes), np.float32),
        )
        for Cs in paths.values()
    ]
    if n <= MAX_KERNEL_ROWS:
        fill = _fill_from_whole_kernel
    else:
        fill = _fill_pair_by_pair if n_classes > 2 else _fill_in_pieces
    return machines, fill(rows, starts, class_weights, paths, machines)


def decisions(kernel: np.ndarray, starts: np.ndarray, machines: Machines) -> np.ndarray:
    """[test row, C, class]: votes and a fraction. For two classes, the second's margin alone.

    Within a class, the fraction orders rows by their summed margins. Each class has its own band of
    fractions, so that a tied vote goes to the earlier class, as in libsvm.
    """
    found, n_classes = margins(kernel, starts, machines), len(starts) - 1
    if n_classes == 2:
        return found[:, :, 1, :1]
    mean = found.sum(axis=3).astype(float) / n_classes
    within_band = 0.5 + mean / (3 * (np.abs(mean) + 1))
    return (found > 0).sum(axis=3) + (np.arange(n_classes)[::-1] + within_band) / n_classes


def margins(kernel: np.ndarray, starts: np.ndarray, machines: Machines) -> np.ndarray:
    """[test row, C, a, b]: above zero where class a beats class b."""
    weights = machines.weights.reshape(len(machines.weights), -1)
    pulls = np.stack([kernel[:, s:e] @ weights[s:e] for s, e in pairwise(starts)])
    pulls = pulls.reshape(*pulls.shape[:2], *machines.weights.shape[1:]).transpose(1, 2, 0, 3)
    return pulls - pulls.swapaxes(2, 3) + machines.intercepts


def _fill_from_whole_kernel(
    rows: Matrix,
    starts: np.ndarray,
    class_weights: np.ndarray,
    paths: Paths,
    machines: list[Machines],
) -> bool:
    distances = Distances(rows)(rows)
    np.fill_diagonal(distances, 0)
    kernel = np.empty_like(distances) if len(paths) > 1 else distances
    sizes = np.sort(np.diff(starts))
    scratch = np.empty(sizes[-2:].sum() ** 2 if len(sizes) > 2 else 0, np.float32)
    converged = True
    for (gamma, Cs), own in zip(paths.items(), machines, strict=True):
        gaussian(distances, gamma, out=kernel)
        bounds = np.outer(Cs, class_weights)
        converged &= smo.solve_pairs(kernel, starts, bounds, *own, scratch, smo.MAX_STEPS)
    return converged


def _fill_pair_by_pair(
    rows: Matrix,
    starts: np.ndarray,
    class_weights: np.ndarray,
    paths: Paths,
    machines: list[Machines],
) -> bool:
    all_converged = True
    for a, b in combinations(range(len(starts) - 1), 2):
        first, second = np.arange(*starts[a : a + 2]), np.arange(*starts[b : b + 2])
        own_starts = np.cumsum([0, len(first), len(second)])
        own_rows = rows[np.concatenate([first, second])]
        solved, converged = train(own_rows, own_starts, class_weights[[a, b]], paths)
        all_converged &= converged
        for whole, pair in zip(machines, solved, strict=True):
            whole.weights[first, :, b] = pair.weights[: len(first), :, 1]
            whole.weights[second, :, a] = pair.weights[len(first) :, :, 0]
            whole.intercepts[:, [a, b], [b, a]] = pair.intercepts[:, [0, 1], [1, 0]]
    return all_converged


def _fill_in_pieces(
    rows: Matrix,
    starts: np.ndarray,
    class_weights: np.ndarray,
    paths: Paths,
    machines: list[Machines],
) -> bool:
    n_first, all_converged = starts[1], True
    for (gamma, Cs), own in zip(paths.items(), machines, strict=True):
        path = solve_in_pieces(rows, n_first, gamma, np.outer(Cs, class_weights))
        for position, (multipliers, intercept, converged) in enumerate(path):
            all_converged &= converged
            own.weights[:n_first, position, 1] = multipliers[:n_first]
            own.weights[n_first:, position, 0] = -multipliers[n_first:]
            own.intercepts[position] = [[0, intercept], [-intercept, 0]]
    return all_converged
