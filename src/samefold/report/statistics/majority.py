"""The majority guess: a method that reads no features, and so needs no fit."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from samefold.evaluation.predictions import Predictions
from samefold.metrics.built_in import BUILT_IN
from samefold.metrics.metric import Metric


def majority_guess(tests: Predictions, class_counts: Sequence[int], split_kind: str) -> Predictions:
    """Predict the class with the most training rows, and the classes' shares as probabilities.

    All splits count together. A split's own majority leans away from its test rows: with equal
    classes and one row left out it is always wrong, and anything would beat it.
    """
    counts, split = np.array(class_counts), tests.split_numbers()
    unseen = np.zeros((split[-1] + 1, len(counts)))
    np.add.at(unseen, (split, tests.truth), 1)
    if split_kind == "forward":
        unseen = unseen[::-1].cumsum(axis=0)[::-1]
    trained = np.maximum(counts - unseen, 0).sum(axis=0)
    guess = np.lexsort((-counts, -trained))[0]
    shares = np.broadcast_to(trained / trained.sum(), (len(split), len(counts)))
    return replace(tests, predicted=np.full(len(split), guess), scores=None, probabilities=shares)


def hurdle(metric: Metric) -> Metric:
    """Choose the metric in which a method must beat the guess, where a study ranks by `metric`.

    Many would not do: a coin beats the guess in F1, and nothing can beat it in specificity.
    """
    if metric in (BUILT_IN["accuracy"], BUILT_IN["log_loss"], BUILT_IN["brier"]):
        return metric
    uses_scores = metric.needs in ("scores", "probabilities")
    return BUILT_IN["roc_auc" if uses_scores else "balanced_accuracy"]
