"""Scaling columns and views, learned from training rows."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy import sparse

SAFE_EXPONENT = 400  # of two: below it, sums of squares stay within floating point


class Scaler:
    """standard: unit variance, and zero mean unless X is sparse.
    views: the same, then each view is divided by the root of its width, so views weigh alike.
    tfidf: smoothed inverse document frequencies, then unit length per row and view.
    positive: X as it is, except that a column with negative values is raised until it has none.
    none: X as it is.

    Under `standard` and `views`, the columns marked in `indicators` are not standardised: that
    would give a rare category a huge value.
    """

    def __init__(self, kind: str = "standard", views: Sequence[int] | None = None) -> None:
        self.kind = kind
        self.views = views

    def fit(self, X: Any, indicators: np.ndarray | None = None) -> Self:
        n, width = X.shape
        widths = list(self.views or [width])
        self.view_of_column_ = np.repeat(np.arange(len(widths)), widths)
        self.centre_, self.factor_ = np.zeros(width), np.ones(width)
        if self.kind == "tfidf":
            documents = np.asarray((X != 0).sum(axis=0)).ravel()
            self.factor_ = np.log((1 + n) / (1 + documents)) + 1
        elif self.kind == "positive":
            least = X.min(axis=0)
            self.centre_ = np.minimum(least.toarray().ravel() if sparse.issparse(X) else least, 0)
        elif self.kind != "none":
            mean, deviation = _moments(X)
            scaled = np.ones(width, bool) if indicators is None else ~indicators
            # A constant column has a deviation of rounding size, not of zero.
            varies = scaled & (deviation > n * np.finfo(float).eps * np.abs(mean))
            self.factor_[varies] = 1 / deviation[varies]
            if not sparse.issparse(X):
                self.centre_[scaled] = mean[scaled]
            if self.kind == "views":
                self.factor_ /= np.sqrt(widths)[self.view_of_column_]
        return self

    def transform(self, X: Any) -> Any:
        if self.kind == "none":
            return X
        if sparse.issparse(X) and not self.centre_.any():
            X = sparse.csr_array(X, dtype=float, copy=True)
            X.data *= self.factor_[X.indices]
        else:
            X = (X.toarray() if sparse.issparse(X) else X) - self.centre_
            X *= self.factor_
        if self.kind == "positive":  # new rows may lie below every training row
            return X.maximum(0) if sparse.issparse(X) else np.maximum(X, 0)
        return self._to_unit_length(X) if self.kind == "tfidf" else X

    def _to_unit_length(self, X: Any) -> Any:
        view = self.view_of_column_
        lengths = np.sqrt((X * X) @ np.eye(view[-1] + 1)[view])
        lengths[lengths == 0] = 1
        if not sparse.issparse(X):
            return X / lengths[:, view]
        X.data /= lengths[np.repeat(np.arange(X.shape[0]), np.diff(X.indptr)), view[X.indices]]
        return X


def _moments(X: Any) -> tuple[np.ndarray, np.ndarray]:
    """Return each column's mean and deviation, even where its squares overflow or vanish."""
    peaks = abs(X).max(axis=0)
    exponents = np.frexp(peaks.toarray().ravel() if sparse.issparse(X) else peaks)[1]
    if np.abs(exponents).max() < SAFE_EXPONENT:
        return _plain_moments(X)
    units = np.ldexp(0.5, exponents.clip(-1000, None))  # powers of two divide exactly
    mean, deviation = _plain_moments(X.multiply(1 / units) if sparse.issparse(X) else X / units)
    return mean * units, deviation * units


def _plain_moments(X: Any) -> tuple[np.ndarray, np.ndarray]:
    if not sparse.issparse(X):
        return X.mean(axis=0, dtype=float), X.std(axis=0, dtype=float)
    X = sparse.csr_array(X, dtype=float)
    n, width = X.shape
    mean = np.bincount(X.indices, X.data, width) / n
    stored = np.bincount(X.indices, (X.data - mean[X.indices]) ** 2, width)
    zeros = (n - np.bincount(X.indices, minlength=width)) * mean**2
    return mean, np.sqrt((stored + zeros) / n)
