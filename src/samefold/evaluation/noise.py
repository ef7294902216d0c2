"""A dataset under a condition's noise."""

from dataclasses import replace
from math import isqrt

from samefold.datasets.dataset import Dataset
from samefold.errors import InputError
from samefold.features.noise import add_noise, occlude
from samefold.limits import require_memory
from samefold.settings.studies import Noise


def with_noise(dataset: Dataset, noise: Noise, seed: int) -> Dataset:
    if noise.level is None:
        return dataset
    if noise.kind == "occlusion":
        return _occluded(dataset, noise.level, seed)
    require_memory(32 * dataset.X.shape[0] * dataset.X.shape[1], "adding noise to every value")
    X = dataset.X.toarray() if dataset.is_sparse else dataset.X
    numeric = [column for column in range(X.shape[1]) if column not in dataset.categories]
    if not numeric:
        raise InputError("noise is added to numbers, and every column is categorical")
    images = dataset.image_shape is not None
    changed = add_noise(X[:, numeric], noise.kind, noise.level, random_state=seed, images=images)
    noisy = X.astype(changed.dtype)
    noisy[:, numeric] = changed
    return replace(dataset, X=noisy)


def _occluded(dataset: Dataset, level: float, seed: int) -> Dataset:
    shape = dataset.image_shape
    side = isqrt(dataset.X.shape[1])
    is_square = dataset.column_major and not dataset.is_sparse and side**2 == dataset.X.shape[1]
    if not shape and is_square:
        shape = (side, side)  # a block is one in the transposed image too
    if not shape:
        raise InputError("occlusion needs images; give their size as `image_shape`")
    return replace(dataset, X=occlude(dataset.X, shape, level, seed))
