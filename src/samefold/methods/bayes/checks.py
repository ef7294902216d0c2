"""Checks of what the estimators are given."""

from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.utils.validation import validate_data

from samefold.errors import InputError
from samefold.methods.labels import encode_labels

LEAST_COUNTS = {
    "burn_in": 0,
    "gate_components": 1,
    "max_clusters": 1,
    "max_iter": 1,
    "n_chains": 1,
    "n_clusters": 1,
    "n_components": 1,
    "n_draws": 1,
    "reassign_every": 1,
    "thin": 1,
}
AUTOMATIC = ("burn_in", "max_clusters", "n_clusters", "n_components", "reassign_every", "shrinkage")
POSITIVE = ("C", "concentration", "gate_strength", "shrinkage", "sigma", "tol")


def check_fit(estimator: Any, X: Any, y: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """X as floats, the classes, and each row's position among them."""
    for name, value in estimator.get_params().items():
        may_be_auto = name in AUTOMATIC
        if may_be_auto and isinstance(value, str) and value == "auto":
            continue
        otherwise = " or 'auto'" * may_be_auto
        least = LEAST_COUNTS.get(name)
        if least is not None and not (isinstance(value, Integral) and int(value) >= least):
            raise InputError(
                f"{name} must be a whole number from {least}{otherwise}, not {value!r}"
            )
        if name in POSITIVE and not (isinstance(value, Real) and 0 < float(value) < np.inf):
            raise InputError(f"{name} must be a number above 0{otherwise}, not {value!r}")
    X, y = validate_data(estimator, X, y, dtype=np.float64)
    return X, *encode_labels(y)
