"""What the figures need from fitted models."""

from typing import Any

import numpy as np
from sklearn.base import clone

from samefold.evaluation.fitting import Rows

SHOWN_C = (0.01, 0.1, 1, 100)
GRID_SIDE = 200
EXAMPLES_PER_CLASS = 8
Arrays = dict[str, Any] | None


def decision_regions(model: Any, train: Rows, test: Rows) -> Arrays:
    """On the first split, predictions over the plane; for a linear kernel, at several C."""
    if test.repeat or test.fold or train.X.shape[1] != 2:
        return None
    models, names = [model], [""]
    if getattr(model, "kernel", None) == "linear":
        models = [clone(model).set_params(C=C).fit(train.X, train.y) for C in SHOWN_C]
        names = [f"C = {C:g}" for C in SHOWN_C]
    margin = 0.1 * np.ptp(train.X, axis=0)
    ticks = np.linspace(train.X.min(axis=0) - margin, train.X.max(axis=0) + margin, GRID_SIDE).T
    grid = np.stack(np.meshgrid(*ticks), axis=-1).reshape(-1, 2)
    regions = [each.predict(grid).reshape(GRID_SIDE, GRID_SIDE) for each in models]
    return {
        "regions": np.array(regions, np.int16),
        "names": names,
        "ticks": ticks,
        "points": train.X,
        "labels": train.y,
        "columns": train.data.columns or ("Feature 1", "Feature 2"),
    }


def training_history(model: Any, train: Rows, test: Rows) -> Arrays:
    """A network's accuracy by epoch. The test rows are scored once training is over."""
    if test.repeat or test.fold or not getattr(model, "epoch_weights_", None):
        return None
    tested = [np.mean(predicted == test.y) for predicted in model.staged_predict(test.X)]
    return {"training_curve": model.history_["accuracy"], "test_curve": tested}


def example_predictions(model: Any, train: Rows, test: Rows) -> Arrays:
    """On the first split, the first test images of each class, and a network's answers."""
    if test.repeat or test.fold or not (hasattr(model, "history_") and test.data.image_shape):
        return None
    shown = np.concatenate(
        [np.flatnonzero(test.y == code)[:EXAMPLES_PER_CLASS] for code in np.unique(test.y)]
    )
    return {
        "example_images": test.data.X[shown].reshape(-1, *test.data.image_shape),
        "example_labels": test.y[shown],
        "example_predictions": model.predict(test.X[shown]),
    }


def atoms(model: Any, train: Rows, test: Rows) -> Arrays:
    """The atoms of a dictionary of patches among the method's steps, as small images."""
    for step in () if test.repeat or test.fold else train.steps:
        if hasattr(step, "patch_size") and step.image_shape:
            return {"atoms": step.components_.reshape(-1, step.patch_size, step.patch_size)}
    return None
