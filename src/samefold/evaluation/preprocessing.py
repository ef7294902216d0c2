"""Imputation, encoding and scaling: the same for every method, learned from training rows."""

import numpy as np
from scipy import sparse

from samefold.datasets.dataset import Dataset, Matrix
from samefold.errors import InputError
from samefold.features.scaling import Scaler
from samefold.limits import require_memory

# Categories are encoded sparsely if that gives this many columns, and widens the table this much.
MANY_COLUMNS, MUCH_WIDER = 1000, 10


class Preprocessor:
    """A missing number becomes its column's median (0 in sparse data). A categorical column
    becomes one indicator for each category seen in training, missing being one of them."""

    sparse_categories_ = False  # models in format 1 lack the attribute

    def __init__(self, scale: str) -> None:
        self.scale = scale

    def fit_transform(self, data: Dataset) -> Matrix:
        X = data.X
        if np.iscomplexobj(X):
            raise InputError("the data are complex; for radar echoes, set `features: hrrp`")
        self.levels_ = {c: np.unique(_codes(X, c)) for c in data.categories}
        self.medians_ = np.zeros(X.shape[1]) if data.is_sparse else _medians(X, data.image_shape)

        spans = np.ones(X.shape[1], int)
        spans[list(self.levels_)] = [len(levels) for levels in self.levels_.values()]
        self.source_column_ = np.repeat(np.arange(X.shape[1]), spans)
        self.views_ = np.add.reduceat(spans, np.cumsum([0, *data.widths[:-1]])).tolist()
        self.indicators_ = np.isin(self.source_column_, list(self.levels_))
        many = spans.sum() > max(MANY_COLUMNS, MUCH_WIDER * len(spans))
        self.sparse_categories_ = bool(self.levels_ and (many or data.is_sparse))
        encoded = self._encode(X)
        self.scaler_ = Scaler("none" if self.scale == "own" else self.scale, self.views_).fit(
            encoded, self.indicators_
        )
        return self.scaler_.transform(encoded)

    def transform(self, X: Matrix) -> Matrix:
        return self.scaler_.transform(self._encode(X))

    def _encode(self, X: Matrix) -> Matrix:
        """Always a copy, so that an estimator that writes into its input harms no other fit."""
        if self.sparse_categories_:
            X = self._with_sparse_indicators(X)
        if not isinstance(X, np.ndarray):
            X = X.astype(float)
            missing = np.isnan(X.data)
            X.data[missing] = self.medians_[self.source_column_[X.indices[missing]]]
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

    def _with_sparse_indicators(self, X: Matrix) -> sparse.csr_array:
        numeric = self.source_column_[~self.indicators_]
        numbers = X[:, numeric]
        if isinstance(numbers, np.ndarray):
            medians = self.medians_[numeric]
            numbers = np.where(np.isnan(numbers), medians, numbers)
            if self.scale in ("standard", "views"):  # the scaler cannot centre sparse columns
                numbers = numbers - medians
        blocks = [sparse.csr_array(numbers)]
        for column, levels in sorted(self.levels_.items()):
            codes = _codes(X, column)
            rows = np.flatnonzero(np.isin(codes, levels))
            entries = np.ones(len(rows)), (rows, np.searchsorted(levels, codes[rows]))
            blocks.append(sparse.csr_array(entries, shape=(len(codes), len(levels))))
        # The blocks hold the numbers first; put each column back in its source's place.
        places = np.argsort(self.indicators_, kind="stable")
        return sparse.hstack(blocks, format="csr")[:, np.argsort(places)].sorted_indices()


def _codes(X: Matrix, column: int) -> np.ndarray:
    """A categorical column, with -1 for a missing value."""
    codes = X[:, column] if isinstance(X, np.ndarray) else X[:, [column]].toarray().ravel()
    return np.nan_to_num(codes, nan=-1)


def _medians(X: np.ndarray, image_shape: tuple[int, ...] | None) -> np.ndarray:
    """Of each column's present values; 0 for an empty column."""
    if image_shape and not np.isnan(X).any():
        return X.mean(axis=0)  # sorting every pixel is slow, and images have no gaps
    ordered = np.sort(X, axis=0)  # NaN sorts last
    present, columns = len(X) - np.isnan(X).sum(axis=0), np.arange(X.shape[1])
    return np.nan_to_num(
        (ordered[(present - 1) // 2, columns] + ordered[present // 2, columns]) / 2
    )
