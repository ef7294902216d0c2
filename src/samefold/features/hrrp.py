"""Features of high-resolution range profiles that ignore a target's range and strength."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from samefold.errors import InputError


def power_spectra(profiles: np.ndarray) -> np.ndarray:
    """Each row at unit length, then its one-sided power spectrum: width // 2 + 1 columns.

    A complex echo counts by its magnitude. A row of zeros stays zero.
    """
    if len(bad := np.flatnonzero(~np.isfinite(profiles).all(axis=1))):
        raise InputError(f"profile {bad[0] + 1} has a missing or infinite value")
    profiles = (np.abs(profiles) if np.iscomplexobj(profiles) else profiles).astype(np.float64)
    peaks = np.abs(profiles).max(axis=1, keepdims=True)
    profiles /= np.where(peaks > 0, peaks, 1)  # so that no square overflows
    energies = np.maximum((profiles**2).sum(axis=1, keepdims=True), 1)
    return np.abs(np.fft.rfft(profiles)) ** 2 / energies


class HRRPFeatures(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """`power_spectra` as a transformer. It learns nothing but the number of range cells.

    >>> HRRPFeatures().fit_transform([[0, 5, 0, 0], [0, 0, 0, 2j]]).tolist()
    [[1.0, 1.0, 1.0], [1.0, 1.0, 1.0]]
    """

    def fit(self, X: Any, y: Any = None) -> Self:
        self._n_features_out = self._magnitudes(X, reset=True).shape[1] // 2 + 1
        return self

    def transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return power_spectra(self._magnitudes(X, reset=False))

    def _magnitudes(self, X: Any, reset: bool) -> np.ndarray:
        is_complex = np.asarray(X).dtype.kind == "c"
        return validate_data(self, np.abs(X) if is_complex else X, reset=reset)
