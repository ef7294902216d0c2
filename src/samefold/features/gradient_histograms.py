"""Histograms of oriented gradients: a classical description of images, which learns nothing."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.preprocessing import normalize
from sklearn.utils.validation import check_is_fitted, validate_data

from samefold.errors import InputError
from samefold.features.parameters import require_count
from samefold.features.patches import as_images, pool_cells

ORIENTATIONS = 9
CEILING = 0.2  # of one entry in a block of length 1, so that no single edge dominates it


class GradientHistograms(TransformerMixin, BaseEstimator):
    """Edge strength by orientation in a grid of cells, normalised over each 2×2 block of cells.

    Parameters
    ----------
    image_shape : (h, w) or (h, w, channels) of the flattened rows.
    cells : along each side of the image.
    """

    def __init__(self, image_shape: Sequence[int] | None = None, cells: int = 8) -> None:
        self.image_shape = image_shape
        self.cells = cells

    def fit(self, X: Any, y: Any = None) -> Self:
        require_count(2, cells=self.cells)
        if self.image_shape is None or min(self.image_shape[:2]) < 2:
            raise InputError("gradient histograms need an `image_shape` of at least 2×2 pixels")
        validate_data(self, X)
        return self

    def transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "n_features_in_")
        images = as_images(validate_data(self, X, reset=False), self.image_shape or ())
        return np.array([self._describe(image.mean(axis=2)) for image in images])

    def _describe(self, grey: np.ndarray) -> np.ndarray:
        down, across = np.gradient(grey)
        bins = np.floor(np.arctan2(down, across) / np.pi * ORIENTATIONS) % ORIENTATIONS
        votes = np.hypot(down, across)[..., None] * (bins[..., None] == np.arange(ORIENTATIONS))
        blocks = sliding_window_view(pool_cells(votes, self.cells), (2, 2), axis=(0, 1))
        blocks = normalize(blocks.reshape(-1, 4 * ORIENTATIONS))
        return normalize(np.minimum(blocks, CEILING)).ravel()
