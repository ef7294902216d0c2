"""The paper's measure for more than two classes."""

from itertools import combinations
from typing import Any

import numpy as np
from sklearn.base import clone

from samefold.evaluation.fitting import Rows


def pairwise_accuracy(model: Any, train: Rows, test: Rows) -> float:
    """Mean accuracy over the two-class problems, each trained and tested on its classes alone."""
    pairs = list(combinations(range(len(train.classes)), 2))
    if len(pairs) == 1:
        return float(np.mean(model.predict(test.X) == test.y))
    margins = model.pair_margins(test.X) if hasattr(model, "pair_margins") else None
    accuracies = []
    for position, pair in enumerate(pairs):
        tested, trained = np.isin(test.y, pair), np.isin(train.y, pair)
        if not tested.any():
            continue
        if margins is None:
            predicted = clone(model).fit(train.X[trained], train.y[trained]).predict(test.X[tested])
        else:
            predicted = np.where(margins[tested, position] > 0, *pair)
        accuracies.append(np.mean(predicted == test.y[tested]))
    return float(np.mean(accuracies))
