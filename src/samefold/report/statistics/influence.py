"""Each test's influence on its split's score: how far the score falls when it is left out.

The jackknife gives this for any metric. Closed forms give the same sooner for some.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from samefold.metrics import built_in
from samefold.metrics.metric import Counts, Metric, Positive
from samefold.report.statistics.design import Design

N_BUCKETS = 50
BATCH = 1_000_000  # class counts that are held at a time
ClosedForm = Callable[[np.ndarray, np.ndarray, Positive], np.ndarray]


class Tests(NamedTuple):
    """One method's predictions in all splits, as the metric needs them."""

    truth: np.ndarray
    output: np.ndarray
    n_classes: int
    positive: Positive


def design_for(metric: Metric, design: Design) -> Design:
    """Leaving out each row in turn would be slow for a function that only takes rows."""
    if metric.needs == "labels" or metric.of_rows in CLOSED_FORMS:
        return design
    return design.in_buckets(N_BUCKETS)


def influences(metric: Metric, tests: Tests, design: Design) -> np.ndarray:
    """NaN marks a test without which the score is undefined. Use `design_for`'s design."""
    with np.errstate(divide="ignore", invalid="ignore"):
        if metric.of_counts:
            return _by_counts(metric.of_counts, tests, design)
        found = np.empty(len(tests.truth))
        for part in design.slices:
            split = tests._replace(truth=tests.truth[part], output=tests.output[part])
            if metric.of_rows in CLOSED_FORMS:
                closed_form = CLOSED_FORMS[metric.of_rows]
                found[part] = closed_form(split.truth, split.output, split.positive)
            elif metric.needs == "labels":
                found[part] = _by_confusion_cells(metric, split)
            else:
                found[part] = _by_units(metric, split, design.unit[part])
        return found


def _by_counts(
    of_counts: Callable[[Counts, Positive], np.ndarray], tests: Tests, design: Design
) -> np.ndarray:
    """Tests in one cell of one split's confusion matrix are alike, so each cell is tried once."""
    n_classes = tests.n_classes
    shape = (design.n_splits, n_classes, n_classes)
    keys = np.ravel_multi_index((design.split, tests.truth, tests.output), shape)
    cells, cell_of_test, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    split, truth, called = np.unravel_index(cells, shape)
    sides = [(truth, truth == called), (truth, np.ones(len(cells))), (called, np.ones(len(cells)))]
    counts = np.zeros((3, design.n_splits, n_classes))
    for count, (classes, counted) in zip(counts, sides, strict=True):
        np.add.at(count, (split, classes), sizes * counted)

    without = np.empty(len(cells))
    for batch in np.array_split(np.arange(len(cells)), 1 + len(cells) * n_classes // BATCH):
        reduced = counts[:, split[batch]]
        for count, (classes, counted) in zip(reduced, sides, strict=True):
            count[np.arange(len(batch)), classes[batch]] -= counted[batch]
        without[batch] = of_counts(Counts(*reduced), tests.positive)
    falls = of_counts(Counts(*counts), tests.positive)[split] - without
    return (falls * (1 - 1 / design.sizes[split]))[cell_of_test]


def _by_confusion_cells(metric: Metric, split: Tests) -> np.ndarray:
    keys = split.truth.astype(int) * split.n_classes + split.output
    _, examples, cell_of_test = np.unique(keys, return_index=True, return_inverse=True)
    rows = np.arange(len(keys))
    return _jackknife(metric, split, [rows != example for example in examples])[cell_of_test]


def _by_units(metric: Metric, split: Tests, unit: np.ndarray) -> np.ndarray:
    units, unit_of_test = np.unique(unit, return_inverse=True)
    return _jackknife(metric, split, [unit != each for each in units])[unit_of_test]


def _jackknife(metric: Metric, split: Tests, remainders: list[np.ndarray]) -> np.ndarray:
    """The influence of each row that a remainder leaves out."""
    whole, found = metric.score(*split), np.full(len(remainders), np.nan)
    for index, kept in enumerate(remainders):
        if kept.any():
            rest = split._replace(truth=split.truth[kept], output=split.output[kept])
            found[index] = (whole - metric.score(*rest)) * kept.mean() / np.sum(~kept)
    return found


def _on_roc(is_positive: np.ndarray, level: np.ndarray) -> tuple[float, np.ndarray]:
    """DeLong's placements, scaled so that their sum of squares leads to his variance."""
    true, false = _counts_by_level(is_positive, level)
    n_true, n_false = true.sum(), false.sum()
    beaten = 1 - (false.cumsum() - false / 2) / n_false
    beaten_by = (true.cumsum() - true / 2) / n_true
    area = true @ beaten / n_true
    placements = np.where(is_positive, beaten[level], beaten_by[level])
    peers = np.where(is_positive, n_true, n_false)
    scale = np.sqrt((1 - 1 / len(level)) / (peers * (peers - 1)))
    return area, np.where(peers > 1, (placements - area) * scale, np.nan)


def _on_precision(is_positive: np.ndarray, level: np.ndarray) -> tuple[float, np.ndarray]:
    """A row's absence changes the precision at its own level and at all lower ones."""
    true, false = _counts_by_level(is_positive, level)
    found, called, n_true = true.cumsum(), (true + false).cumsum(), true.sum()
    terms = true * found / called
    higher = terms.cumsum() - terms
    fewer = np.maximum(called - 1, 1)
    less_false = (true * found / fewer)[::-1].cumsum()[::-1]
    less_true = (true * (found - 1) / fewer)[::-1].cumsum()[::-1] - (found - 1) / fewer
    without_true = (higher + less_true) / (n_true - 1 or np.nan)
    without = np.where(is_positive, without_true[level], (higher + less_false)[level] / n_true)
    area = terms.sum() / n_true
    return area, (area - without) * (1 - 1 / len(level))


def _counts_by_level(is_positive: np.ndarray, level: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.bincount(level, is_positive), np.bincount(level, ~is_positive)


def _on_area(
    on_class: Callable[[np.ndarray, np.ndarray], tuple[float, np.ndarray]],
    truth: np.ndarray,
    scores: np.ndarray,
    positive: Positive,
) -> np.ndarray:
    """`on_class` takes each row's level: the place of its score, from 0 for the highest."""
    if positive is not None:
        return on_class(truth == positive, _levels(scores[:, positive]))[1]
    found = [on_class(truth == code, _levels(scores[:, code])) for code in np.unique(truth)]
    areas, moves = map(np.array, zip(*found, strict=True))
    # A class's only row takes that class's area out of the average.
    return np.where(np.isnan(moves), (areas - areas.mean())[:, None], moves).mean(axis=0)


def _levels(scores: np.ndarray) -> np.ndarray:
    return np.unique(-scores, return_inverse=True)[1]


def _on_mean(
    losses: Callable[[np.ndarray, np.ndarray, Positive], np.ndarray],
    truth: np.ndarray,
    probabilities: np.ndarray,
    positive: Positive,
) -> np.ndarray:
    found = losses(truth, probabilities, positive)
    return (found - found.mean()) / len(found)


CLOSED_FORMS: dict[object, ClosedForm] = {
    built_in.roc_auc: partial(_on_area, _on_roc),
    built_in.pr_auc: partial(_on_area, _on_precision),
    built_in.log_loss: partial(_on_mean, built_in.log_losses),
    built_in.brier: partial(_on_mean, built_in.squared_errors),
}
