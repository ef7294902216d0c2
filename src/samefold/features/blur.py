"""A Gaussian blur, as a step before an estimator."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy.ndimage import gaussian_filter
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from samefold.features.blocks import checked_shape
from samefold.features.parameters import require_positive


class GaussianBlur(TransformerMixin, BaseEstimator):
    """Averages each pixel with those around it. `sigma` is the standard deviation, in pixels."""

    def __init__(self, image_shape: Sequence[int] | None = None, sigma: float = 1) -> None:
        self.image_shape = image_shape
        self.sigma = sigma

    def fit(self, X: Any, y: Any = None) -> Self:
        require_positive(sigma=self.sigma)
        self.shape_ = checked_shape(self.image_shape, validate_data(self, X).shape[1])
        return self

    def transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=(np.float64, np.float32), reset=False)
        images = X.reshape(-1, *self.shape_)
        return gaussian_filter(images, self.sigma, axes=(1, 2)).reshape(X.shape)
