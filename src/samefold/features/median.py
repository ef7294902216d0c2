"""The median filter, as a step before an estimator."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy.ndimage import median_filter
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from samefold.features.blocks import checked_shape


class MedianFilter(TransformerMixin, BaseEstimator):
    """Replaces each pixel by the median of the `size`×`size` pixels around it."""

    def __init__(self, image_shape: Sequence[int] | None = None, size: int = 3) -> None:
        self.image_shape = image_shape
        self.size = size

    def fit(self, X: Any, y: Any = None) -> Self:
        self.shape_ = checked_shape(self.image_shape, validate_data(self, X).shape[1])
        return self

    def transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        X = validate_data(self, X, reset=False)
        return median_filter(X.reshape(-1, *self.shape_), self.size, axes=(1, 2)).reshape(X.shape)
