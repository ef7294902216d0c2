"""What UMGLSRM chose."""

from typing import Any

from samefold.evaluation.fitting import Rows


def regions(model: Any, train: Rows, test: Rows) -> int | None:
    """The number of regions, for a model that chose it."""
    return model.n_regions_ if getattr(model, "validation_accuracy_", None) else None
