"""The coordinates that the models work in."""

from typing import Self

import numpy as np

from samefold.features.principal_axes import PrincipalAxes
from samefold.features.scaling import Scaler


class Basis:
    """Centred features, turned onto their principal axes if `rotate` is set or X is wide.

    Turning changes nothing under an isotropic prior, and sheds the directions without variance.
    Standardising gives a two-valued column a gap of 1: unit variance would make a rare value huge.
    """

    def fit(self, X: np.ndarray, rotate: bool, standardise: bool = True) -> Self:
        scaler = Scaler().fit(X)
        self.centre_, self.factor_ = scaler.centre_, scaler.factor_
        low, high = X.min(axis=0), X.max(axis=0)
        two_valued = (np.equal(X, low) | np.equal(X, high)).all(axis=0)
        gaps = (high - low)[two_valued]
        self.factor_[two_valued] = np.divide(1, gaps, out=np.zeros_like(gaps), where=gaps > 0)
        if not standardise:
            self.factor_ = (high > low).astype(float)
        self.axes_ = None
        if rotate or X.shape[1] > len(X):
            self.axes_ = principal_axes(self.transform(X))
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        standard = np.ascontiguousarray((X - self.centre_) * self.factor_)
        return standard if self.axes_ is None else standard @ self.axes_


def principal_axes(centred: np.ndarray) -> np.ndarray:
    """Unit columns in order of variance; at least one, which is zero if nothing varies."""
    axes = PrincipalAxes(centred, tolerance=1e-10).axes
    return axes if axes.size else np.zeros((centred.shape[1], 1))
