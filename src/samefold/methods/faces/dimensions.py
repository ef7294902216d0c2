"""One fit for every dimension of a grid or sweep."""

from collections import defaultdict
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.base import clone

from samefold.methods.outputs import Needs, output_from_decisions


def share_fits(
    template: Any,
    X: Any,
    y: Any,
    X_test: Any,
    settings: list[dict[str, Any]],
    needs: Needs,
    fit_keywords: dict[str, Any],
) -> list[np.ndarray]:
    """The output of each setting, from one fit at the largest of otherwise equal dimensions."""
    complete = [template.get_params() | setting for setting in settings]
    alike = defaultdict(list)
    for position, setting in enumerate(complete):
        dimension = setting["n_components"]
        is_count = isinstance(dimension, Integral) and int(dimension) > 0
        alike[repr(setting | {"n_components": "any"} if is_count else setting)].append(position)

    outputs: dict[int, np.ndarray] = {}
    for positions in alike.values():
        dimensions = [complete[position]["n_components"] for position in positions]
        widest = max(positions, key=lambda position: complete[position]["n_components"] or 0)
        model = clone(template).set_params(**settings[widest]).fit(X, y, **fit_keywords)
        decisions = model.decisions_by_dimension(X_test, dimensions)
        for position, own in zip(positions, decisions, strict=True):
            outputs[position] = output_from_decisions(model.classes_, own, needs)
    return [outputs[position] for position in range(len(settings))]
