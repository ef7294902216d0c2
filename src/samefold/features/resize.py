"""Resizing images."""

from collections.abc import Sequence

import numpy as np
from PIL import Image


def resize_image(image: np.ndarray, size: Sequence[int]) -> np.ndarray:
    """An (h, w) or (h, w, channels) image at `size` = (height, width), antialiased, as float32."""
    if image.ndim == 3:
        return np.dstack([resize_image(plane, size) for plane in np.moveaxis(image, 2, 0)])
    plane = Image.fromarray(np.asarray(image, np.float32))
    return np.asarray(plane.resize((size[1], size[0]), Image.Resampling.BILINEAR))


def resize_rows(X: np.ndarray, image_shape: Sequence[int], size: Sequence[int]) -> np.ndarray:
    """`resize_image` for images flattened into rows."""
    return np.stack([resize_image(row.reshape(image_shape), size).ravel() for row in X])
