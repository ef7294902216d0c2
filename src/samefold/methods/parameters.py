"""Checks of estimators' parameters. A bad value is an InputError, which a grid passes over."""

from numbers import Integral, Real
from typing import Any

import numpy as np

from samefold.errors import InputError


def require_positive(**values: Any) -> None:
    for name, value in values.items():
        if not (isinstance(value, Real) and 0 < float(value) < np.inf):
            raise InputError(f"{name} must be a number above 0, not {value!r}")


def require_count(**values: Any) -> None:
    for name, value in values.items():
        if not (isinstance(value, Integral) and int(value) > 0):
            raise InputError(f"{name} must be a whole number above 0, not {value!r}")


def require_between(least: float, most: float, **values: Any) -> None:
    for name, value in values.items():
        if not (isinstance(value, Real) and least <= float(value) <= most):
            raise InputError(f"{name} must be a number from {least} to {most}, not {value!r}")
