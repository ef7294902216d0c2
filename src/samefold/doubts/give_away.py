"""Columns that alone give the label away, as opposed to honestly strong features."""

import numpy as np
from scipy.special import bdtr

from samefold.datasets.dataset import Dataset
from samefold.doubts.columns import Column, chance_of_change
from samefold.doubts.probe import FOLDS, Probe, class_weights, random_folds

MOST_COLUMNS = 3  # where more give the label away, the task is simply easy
LEVEL = 1e-3
# The least balanced accuracy, from one column alone, of each kind of give-away.
CLOCK_SCORE = 0.8
CODE_SCORE = 0.95
MEASUREMENT_SCORE = 0.99
MEASUREMENT_ROWS = 100  # fewer are often separated by a feature that is merely strong
FARTHEST_TAILS = 3.5  # between facing deciles, in quartile ranges: bell curves 7 deviations apart
LEAST_LEAD = 0.15  # over the other columns together


def find_give_aways(
    dataset: Dataset, y: np.ndarray, groups: np.ndarray, suspects: list[Column]
) -> dict[str, str]:
    """The text of a doubt, by column name."""
    folds = random_folds(groups)
    certain, likely, is_easy = [], [], False
    for column in suspects:
        if not _beats_chance(column, y, n_columns=dataset.X.shape[1]):
            continue
        score = _score_alone(column, y, folds)
        if _recodes_label(column, y):
            certain.append((column, score, "is the label under other names"))
        elif score >= CLOCK_SCORE and _is_clock(column, y):
            certain.append((column, score, "follows the order of the rows, as the classes do"))
        elif _is_too_good(column, y, score):
            likely.append((column, score, "may give the label away"))
        elif score >= CODE_SCORE:
            is_easy = True
    if is_easy:  # where an honest measurement does that well, another may do a little better
        likely = [found for found in likely if _is_code(found[0], y)]
    if len(likely) > MOST_COLUMNS:
        likely = []
    without = [column.position for column, _, _ in certain + likely]
    if not without or len(without) == dataset.X.shape[1]:
        return {}
    (others,) = Probe(dataset, y, without).hits([folds])
    names = [f"'{column.name}'" for column, _, _ in certain + likely]
    left_out = "it" if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"
    likely = [found for found in likely if found[1] - others.score >= LEAST_LEAD]
    return {
        column.name: (
            f"Column '{column.name}' {finding}: alone it scores {score:.0%}, and k-NN without "
            f"{left_out} scores {others.score:.0%}. Leave it out with `drop: {column.name}` or, "
            f"if it is a fair feature, say so with `keep: {column.name}`."
        )
        for column, score, finding in certain + likely
    }


def _beats_chance(column: Column, y: np.ndarray, n_columns: int) -> bool:
    """Among thousands of columns and few rows, some line up with the classes by luck."""
    shuffled = np.random.default_rng(0).permutation(len(y))
    classes = y[shuffled[np.argsort(column.codes[shuffled], kind="stable")]]
    changes = np.count_nonzero(np.diff(classes))
    return bool(bdtr(changes, len(y) - 1, chance_of_change(y)) * n_columns < LEVEL)


def _score_alone(column: Column, y: np.ndarray, folds: np.ndarray) -> float:
    """Balanced accuracy of the usual class at the nearest value among the training rows."""
    right, n_classes = np.zeros(len(y), bool), y.max() + 1
    places = np.nan_to_num(column.values.astype(float), posinf=np.finfo(float).max) / 2
    for fold in range(FOLDS):
        test = folds == fold
        if test.all():
            continue
        cells, counts = np.unique(column.codes[~test] * n_classes + y[~test], return_counts=True)
        codes, classes = np.divmod(cells[np.argsort(-counts, kind="stable")], n_classes)
        seen, commonest = np.unique(codes, return_index=True)
        borders = places[seen[:-1]] / 2 + places[seen[1:]] / 2
        nearest = np.searchsorted(borders, places[column.codes[test]])
        right[test] = classes[commonest][nearest] == y[test]
        if column.is_category:
            right[test] &= seen[nearest] == column.codes[test]
    return float(class_weights(y) @ right)


def _recodes_label(column: Column, y: np.ndarray) -> bool:
    n_classes = y.max() + 1
    return len(column.values) == n_classes == len(np.unique(column.codes * n_classes + y))


def _is_clock(column: Column, y: np.ndarray) -> bool:
    """Whether values step from row to row, and classes come in runs.

    In a file sorted by a real measurement, classes mingle where they meet.
    """
    if len(column.values) < len(y) / 2 or np.mean(np.abs(np.diff(column.codes)) <= 1) < 0.8:
        return False
    ends = np.flatnonzero(np.diff(y, prepend=-1, append=-1))
    return bool(np.mean(np.diff(ends) == 1) <= 0.2)


def _is_code(column: Column, y: np.ndarray) -> bool:
    return bool(column.is_category or len(column.values) <= 2 * (y.max() + 1))


def _is_too_good(column: Column, y: np.ndarray, score: float) -> bool:
    if score < CODE_SCORE:
        return False
    if _is_code(column, y) or _leaves_gaps(column, y):
        return True
    return score >= MEASUREMENT_SCORE and len(y) >= MEASUREMENT_ROWS and not _tails_meet(column, y)


def _tails_meet(column: Column, y: np.ndarray) -> bool:
    """Whether two classes thin out towards each other, as they do in an honest measurement.

    Where the label is a threshold of the column, rows crowd at the border instead.
    """
    values = column.values[column.codes].astype(float)
    if np.isinf(values).any():
        return False
    shares = [0, 0.1, 0.25, 0.75, 0.9, 1]
    classes = sorted(np.quantile(values[y == code], shares).tolist() for code in range(y.max() + 1))
    least, low, lower_quartile, upper_quartile, high, most = np.array(classes).T
    spreads = upper_quartile - lower_quartile
    spread, between = (spreads[1:] + spreads[:-1]) / 2, low[1:] - high[:-1]
    is_sparse = (between > spread) & (between < FARTHEST_TAILS * spread)
    return bool((is_sparse & (least[1:] - most[:-1] < 0.6 * between)).any())


def _leaves_gaps(column: Column, y: np.ndarray) -> bool:
    """Whether each class lies farther from the next than it is wide, or alone lacks the value."""
    values = column.values[column.codes]
    spans = sorted(
        (values[y == code].min(), values[y == code].max()) for code in range(y.max() + 1)
    )
    low, high = np.array(spans).T
    if np.isinf(high).any():
        return bool(np.isinf(low).any())
    widths = high - low
    return bool((low[1:] - high[:-1] > (widths[1:] + widths[:-1]) / 2).all())
