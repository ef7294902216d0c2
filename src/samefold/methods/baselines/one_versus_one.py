"""Gaussian support vector machines for every pair of classes, along paths of C."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from samefold.limits import require_memory
from samefold.methods.baselines import smo
from samefold.methods.baselines.base import Matrix
from samefold.methods.baselines.kernels import Distances, gaussian
from samefold.methods.baselines.working_sets import solve_in_pieces

MAX_KERNEL_ROWS = 8000  # the distances and one kernel then take 0.5 GB
BLOCK_ROWS = 512  # small classes are solved together, since each kernel has a fixed cost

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
        fill = _fill_block_by_block if n_classes > 2 else _fill_in_pieces
    return machines, fill(rows, starts, class_weights, paths, machines)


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


def _fill_block_by_block(
    rows: Matrix,
    starts: np.ndarray,
    class_weights: np.ndarray,
    paths: Paths,
    machines: list[Machines],
) -> bool:
    sizes, all_converged = np.diff(starts), True
    for first, second in combinations(_blocks(sizes), 2):
        classes = np.array(first + second)
        members = np.concatenate([np.arange(*starts[own : own + 2]) for own in classes])
        own_starts = np.cumsum([0, *sizes[classes]])
        solved, converged = train(rows[members], own_starts, class_weights[classes], paths)
        all_converged &= converged
        for whole, part in zip(machines, solved, strict=True):
            whole.weights[members[:, None], :, classes] = part.weights.swapaxes(1, 2)
            whole.intercepts[:, classes[:, None], classes] = part.intercepts
    return all_converged


def _blocks(sizes: np.ndarray) -> list[list[int]]:
    """At least three runs of classes, each a single class or at most BLOCK_ROWS rows."""
    blocks = [[0]]
    for code in range(1, len(sizes)):
        if sizes[blocks[-1]].sum() + sizes[code] > BLOCK_ROWS:
            blocks.append([])
        blocks[-1].append(code)
    return blocks if len(blocks) > 2 else [[code] for code in range(len(sizes))]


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
