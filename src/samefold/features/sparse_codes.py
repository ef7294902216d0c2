"""Sparse codes over a learned dictionary, as features of table rows or of images."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import check_array, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from samefold.errors import InputError
from samefold.features.dictionary import Problem, learn_dictionary, reconstruction_weights
from samefold.features.lasso import lasso_codes
from samefold.features.parameters import require_between, require_count, require_positive
from samefold.features.patches import as_images, cut_patches, pool_cells
from samefold.features.unit_length import unit_length_scaling

COUNTS = ("n_atoms", "n_neighbors", "patch_size", "stride", "cells", "max_samples", "max_iter")
TABLE_TOLERANCE, IMAGE_TOLERANCE = 1e-7, 1e-2


class SparseCodeFeatures(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """A semi-supervised dictionary that preserves sparse reconstruction, and lasso codes over it.

    A table's rows are standardised and coded whole. Images are cut into grey patches, and an
    image's features are the square root of each atom's mean absolute code in each cell of a grid.

    Parameters
    ----------
    n_atoms : the size of the dictionary.
    alpha : the weight of the lasso penalty, for samples of length about 1.
    beta : how firmly codes must keep the way in which `n_neighbors` others rebuild each sample.
    gamma : how firmly codes must predict labels. With beta and gamma 0, the dictionary is plain.
    image_shape : (h, w) or (h, w, channels) if rows are flattened images.
    patch_size, stride : the patches' side and spacing, in pixels.
    cells : the pooling grid's cells along each side.
    max_samples : the most rows or patches to learn from.
    max_iter : rounds of learning.
    tol : the precision of the codes that `transform` gives. None is 1e-7 for a table, and 0.01
        for images, whose codes are averaged.

    Attributes
    ----------
    components_ : (n_atoms, features of a sample), each of length at most 1.
    objective_ : its value after each round.
    mean_, factor_ : for a table, `(X - mean_) * factor_` is what is coded.
    """

    def __init__(
        self,
        n_atoms: int = 128,
        alpha: float = 0.15,
        beta: float = 0.1,
        gamma: float = 0.1,
        n_neighbors: int = 30,
        image_shape: Sequence[int] | None = None,
        patch_size: int = 6,
        stride: int = 1,
        cells: int = 4,
        max_samples: int = 10_000,
        max_iter: int = 20,
        tol: float | None = None,
        random_state: Any = None,
    ) -> None:
        self.n_atoms = n_atoms
        self.alpha = alpha
        self.beta = beta
        self.gamma = gamma
        self.n_neighbors = n_neighbors
        self.image_shape = image_shape
        self.patch_size = patch_size
        self.stride = stride
        self.cells = cells
        self.max_samples = max_samples
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None, X_unlabelled: Any = None) -> Self:
        """Without `y`, all rows count as unlabelled. `X_unlabelled` must hold no test rows."""
        require_count(**{name: getattr(self, name) for name in COUNTS})
        require_between(0, np.inf, alpha=self.alpha, beta=self.beta, gamma=self.gamma)
        if self.tol is not None:
            require_positive(tol=self.tol)
        if y is None:
            X, indicators = validate_data(self, X, dtype=np.float64), np.empty((0, 0))
        else:
            X, y = validate_data(self, X, y, dtype=np.float64)
            indicators = (y[:, None] == np.unique(y)).astype(float)
        if X_unlabelled is not None:
            X = np.vstack([X, self._checked_unlabelled(X_unlabelled)])

        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31))
        draw = self._draw_rows if self.image_shape is None else self._draw_patches
        samples, owners = draw(X, rng)
        misfit = sparse.eye_array(len(samples), format="csr")
        if self.beta:
            misfit = misfit - reconstruction_weights(samples, self.n_neighbors, self.alpha)
        Y = indicators[owners[owners < len(indicators)]]
        problem = Problem(samples, Y, misfit, self.alpha, self.beta, self.gamma)
        _, self.components_, _, self.objective_ = learn_dictionary(
            problem, self.n_atoms, self.max_iter, rng
        )
        self.n_iter_ = self.max_iter
        self._n_features_out = self._features(X[:1]).shape[1]
        return self

    def transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "components_")
        return self._features(validate_data(self, X, dtype=np.float64, reset=False))

    def _checked_unlabelled(self, X: Any) -> np.ndarray:
        X = check_array(X, dtype=np.float64, ensure_min_samples=0, input_name="X_unlabelled")
        if X.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X_unlabelled has {X.shape[1]} features, and X has {self.n_features_in_}"
            )
        return X

    def _draw_rows(self, X: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """Samples to learn from, and the rows that they come from, in ascending order."""
        self.mean_, self.factor_ = unit_length_scaling(X)
        owners = np.sort(rng.permutation(len(X))[: self.max_samples])
        return (X[owners] - self.mean_) * self.factor_, owners

    def _draw_patches(
        self, X: np.ndarray, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        images = as_images(X, self.image_shape or ())
        down, across = np.array(images.shape[1:3]) - self.patch_size + 1
        if min(down, across) < 1:
            raise InputError(f"patch_size {self.patch_size} exceeds the images' size")
        total = len(X) * down * across
        drawn = np.sort(rng.choice(total, min(self.max_samples, total), replace=False))
        owners, places = np.divmod(drawn, down * across)
        samples = [
            cut_patches(images[owner], self.patch_size, 1)[divmod(places[owners == owner], across)]
            for owner in np.unique(owners)
        ]
        return np.vstack(samples), owners

    def _features(self, X: np.ndarray) -> np.ndarray:
        if self.image_shape is None:
            return self._codes((X - self.mean_) * self.factor_)
        return np.array([self._pooled(image) for image in as_images(X, self.image_shape)])

    def _pooled(self, image: np.ndarray) -> np.ndarray:
        patches = cut_patches(image, self.patch_size, self.stride)
        codes = self._codes(patches.reshape(-1, patches.shape[2]))
        sizes = np.abs(codes).reshape(*patches.shape[:2], -1)
        return np.sqrt(pool_cells(sizes, self.cells)).ravel()

    def _codes(self, samples: np.ndarray) -> np.ndarray:
        usual = TABLE_TOLERANCE if self.image_shape is None else IMAGE_TOLERANCE
        return lasso_codes(samples, self.components_, self.alpha, self.tol or usual)
