"""The variance of a mean score, or of a difference of two, from rows and splits together.

docs/statistics.md gives the formula, and benchmarks/error_rates.py its error rates. Arrays may have
leading axes, so that one call serves many pairs of methods.
"""

from typing import NamedTuple

import numpy as np

from samefold.report.statistics.design import Design, Kind

# A unit also trains the models that test the others. These say how much variance that adds.
UNSTABLE = 1.8  # at most this multiple of the rows' lasting variance, where repeats measure it
ORDERED = 1.8  # this multiple of the rows' variance, in ordered folds
PER_LOG_FOLDS = 0.42  # otherwise this multiple for each unit of log(folds), and at least 1
SMALL_TRAINING = 0.5  # test rows per training row, beyond which several splits may show too little
BELOW_CHANCE = 0.25  # an error grows by this share for each standard error below chance,
WIDEST = 3.0  # up to this factor
ROUNDING = 1e-10  # relative to the sums of squares that cancel in a difference


class Spread(NamedTuple):
    """Three sums of squares of a score."""

    units: np.ndarray  # of each unit's whole influence on the mean over splits
    visits: np.ndarray  # the same, as if a unit were a new one in each split
    splits: np.ndarray  # the variance of the score over splits


class Errors(NamedTuple):
    error: np.ndarray  # the standard error; NaN where no test can be made
    freedom: np.ndarray  # Satterthwaite's
    least: np.ndarray  # the error that endless repeats might leave


class Parts(NamedTuple):
    """Variances of the mean."""

    rows: np.ndarray
    splits: np.ndarray
    lasting: np.ndarray  # what endless repeats might leave of the other two


def spread_of_pairs(values: np.ndarray, influence: np.ndarray, design: Design) -> Spread:
    """Square matrices for the differences of methods, whose values and influences are rows."""
    deviations = values - values.mean(axis=1, keepdims=True)
    # Influences sum to about zero within a split, which would hide how its rows differ from others.
    influence = influence + (deviations / design.sizes)[:, design.split]
    influence *= np.sqrt(design.n_units / max(design.n_units - 1, 1)) / design.n_splits
    return Spread(
        units=_squared_distances(np.array([np.bincount(design.unit, row) for row in influence])),
        visits=_squared_distances(np.array([np.bincount(design.visit, row) for row in influence])),
        splits=_squared_distances(deviations) / max(design.n_splits - 1, 1),
    )


def errors_of(spread: Spread, design: Design) -> Errors:
    if design.kind == "fixed":
        parts = _on_one_test_set(spread, design)
    else:
        parts = _on_changing_test_sets(spread, design)
    variance = parts.rows + parts.splits
    # Methods can agree on every row by luck. One row's worth then stands in for the error.
    one_row = 1 / min(len(design.unit), design.n_train + design.n_test) ** 2
    least = np.where(variance > 0, np.minimum(parts.lasting, variance), one_row)
    variance = np.where(variance > 0, variance, one_row)
    if design.n_units < 2:
        variance = np.full_like(variance, np.nan)
    share = parts.splits / variance
    freedom = 1 / ((1 - share) ** 2 / design.freedom + share**2 / max(design.n_splits - 1, 1))
    return Errors(np.sqrt(variance), freedom, np.sqrt(least))


def widened(errors: Errors, levels: np.ndarray, chance: float, design: Design) -> Errors:
    """Widen the errors of pairs with a method whose level, such as its AUC, is below chance.

    Holding rows out pushes a model that has learnt nothing away from them. It can then fall far
    below chance, and steadily so, which would read as a true gap.
    """
    if design.kind == "fixed":
        return errors
    shortfalls = np.fmax(chance - levels, 0) / np.sqrt(chance * (1 - chance) / (design.freedom + 1))
    factors = np.minimum(1 + BELOW_CHANCE * shortfalls, WIDEST)
    of_pairs = np.maximum(factors[..., :, None], factors[..., None, :])
    return Errors(errors.error * of_pairs, errors.freedom, errors.least * of_pairs)


def errors_without_rows(values: np.ndarray, kind: Kind, test_per_train: float) -> Errors:
    """For a metric with only a value per split, the splits must stand in for the rows too.

    This is Nadeau and Bengio's correction. Splits that share one test set say nothing of its rows.
    """
    n_splits = values.shape[1]
    squares = _squared_distances(values - values.mean(axis=1, keepdims=True))
    if n_splits == 1 or kind == "fixed":
        squares = np.full_like(squares, np.nan)
    over_splits = squares / max(n_splits - 1, 1)
    error = np.sqrt(over_splits * (test_per_train + 1 / n_splits))
    least = np.sqrt(over_splits * test_per_train) if kind == "random" else error
    return Errors(error, np.full_like(error, max(n_splits - 1, 1)), least)


def _on_one_test_set(spread: Spread, design: Design) -> Parts:
    """The training rows are given, so only test rows and seeds vary. One split is DeLong's case."""
    lasting = spread.units
    if design.n_splits > 1:
        lasting = design.n_splits * spread.visits * _steadiness(spread, design)
    return Parts(spread.units, spread.splits / design.n_splits, lasting)


def _on_changing_test_sets(spread: Spread, design: Design) -> Parts:
    n_splits, n_rows = design.n_splits, design.n_train + design.n_test
    # What the splits vary by, beyond what their test rows explain, comes from training.
    explained = n_splits * (n_splits * spread.visits - spread.units) / max(n_splits - 1, 1)
    excess = np.maximum(spread.splits - explained, 0)
    overlap = design.n_train * design.n_test / n_rows**2
    from_splits = excess * (1 / n_splits + overlap)
    # Few splits can miss how much small training sets differ, and one split always does.
    ratio = design.n_test / design.n_train
    unseen = spread.visits * (max(ratio - SMALL_TRAINING, 0) if n_splits > 1 else ratio) / n_splits

    if design.n_returns:
        steadiness = _steadiness(spread, design)
        if_steady = spread.visits * design.visits_by_unit.mean()
        doubt = design.n_units / (design.freedom + 1) / design.n_returns
        cautious = np.minimum(np.sqrt(steadiness**2 + doubt), 1)
        in_training = UNSTABLE * np.sqrt(1 - steadiness) * if_steady
        rows = spread.units + in_training * cautious + unseen
        return Parts(rows, from_splits, (if_steady + in_training) * steadiness + excess * overlap)

    if design.kind == "ordered":
        in_training = ORDERED * spread.units
    elif design.kind == "pooled" or n_splits > 1:
        in_training = max(1, PER_LOG_FOLDS * np.log(n_rows / design.n_test)) * spread.units
    else:
        in_training = np.zeros_like(spread.units)
    rows = spread.units + in_training + unseen
    if design.kind != "random":
        return Parts(rows, from_splits, rows + from_splits)
    return Parts(rows, from_splits, spread.units * min(n_splits * design.n_test / n_rows, 1))


def _steadiness(spread: Spread, design: Design) -> np.ndarray:
    """The correlation between a unit's influences in two splits that test it."""
    in_common = (spread.units - spread.visits) / (2 * design.n_returns)
    in_one = spread.visits / design.visits_by_unit.sum()
    return np.clip(in_common / np.where(in_one > 0, in_one, 1), 0, 1)


def _squared_distances(rows: np.ndarray) -> np.ndarray:
    products = rows @ rows.T
    both = products.diagonal() + products.diagonal()[:, None]
    distances = both - 2 * products
    return np.where(distances > ROUNDING * both + ROUNDING**2, distances, 0)
