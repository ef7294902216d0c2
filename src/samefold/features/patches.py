"""Small square patches of images, and pooling what is computed from them."""

from collections.abc import Sequence
from math import prod

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from samefold.errors import InputError

# Added to a patch's variance, as a share of its image's, so that flat patches stay faint.
CONTRAST_FLOOR = 0.002


def as_images(X: np.ndarray, image_shape: Sequence[int]) -> np.ndarray:
    """Flattened rows as (images, height, width, channels)."""
    if len(image_shape) not in (2, 3) or prod(image_shape) != X.shape[1]:
        raise InputError(f"image_shape {tuple(image_shape)} does not fit rows of {X.shape[1]}")
    return X.reshape(len(X), *image_shape[:2], -1)


def cut_patches(image: np.ndarray, side: int, stride: int) -> np.ndarray:
    """(down, across, side²) grey patches, each with mean 0 and a length just under 1."""
    grey = image.mean(axis=2, dtype=np.float64)
    windows = sliding_window_view(grey, (side, side))[::stride, ::stride]
    patches = windows.reshape(*windows.shape[:2], -1)
    patches = patches - patches.mean(axis=2, keepdims=True)
    floor = CONTRAST_FLOOR * side**2 * grey.var() if np.ptp(grey) else 1.0
    return patches / np.sqrt(np.einsum("ijd,ijd->ij", patches, patches) + floor)[..., None]


def pool_cells(values: np.ndarray, cells: int) -> np.ndarray:
    """The means of (down, across, k) values over a grid of at most `cells` × `cells`."""
    for axis in (0, 1):
        length = values.shape[axis]
        edges = np.linspace(0, length, min(cells, length) + 1).round().astype(int)
        sizes = np.expand_dims(np.diff(edges), (1 - axis, 2))
        values = np.add.reduceat(values, edges[:-1], axis) / sizes
    return values
