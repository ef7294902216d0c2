"""Checking views, and choosing how to scale them."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import row_norms

from samefold.errors import InputError
from samefold.features.scaling import Scaler

SCALES = ("auto", "views", "standard", "tfidf", "none")
MAX_TEXT_DENSITY = 0.1


def is_list_of_views(X: Any) -> bool:
    return isinstance(X, list | tuple) and any(getattr(part, "ndim", 1) == 2 for part in X)


def join_views(views: Any, widths: list[int] | None) -> tuple[Any, list[int]]:
    """One matrix, and its views' widths, from a matrix for each view."""
    views = [view if sparse.issparse(view) else np.asarray(view) for view in views]
    if widths and len(views) != len(widths):
        raise InputError(f"X has {len(views)} views, and {len(widths)} are expected")
    for position, view in enumerate(views):
        if view.ndim != 2:
            raise InputError(f"view {position} is not a matrix: its shape is {view.shape}")
        if view.shape[0] != views[0].shape[0]:
            raise InputError(
                f"view {position} has {view.shape[0]} rows, and view 0 has {views[0].shape[0]}"
            )
        if widths and view.shape[1] != widths[position]:
            raise InputError(
                f"view {position} has {view.shape[1]} columns, and {widths[position]} are expected"
            )
    found = [view.shape[1] for view in views]
    if any(sparse.issparse(view) for view in views):
        return sparse.hstack([sparse.csr_array(view) for view in views], format="csr"), found
    return np.hstack(views), found


def named_widths(views: Any) -> dict[Any, int]:
    """From a mapping, or from a list, whose views go by their positions."""
    if not isinstance(views, Mapping) and np.ndim(views) != 1:
        raise InputError(f"views must list the views' widths, such as [76, 216], not {views!r}")
    named = dict(views if isinstance(views, Mapping) else enumerate(views))
    for name, width in named.items():
        if not isinstance(width, Integral) or width < 1:
            raise InputError(f"view {name!r} has the width {width!r}, not a whole number above 0")
    if not named:
        raise InputError("views is empty; for a single view, leave it as None")
    return named


def choose_scale(X: Any, widths: list[int]) -> str:
    """Nothing for data already scaled as text or by views; tf-idf for counts; otherwise views.

    The choice depends on the values, not on whether they are stored as a sparse matrix.
    """
    lengths = np.array([row_norms(X[:, columns]) for columns in spans(widths)])
    if _are_unit(lengths) or _are_unit(np.linalg.norm(lengths, axis=0)):
        return "none"
    if (X != 0).sum() > MAX_TEXT_DENSITY * X.shape[0] * X.shape[1] or X.min() < 0:
        return "views"
    used = np.asarray(X.sum(axis=0)).ravel() > 0
    return "none" if np.allclose(Scaler("views", widths).fit(X).factor_[used], 1) else "tfidf"


def _are_unit(lengths: np.ndarray) -> bool:
    return np.allclose(lengths[lengths > 0], 1, atol=1e-4)


def spans(widths: list[int]) -> list[slice]:
    ends = np.cumsum(widths).tolist()
    return [slice(end - width, end) for end, width in zip(ends, widths, strict=True)]
