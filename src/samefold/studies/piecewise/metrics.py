"""The paper's figures that are not test accuracies."""

from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.model_selection import train_test_split

from samefold.evaluation.fitting import Rows

VALIDATION_SHARE = 20 / 70  # of the rows that are not for testing


def training_accuracy(model: Any, train: Rows, test: Rows) -> float:
    return float(np.mean(model.predict(train.X) == train.y))


def validation_accuracy(model: Any, train: Rows, test: Rows, C: float) -> float | None:
    """A linear-kernel SVM's accuracy at `C`, with the training rows divided as in the paper."""
    if getattr(model, "kernel", None) != "linear":
        return None
    X, X_held_out, y, y_held_out = train_test_split(
        train.X, train.y, test_size=VALIDATION_SHARE, stratify=train.y, random_state=test.repeat
    )
    return float(clone(model).set_params(C=C).fit(X, y).score(X_held_out, y_held_out))
