"""Linear subspace methods through one eigenproblem, with a nearest-neighbour classifier."""

from collections.abc import Callable
from copy import copy
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.linalg import eigh
from sklearn.base import (
    BaseEstimator,
    ClassifierMixin,
    ClassNamePrefixFeaturesOutMixin,
    TransformerMixin,
)
from sklearn.utils.extmath import row_norms
from sklearn.utils.validation import check_array, check_is_fitted, check_X_y, validate_data

from samefold.errors import InputError, suggest
from samefold.features.matrices import batches, squared_distances
from samefold.features.parameters import require_between, require_count, require_positive
from samefold.features.principal_axes import PrincipalAxes
from samefold.methods.faces import graphs
from samefold.methods.labels import best_labels, encode_labels, relative_leads
from samefold.methods.outputs import Needs, output_from_decisions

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
    "fisherfaces": Method(graphs.lda, from_means=True, needs_pairs=True, ridge=0.1),
    "lda": Method(graphs.lda, from_means=True, needs_pairs=True),
    "mmc": Method(graphs.lda, ratio=False, from_means=True),
    "npe": Method(graphs.npe),
    "lpp": Method(graphs.lpp),
    "slpp": Method(graphs.slpp, from_means=True, needs_pairs=True),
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
    method : "eigenfaces", "fisherfaces", "lda", "mmc", "npe", "lpp", "slpp", "mfa", "dlpp",
        "odp", "cmvm" or "mmda".
    n_components : by default n_classes - 1 for a method built on class means, and at least 60
        for the others. No more than the training rows' rank are used. A float up to 1 is a
        share of the dimensions that they can span.
    ridge : added to the denominator of a ratio, as a share of its mean eigenvalue. By default
        1; 10 for CMVM; 0.1 for Fisherfaces, which drops principal components as well.
    principal_share : Fisherfaces keeps this share of (rows - classes) principal components.
    unit_rows : scale each row to length 1 first, which removes an image's overall brightness.
    unit_axes : scale each component to length 1. Otherwise a ratio method stretches most the
        directions in which its denominator is least, and that may be nearly zero.

    Attributes
    ----------
    mean_, components_ : `transform` gives `(X - mean_) @ components_.T`, after `unit_rows`.
    eigenvalues_ : the criterion along each component, in falling order.
    embedding_, codes_ : the projected training rows, and their positions in `classes_`.

    >>> X = [[0, 0], [0, 9], [4, 1], [4, 8]]
    >>> GraphEmbedding("mfa").fit(X, list("aabb")).predict([[3, 9]]).tolist()
    ['b']
    """

    # For models that were saved without these parameters.
    principal_share: float = 1
    unit_rows: bool = False
    unit_axes: bool = False

    def __init__(
        self,
        method: str = "eigenfaces",
        *,
        n_components: float | None = None,
        ridge: float | None = None,
        principal_share: float = 1,
        unit_rows: bool = False,
        unit_axes: bool = False,
    ) -> None:
        self.method = method
        self.n_components = n_components
        self.ridge = ridge
        self.principal_share = principal_share
        self.unit_rows = unit_rows
        self.unit_axes = unit_axes

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64)
        self._check_parameters(X)
        self.classes_, self.codes_ = encode_labels(y)
        if self._lacks_pairs(self.codes_):
            raise InputError("not applicable: with one row per class, there is no scatter")

        if self.unit_rows:
            X = _unit_rows(X)
        self.mean_ = X.mean(axis=0)
        principal = _principal_axes(X - self.mean_)
        values, vectors = self._solve(principal.scores, self.codes_)
        vectors = self._leading(vectors, X, len(self.classes_))
        self.eigenvalues_ = values[: vectors.shape[1]]
        self.embedding_ = principal.scores @ vectors
        self.components_ = vectors.T @ principal.axes.T
        return self

    def transform(self, X: Any) -> np.ndarray:
        return self._project(X)

    def decision_function(self, X: Any) -> np.ndarray:
        """From -1 to 1: how much nearer the nearest row of each class is than any other."""
        return _decisions(self._project(X), self.embedding_, self.codes_)

    def predict(self, X: Any) -> np.ndarray:
        decisions = self.decision_function(X)
        return best_labels(self.classes_, decisions)

    def predict_grid(
        self, X: Any, y: Any, X_test: Any, settings: list[dict[str, Any]], needs: Needs = "labels"
    ) -> list[np.ndarray]:
        """Each setting's output. They share the principal axes, and eigenproblems where they can.

        Inner folds of two images per person train on one. A method that needs pairs is then
        judged as a plain nearest neighbour, which tunes `unit_rows` and leaves the rest tied.
        """
        X, y = check_X_y(X, y, dtype=np.float64)
        X_test = check_array(X_test, dtype=np.float64)
        classes, codes = encode_labels(y)
        spans, solved, outputs = {}, {}, []
        for setting in settings:
            model = copy(self).set_params(**setting)
            model._check_parameters(X)
            if model.unit_rows not in spans:
                spans[model.unit_rows] = _in_span(X, X_test, model.unit_rows)
            train, test = spans[model.unit_rows]
            if not model._lacks_pairs(codes):
                problem = (model.method, model.unit_rows, model.principal_share, model.ridge)
                if problem not in solved:
                    _, solved[problem] = model._solve(train, codes)
                vectors = model._leading(solved[problem], X, len(classes))
                train, test = train @ vectors, test @ vectors
            outputs.append(output_from_decisions(classes, _decisions(test, train, codes), needs))
        return outputs

    def _check_parameters(self, X: np.ndarray) -> None:
        if self.method not in METHODS:
            raise InputError(f"unknown method {self.method!r}. {suggest(self.method, METHODS)}")
        if self.n_components is not None:
            require_count(n_components=_as_count(self.n_components, X))
        if self.ridge is not None:
            require_positive(ridge=self.ridge)
        require_between(0, 1, principal_share=self.principal_share)

    def _lacks_pairs(self, codes: np.ndarray) -> bool:
        return METHODS[self.method].needs_pairs and len(codes) == codes.max() + 1

    def _solve(self, scores: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The criterion's falling eigenvalues, and their vectors over all the principal axes."""
        method, kept = METHODS[self.method], scores
        if self.method == "fisherfaces":
            within_rank = len(codes) - (codes.max() + 1)
            kept = scores[:, : max(int(self.principal_share * within_rank), 1)]
        large, small = method.scatters(kept, codes)
        if method.ratio:
            values, vectors = _solve_ratio(large, small, self.ridge or method.ridge)
        else:
            values, vectors = np.linalg.eigh(large - small)
        n_dropped = scores.shape[1] - kept.shape[1]
        return values[::-1], np.pad(vectors[:, ::-1], [(0, n_dropped), (0, 0)])

    def _leading(self, vectors: np.ndarray, X: np.ndarray, n_classes: int) -> np.ndarray:
        usual = n_classes - 1
        if not METHODS[self.method].from_means:
            usual = max(usual, USUAL_DIMENSION)
        vectors = vectors[:, : _as_count(self.n_components, X) or usual]
        return vectors / np.linalg.norm(vectors, axis=0) if self.unit_axes else vectors

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def _project(self, X: Any) -> np.ndarray:
        """Apart from `transform`, which `set_output` may turn into a data frame."""
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, reset=False)
        if self.unit_rows:
            X = _unit_rows(X)
        return (X - self.mean_) @ self.components_.T


def _as_count(n_components: Any, X: Any) -> Any:
    """A float up to 1 is a share of the dimensions that the rows can span."""
    if not (isinstance(n_components, float) and 0 < n_components <= 1):
        return n_components
    n, width = np.shape(X)
    return max(1, round(n_components * min(n - 1, width)))


def _unit_rows(X: np.ndarray) -> np.ndarray:
    lengths = row_norms(X)
    return X / np.where(lengths > 0, lengths, 1)[:, None]


def _principal_axes(centred: np.ndarray) -> PrincipalAxes:
    principal = PrincipalAxes(centred)
    if not len(principal.sums_of_squares):
        raise InputError("not applicable: all training rows are equal")
    return principal


def _in_span(X: np.ndarray, X_test: np.ndarray, unit_rows: bool) -> tuple[np.ndarray, np.ndarray]:
    """Both sets of rows on the principal axes of the first: all that any method sees of them."""
    if unit_rows:
        X, X_test = _unit_rows(X), _unit_rows(X_test)
    mean = X.mean(axis=0)
    principal = _principal_axes(X - mean)
    return principal.scores, (X_test - mean) @ principal.axes


def _solve_ratio(
    large: np.ndarray, small: np.ndarray, ridge: float
) -> tuple[np.ndarray, np.ndarray]:
    # The floor serves where the intrinsic graph links only equal rows.
    level = max(np.trace(small), 1e-9 * np.trace(large)) / len(small) or 1
    return eigh(large / level, small / level + ridge * np.eye(len(small)))


def _decisions(projected: np.ndarray, embedding: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """How much nearer each class's nearest row of `embedding` is than any other class's."""
    by_class = np.argsort(codes, kind="stable")
    starts = np.searchsorted(codes[by_class], np.arange(codes.max() + 1))
    parts = []
    for rows in batches(len(projected), BATCH_VALUES // len(embedding)):
        squared = squared_distances(projected[rows], embedding)
        nearest = np.minimum.reduceat(squared[:, by_class], starts, axis=1)
        parts.append(relative_leads(nearest, codes[squared.argmin(axis=1)]))
    return np.concatenate(parts)
