"""The paired bootstrap over splits and test rows, in closed form.

Resampling rows changes a score by the sum of the drawn rows' influences, to first order (exactly,
for accuracy on one split). So the bootstrap's variance is a sum of squares, and needs no draws.
"""

import numpy as np

from samefold.report.statistics.estimates import Estimate, from_components

FEW_ROWS = 5
# Training rows per test row. The margin keeps an even split, however rounded, with the t-test.
SMALL_TRAINING = 0.9


def suits_bootstrap(n_splits: int, n_train: float, n_test: float) -> bool:
    """Where the corrected t-test cannot be made, or is far too cautious."""
    return n_splits == 1 or n_train < SMALL_TRAINING * n_test


def influences(truth: np.ndarray, predicted: np.ndarray) -> dict[str, np.ndarray]:
    """How each usual score of one split moves with the weight of each test row."""
    n_classes = max(truth.max(), predicted.max()) + 1
    hit = truth == predicted
    actual = np.bincount(truth, minlength=n_classes)
    involved = actual + np.bincount(predicted, minlength=n_classes)
    right = np.bincount(truth[hit], minlength=n_classes)

    def centres(earned: np.ndarray, possible: np.ndarray) -> np.ndarray:
        # A tiny class fits its own score too well: with one row it would show no variance at all.
        own = earned / np.maximum(possible, 1)
        return np.where(actual < FEW_ROWS, own[possible > 0].mean(), own)

    recall, f1 = centres(right, actual), centres(2 * right, involved)
    f1_change = (2 * hit - f1[truth]) / involved[truth] - f1[predicted] / involved[predicted]
    return {
        "accuracy": (hit - hit.mean()) / len(hit),
        "balanced_accuracy": (hit - recall[truth]) / actual[truth] / np.count_nonzero(actual),
        "macro_f1": f1_change / np.count_nonzero(involved),
    }


def paired_bootstrap(
    values: np.ndarray, influence: np.ndarray, train_per_test: float, row_worth: float
) -> Estimate:
    """From a value per split, and the mean influence of each tested row or group of rows."""
    n_splits, n_units = len(values), len(influence)
    mean = float(values.mean())
    if n_units < 2:
        return Estimate(mean)
    over_rows = round(float(influence.var(ddof=1)) * n_units, 18) or row_worth**2
    if n_splits == 1:
        # One split cannot show what another training set would change. As in the corrected
        # t-test, each training row is taken to sway the score as much as a test row does.
        return from_components(mean, [(over_rows * (1 + 1 / train_per_test), n_units - 1)])
    # Training sets come from one pool and overlap, so more splits cannot remove all variance.
    over_splits = float(values.var(ddof=1)) * (1 / n_splits + train_per_test)
    return from_components(mean, [(over_rows, n_units - 1), (over_splits, n_splits - 1)])
