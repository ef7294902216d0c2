"""Linear subspace methods through one eigenproblem, with a nearest-neighbour classifier."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.linalg import eigh
from sklearn.base import (
    BaseEstimator,
    ClassifierMixin,
    ClassNamePrefixFeaturesOutMixin,
    TransformerMixin,
)
from sklearn.utils.validation import check_is_fitted, validate_data

from samefold.errors import InputError, suggest
from samefold.features.matrices import batches, squared_distances
from samefold.features.parameters import require_count, require_positive
from samefold.limits import require_memory
from samefold.methods.faces import graphs
from samefold.methods.faces.dimensions import share_fits
from samefold.methods.labels import best_labels, encode_labels, relative_leads
from samefold.methods.outputs import Needs

USUAL_DIMENSION = 60
BATCH_VALUES = 2**22


class Method(NamedTuple):
    scatters: Callable[[np.ndarray, np.ndarray], graphs.Scatters]
    ratio: bool = True  # else the difference of the scatters is made large
    from_means: bool = False  # so only n_classes - 1 directions matter
    needs_pairs: bool = False  # of rows from one class
    ridge: float = 1


METHODS = {
    "eigenfaces": Method(graphs.pca, ratio=False),
    "fisherfaces": Method(graphs.lda, from_means=True, needs_pairs=True, ridge=1e-6),
    "lda": Method(graphs.lda, from_means=True, needs_pairs=True),
    "mmc": Method(graphs.lda, ratio=False, from_means=True),
    "npe": Method(graphs.npe),
    "lpp": Method(graphs.lpp),
    "mfa": Method(graphs.mfa, needs_pairs=True),
    "dlpp": Method(graphs.dlpp, from_means=True, needs_pairs=True),
    "odp": Method(graphs.odp, ratio=False),
    "cmvm": Method(graphs.cmvm, ridge=10),
    "mmda": Method(graphs.mmda, from_means=True, needs_pairs=True),
}


class GraphEmbedding(
    ClassNamePrefixFeaturesOutMixin, ClassifierMixin, TransformerMixin, BaseEstimator
):
    """Project onto a learnt subspace, and take the class of the nearest training row there.

    Parameters
    ----------
    method : "eigenfaces", "fisherfaces", "lda", "mmc", "npe", "lpp", "mfa", "dlpp", "odp", "cmvm"
        or "mmda".
    n_components : by default n_classes - 1 for a method built on class means, and at least 60
        for the others. No more than the training rows' rank are used. A float up to 1 is a
        share of the dimensions that they can span.
    ridge : added to the denominator of a ratio, as a share of its mean eigenvalue. By default
        1; 10 for CMVM; next to nothing for Fisherfaces, which drops principal components instead.

    Attributes
    ----------
    mean_, components_ : `transform` gives `(X - mean_) @ components_.T`.
    eigenvalues_ : the criterion along each component, in falling order.
    embedding_, codes_ : the projected training rows, and their positions in `classes_`.

    >>> X = [[0, 0], [0, 9], [4, 1], [4, 8]]
    >>> GraphEmbedding("mfa").fit(X, list("aabb")).predict([[3, 9]]).tolist()
    ['b']
    """

    def __init__(
        self,
        method: str = "eigenfaces",
        *,
        n_components: float | None = None,
        ridge: float | None = None,
    ) -> None:
        self.method = method
        self.n_components = n_components
        self.ridge = ridge

    def fit(self, X: Any, y: Any) -> Self:
        if self.method not in METHODS:
            raise InputError(f"unknown method {self.method!r}. {suggest(self.method, METHODS)}")
        if self.ridge is not None:
            require_positive(ridge=self.ridge)
        X, y = validate_data(self, X, y, dtype=np.float64)
        if (asked := _as_count(self.n_components, X)) is not None:
            require_count(n_components=asked)
        self.classes_, self.codes_ = encode_labels(y)
        method, n_classes = METHODS[self.method], len(self.classes_)
        if method.needs_pairs and len(y) == n_classes:
            raise InputError("not applicable: with one row per class, there is no scatter")

        self.mean_ = X.mean(axis=0)
        centred = X - self.mean_
        scores, variances = _principal_scores(centred)
        if self.method == "fisherfaces":
            kept = max((len(y) - n_classes) // 2, 1)
            scores, variances = scores[:, :kept], variances[:kept]
        ridge = self.ridge or method.ridge
        values, vectors = _solve(*method.scatters(scores, self.codes_), method.ratio, ridge)

        usual = n_classes - 1 if method.from_means else max(n_classes - 1, USUAL_DIMENSION)
        dimension = asked or usual
        self.eigenvalues_, vectors = values[:dimension], vectors[:, :dimension]
        self.embedding_ = scores @ vectors
        self.components_ = (scores / variances @ vectors).T @ centred
        return self

    def transform(self, X: Any) -> np.ndarray:
        return self._project(X)

    def decision_function(self, X: Any) -> np.ndarray:
        """From -1 to 1: how much nearer the nearest row of each class is than any other."""
        return self.decisions_by_dimension(X, [None])[0]

    def predict(self, X: Any) -> np.ndarray:
        decisions = self.decision_function(X)
        return best_labels(self.classes_, decisions)

    def predict_grid(
        self,
        X: Any,
        y: Any,
        X_test: Any,
        settings: list[dict[str, Any]],
        needs: Needs = "labels",
        **fit_keywords: Any,
    ) -> list[np.ndarray]:
        """Each setting's output. Those that differ only in n_components share one fit."""
        counted = [
            setting | {"n_components": _as_count(setting.get("n_components", self.n_components), X)}
            for setting in settings
        ]
        return share_fits(self, X, y, X_test, counted, needs, fit_keywords)

    def decisions_by_dimension(self, X: Any, dimensions: Sequence[int | None]) -> list[np.ndarray]:
        """The decisions from only the leading components, for each number of them."""
        projected = self._project(X)
        parts = batches(len(projected), BATCH_VALUES // len(self.embedding_))
        return [
            np.concatenate([self._decisions(projected[rows, :d]) for rows in parts])
            for d in dimensions
        ]

    def _decisions(self, projected: np.ndarray) -> np.ndarray:
        squared = squared_distances(projected, self.embedding_[:, : projected.shape[1]])
        by_class = np.argsort(self.codes_, kind="stable")
        starts = np.searchsorted(self.codes_[by_class], np.arange(len(self.classes_)))
        nearest = np.minimum.reduceat(squared[:, by_class], starts, axis=1)
        return relative_leads(nearest, self.codes_[squared.argmin(axis=1)])

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def _project(self, X: Any) -> np.ndarray:
        """Apart from `transform`, which `set_output` may turn into a data frame."""
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, reset=False)
        return (X - self.mean_) @ self.components_.T


def _as_count(n_components: Any, X: Any) -> Any:
    """A float up to 1 is a share of the dimensions that the rows can span."""
    if not (isinstance(n_components, float) and 0 < n_components <= 1):
        return n_components
    n, width = np.shape(X)
    return max(1, round(n_components * min(n - 1, width)))


def _principal_scores(centred: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows on every principal axis along which they vary, and each axis's sum of squares."""
    size, is_wide = min(centred.shape), len(centred) < centred.shape[1]
    require_memory(64 * size**2, f"a {size:,}×{size:,} eigenproblem")
    values, vectors = np.linalg.eigh(centred @ centred.T if is_wide else centred.T @ centred)
    kept = np.flatnonzero(values > 1e-13 * values[-1])[::-1]
    if not len(kept):
        raise InputError("not applicable: all training rows are equal")
    values, vectors = values[kept], vectors[:, kept]
    return vectors * np.sqrt(values) if is_wide else centred @ vectors, values


def _solve(
    large: np.ndarray, small: np.ndarray, ratio: bool, ridge: float
) -> tuple[np.ndarray, np.ndarray]:
    if ratio:
        # The floor serves where the intrinsic graph links only equal rows.
        level = max(np.trace(small), 1e-9 * np.trace(large)) / len(small) or 1
        values, vectors = eigh(large / level, small / level + ridge * np.eye(len(small)))
    else:
        values, vectors = np.linalg.eigh(large - small)
    return values[::-1], vectors[:, ::-1]
