"""What the studies record of a mixture's clusters."""

from typing import Any

import numpy as np

from samefold.evaluation.fitting import Rows


def clusters(model: Any, train: Rows, test: Rows) -> dict[str, np.ndarray] | None:
    """On the first split: every row's cluster, and the chains' traces."""
    if test.repeat or test.fold or not hasattr(model, "predict_cluster"):
        return None
    return {
        "train_cluster": model.labels_,
        "train_class": train.y,
        "test_cluster": model.predict_cluster(test.X),
        "test_correct": model.predict(test.X) == test.y,
        "active_clusters": model.n_active_clusters_,
        "rhat": model.rhat_,
        "trace": model.traces_["log_likelihood"],
        "trace_truncation": np.repeat(
            [candidate["n_clusters"] for candidate in model.candidates_],
            [candidate["n_chains"] for candidate in model.candidates_],
        ),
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
