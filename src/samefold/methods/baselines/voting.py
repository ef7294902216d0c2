"""From the machines of all pairs of classes to a score for each class."""

from itertools import pairwise

import numpy as np

from samefold.compiled import compiled
from samefold.methods.baselines.one_versus_one import Machines

MOST_CLASSES_FOR_TABLES = 64  # beyond, tables of every pair's margin leave room for too few rows
BATCH_VALUES = 2**20
LANES = 128  # rows that go through one pair's machine together


def batch_rows(starts: np.ndarray, n_settings: int) -> int:
    """How many rows `decisions` takes best at a time."""
    n_classes = len(starts) - 1
    if n_classes > MOST_CLASSES_FOR_TABLES:
        return LANES
    return BATCH_VALUES // max(starts[-1], n_settings * n_classes**2)


def decisions(kernel: np.ndarray, starts: np.ndarray, machines: Machines) -> np.ndarray:
    """[test row, C, class]: votes and a fraction. For two classes, the second's margin alone.

    Within a class, the fraction orders rows by their summed margins. Each class has its own band of
    fractions, so that a tied vote goes to the earlier class, as in libsvm.
    """
    n_classes = len(starts) - 1
    if n_classes == 2:
        return _margins(kernel, starts, machines)[:, :, 1, :1]
    if n_classes <= MOST_CLASSES_FOR_TABLES:
        margins = _margins(kernel, starts, machines)
        votes, summed = (margins > 0).sum(axis=3), margins.sum(axis=3)
    else:
        totals = np.zeros((2, *machines.intercepts.shape[:2], len(kernel)), np.float32)
        _tally_pairs(kernel.T.copy(), starts, *machines, *totals)
        votes, summed = totals.transpose(0, 3, 1, 2)
    mean = summed.astype(float) / n_classes
    within_band = 0.5 + mean / (3 * (np.abs(mean) + 1))
    return votes + (np.arange(n_classes)[::-1] + within_band) / n_classes


def _margins(kernel: np.ndarray, starts: np.ndarray, machines: Machines) -> np.ndarray:
    """[test row, C, a, b]: above zero where class a beats class b."""
    weights = machines.weights.reshape(len(machines.weights), -1)
    pulls = np.stack([kernel[:, s:e] @ weights[s:e] for s, e in pairwise(starts)])
    pulls = pulls.reshape(*pulls.shape[:2], *machines.weights.shape[1:]).transpose(1, 2, 0, 3)
    return pulls - pulls.swapaxes(2, 3) + machines.intercepts


@compiled(fastmath={"contract"}, nogil=True)
def _tally_pairs(
    kernel: np.ndarray,
    starts: np.ndarray,
    weights: np.ndarray,
    intercepts: np.ndarray,
    votes: np.ndarray,
    summed: np.ndarray,
) -> None:
    """Fill `votes` and `summed`, [C, class, test row], from a [support vector, test row] kernel."""
    n_classes, n_rows = len(starts) - 1, kernel.shape[1]
    margins = np.empty(n_rows, np.float32)
    for a in range(n_classes):
        for b in range(a + 1, n_classes):
            for c in range(len(intercepts)):
                for t in range(n_rows):
                    margins[t] = intercepts[c, a, b]
                for own, other, sign in ((a, b, np.float32(1)), (b, a, np.float32(-1))):
                    for support in range(starts[own], starts[own + 1]):
                        weight = sign * weights[support, c, other]
                        if weight != 0:
                            for t in range(n_rows):
                                margins[t] += weight * kernel[support, t]
                for own, sign in ((a, np.float32(1)), (b, np.float32(-1))):
                    for t in range(n_rows):
                        votes[c, own, t] += np.float32(sign * margins[t] > 0)
                        summed[c, own, t] += sign * margins[t]
