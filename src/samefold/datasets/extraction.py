"""A dataset's `features`: transformations of each sample on its own, which learn nothing."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from samefold.datasets.dataset import Dataset, Matrix
from samefold.errors import InputError
from samefold.features.hrrp import power_spectra
from samefold.features.image_views import VIEWS, image_views
from samefold.limits import require_memory

PROBED_ROWS = 3


def extract(dataset: Dataset, features: str | Callable[[Any], Any]) -> Dataset:
    """`features` is the name of a built-in transformation, or a user's function."""
    if dataset.categories:
        column = min(dataset.categories)
        name = dataset.columns[column] if dataset.columns else column
        raise InputError(f"`features` needs numbers, and column '{name}' holds text; drop it")
    if callable(features):
        return _apply(dataset, features)
    return _radar_spectra(dataset) if features == "hrrp" else _image_views(dataset)


def _radar_spectra(dataset: Dataset) -> Dataset:
    """Each view, such as a polarisation, is a profile of its own."""
    require_memory(48 * dataset.X.shape[0] * dataset.X.shape[1], "the profiles' spectra")
    profiles = np.hsplit(_dense(dataset), np.cumsum(dataset.widths)[:-1])
    spectra = [power_spectra(view) for view in profiles]
    views = {name: part.shape[1] for name, part in zip(dataset.views, spectra, strict=False)}
    changed = _with_features(dataset, np.hstack(spectra), views)
    return changed.noting("Power spectra of profiles at unit length.")


def _image_views(dataset: Dataset) -> Dataset:
    dataset = dataset.as_square_images()
    if not dataset.image_shape:
        raise InputError("`features: image_views` needs images; give their size as `image_shape`.")
    return _with_features(dataset, image_views(_dense(dataset), dataset.image_shape), VIEWS)


def _apply(dataset: Dataset, function: Callable[[Any], Any]) -> Dataset:
    """The function gets all samples, and must give each what it would give that one alone."""
    shape = dataset.image_shape
    samples = _dense(dataset).reshape(-1, *shape) if shape else dataset.X
    X = _checked(function, samples)
    for row in np.linspace(0, X.shape[0] - 1, PROBED_ROWS).astype(int):
        alone, among_all = _checked(function, samples[[row, row]])[:1], X[[row]]
        if issparse(alone):
            alone, among_all = alone.toarray(), among_all.toarray()
        rounding = 1e-3 * np.nan_to_num(abs(among_all)).max()
        if alone.shape != among_all.shape or not np.allclose(
            alone, among_all, atol=rounding, equal_nan=True
        ):
            raise InputError(
                f"`features`: {_name(function)} gives sample {row + 1} other values when it is "
                "alone, so it is random or learns from other samples, test samples included. "
                "Whatever learns belongs in a method's `steps`."
            )
    return _with_features(dataset, X, {}).noting(f"Features from {_name(function)}.")


def _checked(function: Callable[[Any], Any], samples: Matrix) -> Matrix:
    made = function(samples.copy())
    X = csr_array(made) if issparse(made) else np.asarray(made)
    if X.ndim == 0 or X.shape[0] != samples.shape[0] or X.dtype.kind not in "biuf":
        raise InputError(
            f"`features`: {_name(function)} must return a row of real numbers for each of "
            f"{samples.shape[0]} samples, not {X.dtype} values of shape {X.shape}."
        )
    return X.reshape(X.shape[0], -1).astype(np.result_type(X.dtype, np.float32))


def _name(function: Callable[[Any], Any]) -> str:
    return getattr(function, "__name__", type(function).__name__)


def _dense(dataset: Dataset) -> np.ndarray:
    return dataset.X.toarray() if dataset.is_sparse else dataset.X


def _with_features(dataset: Dataset, X: Matrix, views: dict[str, int]) -> Dataset:
    return replace(
        dataset, X=X, views=views, columns=(), vouched=(), image_shape=None, column_major=False
    )
