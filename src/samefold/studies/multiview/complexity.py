"""The paper's measure of complexity."""

from typing import Any

from samefold.evaluation.fitting import Rows
from samefold.methods.multiview.rademacher import rademacher_complexity
from samefold.methods.multiview.umglsrm import UMGLSRM
from samefold.methods.multiview.usvm import UniversumSVC

DRAWS = 5  # few are needed: the result is a mean over pairs of classes, and then over splits


def rademacher(model: Any, train: Rows, test: Rows) -> dict[str, float] | None:
    """Both forms, as means over the pairs of classes. Every method gets the same signs."""
    is_linear_usvm = isinstance(model, UniversumSVC) and model.kernel == "linear"
    if not (is_linear_usvm or isinstance(model, UMGLSRM)):
        return None
    unit, fitted = rademacher_complexity(model, train.X, train.y, DRAWS, random_state=test.repeat)
    return {"rademacher_unit": unit.mean(), "rademacher_fitted": fitted.mean()}
