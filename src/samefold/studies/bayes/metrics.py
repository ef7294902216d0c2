"""What the studies record of a mixture's clusters."""

from typing import Any

import numpy as np

from samefold.evaluation.fitting import Rows
from samefold.studies.bayes.lines import best_cuts


def r_hat(model: Any, train: Rows, test: Rows) -> float | None:
    return getattr(model, "rhat_", None)


def count_clusters(model: Any, train: Rows, test: Rows) -> int | None:
    """Count those that hold at least 2% of the training rows."""
    return getattr(model, "n_active_clusters_", None)


def lead_over_best_line(model: Any, train: Rows, test: Rows) -> float:
    """Return the accuracy less that of the best line for these very test rows."""
    return float(np.mean(model.predict(test.X) == test.y) - best_cuts(test.data.X, test.y).max())


def clusters(model: Any, train: Rows, test: Rows) -> dict[str, np.ndarray] | None:
    """On the first split: every row's cluster, and the chains' traces."""
    if test.repeat or test.fold or not hasattr(model, "predict_cluster"):
        return None
    return {
        "train_cluster": model.labels_,
        "train_class": train.y,
        "test_cluster": model.predict_cluster(test.X),
        "test_correct": model.predict(test.X) == test.y,
        **{f"trace_{name}": trace for name, trace in model.traces_.items()},
    }


def points(model: Any, train: Rows, test: Rows) -> dict[str, np.ndarray] | None:
    """On the first split of two-dimensional data: the rows themselves."""
    if test.repeat or test.fold or train.data.X.shape[1] != 2:
        return None
    return {
        "train_points": train.data.X,
        "train_class": train.y,
        "test_points": test.data.X,
        "test_class": test.y,
    }
