"""The built-in metrics. To add one, give it an entry in the table at the end.

They equal scikit-learn's. Those about one class are macro averages where there are more than two.
"""

from collections.abc import Callable
from math import inf, nan

from samefold.metrics.metric import Array, Counts, Metric, Positive


def accuracy(counts: Counts, positive: Positive) -> Array:
    right, actual, _ = counts
    return right.sum(-1) / actual.sum(-1)


def sensitivity(counts: Counts, positive: Positive) -> Array:
    right, actual, _ = counts
    return _of_class(_ratio(right, actual, nan), positive, among=actual > 0)


def specificity(counts: Counts, positive: Positive) -> Array:
    right, actual, called = counts
    others = actual.sum(-1, keepdims=True) - actual
    rates = _ratio(others - (called - right), others, nan)
    return _of_class(rates, positive, among=(actual + called > 0) & (others > 0))


def precision(counts: Counts, positive: Positive) -> Array:
    right, actual, called = counts
    return _of_class(_ratio(right, called, 0), positive, among=actual + called > 0)


def f1(counts: Counts, positive: Positive) -> Array:
    right, actual, called = counts
    return _of_class(_ratio(2 * right, actual + called, 0), positive, among=actual + called > 0)


def balanced_accuracy(counts: Counts, positive: Positive) -> Array:
    return sensitivity(counts, None)


def macro_f1(counts: Counts, positive: Positive) -> Array:
    return f1(counts, None)


def g_mean(counts: Counts, positive: Positive) -> Array:
    """Return the geometric mean of the tested classes' sensitivities."""
    right, actual, _ = counts
    n_tested = (actual > 0).sum(-1, keepdims=True)
    return (_ratio(right, actual, 1) ** (1 / n_tested)).prod(-1)


def mcc(counts: Counts, positive: Positive) -> Array:
    right, actual, called = counts.shares()
    covariance = right.sum(-1) - (actual * called).sum(-1)
    return _ratio(covariance, (_impurity(actual) * _impurity(called)) ** 0.5, 0)


def kappa(counts: Counts, positive: Positive) -> Array:
    right, actual, called = counts.shares()
    by_chance = (actual * called).sum(-1)
    return _ratio(right.sum(-1) - by_chance, 1 - by_chance, nan)


def roc_auc(truth: Array, scores: Array, positive: Positive) -> float:
    return _against_the_rest(_area_under_roc, truth, scores, positive)


def pr_auc(truth: Array, scores: Array, positive: Positive) -> float:
    """Return the average precision, which does not interpolate between thresholds."""
    return _against_the_rest(_average_precision, truth, scores, positive)


def log_loss(truth: Array, probabilities: Array, positive: Positive) -> float:
    return log_losses(truth, probabilities, positive).mean()


def log_losses(truth: Array, probabilities: Array, positive: Positive) -> Array:
    import numpy as np

    least = np.finfo(float).eps
    return -np.log(probabilities[np.arange(len(truth)), truth].clip(least, 1 - least))


def brier(truth: Array, probabilities: Array, positive: Positive) -> float:
    return squared_errors(truth, probabilities, positive).mean()


def squared_errors(truth: Array, probabilities: Array, positive: Positive) -> Array:
    """Return each row's error in the positive class, or the sum over more than two classes."""
    errors = (probabilities - (truth[:, None] == range(probabilities.shape[1]))) ** 2
    return errors.sum(1) if positive is None else errors[:, positive]


def counts_above_thresholds(is_positive: Array, scores: Array) -> tuple[Array, Array]:
    """Count true and false positives at each threshold, from none called positive to all."""
    import numpy as np

    order = np.argsort(-scores)
    ordered = scores[order]
    n_called = np.r_[0, np.flatnonzero(ordered[1:] != ordered[:-1]) + 1, len(scores)]
    true = np.r_[0, is_positive[order].cumsum()][n_called]
    return true, n_called - true


def _area_under_roc(true: Array, false: Array) -> float:
    if false[-1] == 0:
        return nan
    return (false[1:] - false[:-1]) @ (true[1:] + true[:-1]) / (2 * true[-1] * false[-1])


def _average_precision(true: Array, false: Array) -> float:
    return (true[1:] - true[:-1]) @ (true[1:] / (true + false)[1:]) / true[-1]


def _against_the_rest(
    area: Callable[[Array, Array], float], truth: Array, scores: Array, positive: Positive
) -> float:
    classes = range(scores.shape[1]) if positive is None else [positive]
    tested = [code for code in classes if (truth == code).any()]
    areas = [area(*counts_above_thresholds(truth == code, scores[:, code])) for code in tested]
    return sum(areas) / len(areas) if areas else nan


def _impurity(shares: Array) -> Array:
    """Return 1 - sum(shares²), in a form that is exactly 0 for a single class."""
    return (shares * (shares.sum(-1, keepdims=True) - shares)).sum(-1)


def _ratio(numerator: Array, denominator: Array, if_empty: float) -> Array:
    import numpy as np

    result = np.full(np.shape(numerator), if_empty, float)
    return np.divide(numerator, denominator, out=result, where=denominator > 0)


def _of_class(values: Array, positive: Positive, among: Array) -> Array:
    """Pick the positive class's value, or without one, average the classes marked in `among`."""
    if positive is not None:
        return values[..., positive]
    return _ratio(values.sum(-1, where=among), among.sum(-1), nan)


TABLE = [
    Metric("accuracy", "accuracy", of_counts=accuracy),
    Metric("balanced_accuracy", "balanced accuracy", of_counts=balanced_accuracy),
    Metric("macro_f1", "macro F1", of_counts=macro_f1),
    Metric("f1", "F1", of_counts=f1, uses_positive=True),
    Metric("precision", "precision", of_counts=precision, uses_positive=True),
    Metric("sensitivity", "sensitivity", of_counts=sensitivity, uses_positive=True),
    Metric("specificity", "specificity", of_counts=specificity, uses_positive=True),
    Metric("g_mean", "G-mean", of_counts=g_mean),
    Metric("mcc", "MCC", of_counts=mcc, percent=False, digits=3, bounds=(-1, 1)),
    Metric("kappa", "Cohen's kappa", of_counts=kappa, percent=False, digits=3, bounds=(-1, 1)),
    Metric("roc_auc", "ROC AUC", needs="scores", of_rows=roc_auc),
    Metric("pr_auc", "PR AUC", needs="scores", of_rows=pr_auc, uses_positive=True),
    Metric(
        "log_loss",
        "log loss",
        needs="probabilities",
        of_rows=log_loss,
        better="lower",
        percent=False,
        digits=4,
        bounds=(0, inf),
    ),
    Metric(
        "brier",
        "Brier score",
        needs="probabilities",
        of_rows=brier,
        better="lower",
        percent=False,
        digits=4,
        bounds=(0, 2),
    ),
]
BUILT_IN = {metric.name: metric for metric in TABLE}
ALWAYS_SCORED = ("accuracy", "balanced_accuracy", "macro_f1")
