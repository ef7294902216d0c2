"""Checks of estimators' parameters. A bad value is an InputError, which a grid passes over.

Parameters are passed by name: `require_count(n_chains=self.n_chains)`.
"""

from collections.abc import Collection
from math import inf, isfinite
from numbers import Integral, Real
from typing import Any

from samefold.errors import InputError


def require_positive(**values: Any) -> None:
    for name, value in values.items():
        if not (_is_number(value) and value > 0):
            raise InputError(f"{name} must be a number above 0, not {value!r}")


def require_count(least: int = 1, /, **values: Any) -> None:
    for name, value in values.items():
        if not (isinstance(value, Integral) and int(value) >= least):
            raise InputError(f"{name} must be a whole number from {least}, not {value!r}")


def require_between(least: float, most: float, /, **values: Any) -> None:
    """Both ends are allowed, except that `most` may be infinite and the value may not."""
    span = f"from {least}" if most == inf else f"from {least} to {most}"
    for name, value in values.items():
        if not (_is_number(value) and least <= value <= most):
            raise InputError(f"{name} must be a number {span}, not {value!r}")


def require_choice(valid: Collection[str], /, **values: Any) -> None:
    for name, value in values.items():
        if not (isinstance(value, str) and value in valid):
            raise InputError(f"{name} must be one of {tuple(valid)}, not {value!r}")


def unless_auto(**values: Any) -> dict[str, Any]:
    """The values that need checking, among parameters that may also be "auto"."""
    return {name: value for name, value in values.items() if not _is_auto(value)}


def _is_auto(value: Any) -> bool:
    return isinstance(value, str) and value == "auto"


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and isfinite(value)
