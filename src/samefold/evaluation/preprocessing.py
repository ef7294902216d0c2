"""Imputation, encoding and scaling: the same for every method, learned from training rows."""

import numpy as np

from samefold.datasets.dataset import Dataset, Matrix
from samefold.errors import InputError
from samefold.features.scaling import Scaler
from samefold.limits import require_memory


class Preprocessor:
    """A missing number becomes its column's median (0 in sparse data). A categorical column
    becomes one indicator for each category seen in training, missing being one of them."""

    def __init__(self, scale: str) -> None:
        self.scale = scale

    def fit_transform(self, data: Dataset) -> Matrix:
        X = data.X
        if np.iscomplexobj(X):
            raise InputError("the data are complex; for radar echoes, set `features: hrrp`")
        self.levels_ = {c: np.unique(np.nan_to_num(X[:, c], nan=-1)) for c in data.categories}
        self.medians_ = np.zeros(X.shape[1]) if data.is_sparse else _medians(X, data.image_shape)

        spans = np.ones(X.shape[1], int)
        spans[list(self.levels_)] = [len(levels) for levels in self.levels_.values()]
        self.source_column_ = np.repeat(np.arange(X.shape[1]), spans)
        self.views_ = np.add.reduceat(spans, np.cumsum([0, *data.widths[:-1]])).tolist()
        self.indicators_ = np.isin(self.source_column_, list(self.levels_))
        encoded = self._encode(X)
        self.scaler_ = Scaler(self.scale, self.views_).fit(encoded, self.indicators_)
        return self.scaler_.transform(encoded)

    def transform(self, X: Matrix) -> Matrix:
        return self.scaler_.transform(self._encode(X))

    def _encode(self, X: Matrix) -> Matrix:
        """Always a copy, so that an estimator that writes into its input harms no other fit."""
        if not isinstance(X, np.ndarray):
            X = X.astype(float)
            X.data = np.where(np.isnan(X.data), self.medians_[X.indices], X.data)
            if X.nnz < 2**31:  # liblinear and libsvm refuse 64-bit indices
                X.indices, X.indptr = X.indices.astype(np.int32), X.indptr.astype(np.int32)
            return X
        fill = self.medians_.astype(np.result_type(X, np.float32))
        fill[list(self.levels_)] = -1
        X = np.where(np.isnan(X), fill, X)
        if not self.levels_:
            return X
        width = len(self.source_column_)
        require_memory(16 * len(X) * width, f"encoding the categories as {width} columns")
        X = np.take(X, self.source_column_, axis=1)
        levels = np.concatenate([self.levels_[column] for column in sorted(self.levels_)])
        X[:, self.indicators_] = X[:, self.indicators_] == levels
        return X


def _medians(X: np.ndarray, image_shape: tuple[int, ...] | None) -> np.ndarray:
    """Of each column's present values; 0 for an empty column."""
    if image_shape and not np.isnan(X).any():
        return X.mean(axis=0)  # sorting every pixel is slow, and images have no gaps
    ordered = np.sort(X, axis=0)  # NaN sorts last
    present, columns = len(X) - np.isnan(X).sum(axis=0), np.arange(X.shape[1])
    return np.nan_to_num(
        (ordered[(present - 1) // 2, columns] + ordered[present // 2, columns]) / 2
    )
