"""Deciding whether rows of numbers are images, and bringing their pixels into [0, 1]."""

from dataclasses import replace
from math import ceil, isqrt, log2, prod
from typing import Any

import numpy as np

from samefold.datasets.dataset import Dataset, Matrix
from samefold.datasets.readers.options import ReadOptions
from samefold.errors import InputError

IMAGE_SUFFIXES = {".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".pgm", ".ppm", ".webp"}
LUMA = np.array([0.299, 0.587, 0.114], np.float32)
WHITE = {"bool": 1, "uint8": 255, "uint16": 65535}
SMALLEST_SIDE = 8
CLEARLY_SMALLER = 0.75


def settle_images(dataset: Dataset, options: ReadOptions) -> Dataset:
    """Images as float32, upright and with the channels asked for; other data as float64."""
    asked = options.image_shape
    if asked is False or (np.iscomplexobj(dataset.X) and not asked):
        dataset = replace(dataset, image_shape=None, column_major=False)
    elif asked and not isinstance(asked, bool) and not dataset.image_shape:
        dataset = _fold(dataset, (asked[0], asked[1]), options)
    elif (
        asked
        and not options.like
        and list(dataset.image_shape or ())[:2] != np.ravel(asked).tolist()
    ):
        raise InputError("`image_shape` does not apply: these are images already. Use `resize`")
    elif dataset.column_major and not options.like and _look_like_images(dataset):
        dataset = _fold(dataset, (isqrt(dataset.X.shape[1]),) * 2, options).noting(
            "The rows look like square images, stored column by column as MATLAB does, and "
            "were turned upright (`image_shape: false` keeps them as a table)."
        )
    if not (shape := dataset.image_shape):
        if options.colour and not dataset.column_major and not options.like:
            raise InputError(
                "`colour` and `features: image_views` apply to images. Set `image_shape`"
            )
        kind = complex if np.iscomplexobj(dataset.X) else float
        return replace(dataset, X=dataset.X.astype(kind, copy=False))

    white = 1 if dataset.reading.get("scaled") else _white_of(dataset, options)
    whites = {} if dataset.reading.get("scaled") else {dataset.X.dtype.name: white}
    images = dataset.X.astype(np.float32, copy=False).reshape(-1, *shape)
    images = with_channels(images / np.float32(white), len(shape) == 3, options.colour)
    if white != 1:
        dataset = dataset.noting(f"Pixel values were divided by {white}.")
    return replace(
        dataset,
        X=images.reshape(len(images), -1),
        image_shape=images.shape[1:],
        reading=dataset.reading | {"white": whites, "image_shape": shape},
    )


def with_channels(pixels: np.ndarray, is_colour: bool, colour: bool) -> np.ndarray:
    if is_colour == colour:
        return pixels
    return np.repeat(pixels[..., None], 3, axis=-1) if colour else np.minimum(pixels @ LUMA, 1)


def _fold(dataset: Dataset, shape: tuple[int, ...], options: ReadOptions) -> Dataset:
    n, width = dataset.X.shape
    if dataset.categories or dataset.views or np.iscomplexobj(dataset.X):
        raise InputError("`image_shape` needs one view of real numbers")
    if width not in (prod(shape), 3 * prod(shape)):
        raise InputError(f"`image_shape` is {shape[0]}×{shape[1]}, but rows have {width} values")
    shape = shape if width == prod(shape) else (*shape, 3)
    X = dataset.X.toarray() if dataset.is_sparse else dataset.X
    order: Any = "F" if dataset.reading.get("matlab") else "C"
    if options.like:  # rows keep their order when they are exported to another format
        order = options.like.reading.get("pixel_order", order)
    X = X.reshape(n, *shape, order=order).reshape(n, width)
    reading = dataset.reading | {"pixel_order": order}
    return replace(dataset, X=X, image_shape=shape, column_major=False, reading=reading)


def _look_like_images(dataset: Dataset) -> bool:
    """Neighbours are alike both down and across. In a smooth signal they are so only down."""
    X = _training_rows(dataset)
    side = isqrt(X.shape[1])
    if dataset.is_sparse or side < SMALLEST_SIDE or not np.isfinite(X).all():
        return False
    images = X[:: max(1, len(X) // 200)].astype(float).reshape(-1, side, side)

    def contrast(axis: int, distance: int) -> float:
        along = np.moveaxis(images, axis, 0)
        return np.abs(along[distance:] - along[:-distance]).mean()

    far = side // 3 + 1
    near = max(contrast(1, 1), contrast(2, 1))
    return near < CLEARLY_SMALLER * min(contrast(1, far), contrast(2, far))


def _training_rows(dataset: Dataset) -> Matrix:
    return dataset.X if dataset.is_test is None else dataset.X[~dataset.is_test]


def _white_of(dataset: Dataset, options: ReadOptions) -> int:
    """By the type's bit depth or, for other types, the least depth that holds the training rows."""
    kind = dataset.X.dtype.name
    known = (options.like.reading.get("white", {}) if options.like else {}) | WHITE
    if kind in known:
        return known[kind]
    X = _training_rows(dataset)
    top = float(np.abs(X).max(initial=0, where=np.isfinite(X)))
    if top > 2**32:
        raise InputError(f"{top:g} is too large for a pixel. Set `image_shape: false`")
    return 1 if top <= 1.001 else 2 ** ceil(log2(top + 1)) - 1
