"""Four views of an image, after the descriptors of UCI's Corel Image Features (reconstructed)."""

from collections.abc import Sequence

import numpy as np
from scipy.special import entr

from samefold.errors import InputError

VIEWS = {"histogram": 32, "layout": 32, "moments": 9, "texture": 16}
GREY_LEVELS = 16
DIRECTIONS = ((0, 1), (1, 1), (1, 0), (1, -1))
LUMA = (0.299, 0.587, 0.114)


def image_views(X: np.ndarray, image_shape: Sequence[int]) -> np.ndarray:
    """The `VIEWS`, side by side, of flattened (h, w, 3) or (h, w) images with pixels in [0, 1].

    histogram: shares of 8 hues × 4 saturations.
    layout: shares of 4 hues × 2 saturations in each quarter of the image.
    moments: mean, deviation and skew of hue, saturation and value.
    texture: energy, contrast, homogeneity and entropy of grey-level co-occurrence, in 4 directions.

    A grey image has no hue, so its histograms count levels of brightness.
    """
    shape = tuple(image_shape)
    if len(shape) < 2 or shape[2:] not in ((), (3,)) or min(shape[:2]) < 2:
        raise InputError(f"image views need grey or RGB images of at least 2×2 pixels, not {shape}")
    if X.shape[1] != np.prod(shape):
        raise InputError(f"rows of {X.shape[1]} values are not images of shape {shape}")
    if not (X.min() >= -1e-6 and X.max() <= 1 + 1e-6):
        raise InputError("image views need pixels between 0 and 1, with none missing")
    return np.array([_describe(row.reshape(shape).astype(float)) for row in X])


def _describe(image: np.ndarray) -> np.ndarray:
    if image.ndim == 2:
        grey, hsv = image, np.stack([0 * image, 0 * image, image])
        fine, coarse = _bin(grey, 32), _bin(grey, 8)
    else:
        grey, hsv = image @ LUMA, _to_hsv(image)
        fine, coarse = _bin(hsv[0], 8) * 4 + _bin(hsv[1], 4), _bin(hsv[0], 4) * 2 + _bin(hsv[1], 2)
    quarters = [part for half in np.array_split(coarse, 2) for part in np.array_split(half, 2, 1)]
    layout = [_shares(quarter, 8) for quarter in quarters]
    return np.concatenate([_shares(fine, 32), *layout, _moments(hsv), _texture(grey)])


def _to_hsv(image: np.ndarray) -> np.ndarray:
    red, green, blue = planes = np.ascontiguousarray(np.moveaxis(image, 2, 0))
    value = planes.max(axis=0)
    chroma = value - planes.min(axis=0)
    sixths = np.select(
        [value == red, value == green],
        [green - blue, blue - red + 2 * chroma],
        red - green + 4 * chroma,
    ) / np.where(chroma > 0, chroma, 1)
    return np.stack([sixths / 6 % 1, chroma / np.where(value > 0, value, 1), value])


def _moments(hsv: np.ndarray) -> np.ndarray:
    pixels = hsv.reshape(3, -1)
    means = pixels.mean(axis=1)
    offsets = pixels - means[:, None]
    squares = offsets**2
    skews = np.cbrt((squares * offsets).mean(axis=1))
    return np.concatenate([means, np.sqrt(squares.mean(axis=1)), skews])


def _texture(grey: np.ndarray) -> np.ndarray:
    levels, (height, width) = _bin(grey, GREY_LEVELS), grey.shape
    gaps = np.subtract.outer(np.arange(GREY_LEVELS), np.arange(GREY_LEVELS)) ** 2
    statistics = []
    for down, across in DIRECTIONS:
        left, right = max(-across, 0), max(across, 0)
        first = levels[: height - down, left : width - right]
        second = levels[down:, right : width - left]
        joint = _shares(first * GREY_LEVELS + second, gaps.size).reshape(gaps.shape)
        joint = (joint + joint.T) / 2
        statistics += [
            term.sum() for term in (joint**2, joint * gaps, joint / (1 + gaps), entr(joint))
        ]
    return np.array(statistics)


def _bin(values: np.ndarray, n_bins: int) -> np.ndarray:
    return np.minimum((values * n_bins).astype(int), n_bins - 1)


def _shares(bins: np.ndarray, n_bins: int) -> np.ndarray:
    return np.bincount(bins.ravel(), minlength=n_bins) / bins.size
