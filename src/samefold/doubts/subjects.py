"""Columns that name a subject: many repeated values, each nearly of one class."""

import numpy as np
from scipy.special import bdtr

from samefold.datasets.dataset import Dataset
from samefold.doubts.columns import Column, chance_of_change
from samefold.doubts.probe import LEAST_ERRORS, Probe

FEWEST_VALUES = 7
MOST_MIXING = 0.4  # changes of class within a value, as a share of what chance gives
LEVEL = 1e-3


def find_subject(
    dataset: Dataset, y: np.ndarray, groups: np.ndarray, suspects: list[Column]
) -> Column | None:
    """The column most like a subject. Others may only be constant for it, as an age is."""
    found = [column for column in suspects if _is_subject(dataset, y, groups, column)]
    return max(found, key=_likeness_to_a_name, default=None)


def describe_subject(dataset: Dataset, column: Column, y: np.ndarray) -> str:
    share = _class_table(column.codes, y).max(axis=1).sum() / len(y)
    name = column.name
    grouping = f"`groups: {name}`" if dataset.columns else f"`groups` and `drop: {name}`"
    return (
        f"column '{name}' looks like a subject: its {len(column.values)} values repeat, and "
        f"{share:.0%} of the rows have their value's usual class, so a method could score by "
        f"recognising the subject. Keep each subject on one side of a split with {grouping}, "
        f"leave the column out with `drop: {name}`, or call it a fair feature with `keep: {name}`"
    )


def _likeness_to_a_name(column: Column) -> tuple[int, bool, bool]:
    return len(column.values), column.is_category, column.is_whole


def _is_subject(dataset: Dataset, y: np.ndarray, groups: np.ndarray, column: Column) -> bool:
    # Rows of one group never face each other across a split, so one of them stands for all.
    rows = np.unique(groups * len(column.values) + column.codes, return_index=True)[1]
    rows = rows[np.isfinite(column.values)[column.codes[rows]]]
    codes, classes = column.codes[rows], y[rows]
    if len(rows) < len(np.unique(groups)) / 2 or not _repeats_widely(codes, y.max() + 1):
        return False
    if not _keeps_to_a_class(codes, classes, n_columns=dataset.X.shape[1]):
        return False
    if column.is_category or (_classes_alternate(codes, classes) and not _has_a_density(codes)):
        return True
    # Subjects that were numbered class by class look like a measurement that tells classes apart.
    return _is_evenly_numbered(column, codes) or _marks_clusters(dataset, y, groups, column)


def _repeats_widely(codes: np.ndarray, n_classes: int) -> bool:
    sizes = np.bincount(codes)
    shares = sizes[sizes > 0] / len(codes)
    effective_values = np.exp(-shares @ np.log(shares))
    mostly_repeats = sizes[sizes > 1].sum() >= 0.7 * len(codes)
    return bool(mostly_repeats and effective_values >= max(FEWEST_VALUES, 1.5 * n_classes))


def _keeps_to_a_class(codes: np.ndarray, y: np.ndarray, n_columns: int) -> bool:
    first, second = _pairs_within(codes)
    changes, chance = int((y[first] != y[second]).sum()), chance_of_change(y)
    is_steady = changes <= MOST_MIXING * chance * len(first)
    return bool(is_steady and bdtr(changes, len(first), chance) * n_columns < LEVEL)


def _classes_alternate(codes: np.ndarray, y: np.ndarray) -> bool:
    """Whether a value's class says little about the next value's, unlike a measurement's."""
    table = _class_table(codes, y)
    usual = table[table.any(axis=1)].argmax(axis=1)
    changes = np.count_nonzero(np.diff(usual))
    n_classes = len(np.unique(usual))
    return bool(changes >= max(n_classes + 1, 0.55 * chance_of_change(usual) * (len(usual) - 1)))


def _has_a_density(codes: np.ndarray) -> bool:
    """Whether adjacent values come up about equally often, as a measurement's do."""
    sizes = np.log(np.unique(codes, return_counts=True)[1])
    sizes -= sizes.mean()
    return bool(
        sizes[1:] @ sizes[:-1] > LEAST_ERRORS * (sizes @ sizes) / np.sqrt(len(sizes)) > 1e-9
    )


def _is_evenly_numbered(column: Column, codes: np.ndarray) -> bool:
    """Whether whole numbers come up more equally often than a measurement's would."""
    sizes = np.bincount(codes)
    sizes = sizes[sizes > 0]
    return bool(column.is_whole and sizes.var() <= sizes.mean() / 10)


def _marks_clusters(dataset: Dataset, y: np.ndarray, groups: np.ndarray, column: Column) -> bool:
    """Whether rows of one value are far more alike in the other columns than those of the next."""
    if dataset.X.shape[1] == 1:
        return False
    probe = Probe(dataset, y, without=[column.position])
    codes, groups = column.codes[probe.rows], groups[probe.rows]
    first, second = _pairs_within(codes)
    seen, first_rows = np.unique(codes, return_index=True)
    following = first_rows[np.searchsorted(seen, codes[first] + 1).clip(max=len(seen) - 1)]
    fair = (groups[first] != groups[second]) & (codes[following] != codes[first])
    fair &= probe.y[first] == probe.y[following]
    points = probe.points[first[fair]]
    within = np.linalg.norm(points - probe.points[second[fair]], axis=1)
    across = np.linalg.norm(points - probe.points[following[fair]], axis=1)
    nearer = int((within < across).sum())
    return bool(
        nearer >= 0.8 * len(points) > 0 and bdtr(len(points) - nearer, len(points), 0.5) < LEVEL
    )


def _pairs_within(codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of rows with the same value: a chain through each value's rows, in random order."""
    shuffled = np.random.default_rng(0).permutation(len(codes))
    chain = shuffled[np.argsort(codes[shuffled], kind="stable")]
    same = codes[chain[1:]] == codes[chain[:-1]]
    return chain[:-1][same], chain[1:][same]


def _class_table(codes: np.ndarray, y: np.ndarray) -> np.ndarray:
    table = np.zeros((codes.max() + 1, y.max() + 1), np.int32)
    np.add.at(table, (codes, y), 1)
    return table
