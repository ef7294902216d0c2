"""One fit for every dimension of a grid or sweep."""

from collections import defaultdict
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.base import clone


def share_fits(
    template: Any,
    X: Any,
    y: Any,
    X_test: Any,
    settings: list[dict[str, Any]],
    fit_keywords: dict[str, Any],
) -> list[np.ndarray]:
    """Predictions for each setting, from one fit at the largest of otherwise equal dimensions."""
    complete = [template.get_params() | setting for setting in settings]
    alike = defaultdict(list)
    for position, setting in enumerate(complete):
        dimension = setting["n_components"]
        is_count = isinstance(dimension, Integral) and int(dimension) > 0
        alike[repr(setting | {"n_components": "any"} if is_count else setting)].append(position)

    predictions: dict[int, np.ndarray] = {}
    for positions in alike.values():
        dimensions = [complete[position]["n_components"] for position in positions]
        widest = max(positions, key=lambda position: complete[position]["n_components"] or 0)
        model = clone(template).set_params(**settings[widest]).fit(X, y, **fit_keywords)
        predictions |= zip(positions, model.predict_dimensions(X_test, dimensions), strict=True)
    return [predictions[position] for position in range(len(settings))]
