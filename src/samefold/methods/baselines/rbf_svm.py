"""The support vector machine with a Gaussian kernel."""

import warnings
from typing import Any, Self

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from samefold.features.matrices import batches
from samefold.features.parameters import require_positive
from samefold.methods.baselines.base import PathBaseline, class_weights
from samefold.methods.baselines.kernels import Distances, Space, gaussian
from samefold.methods.baselines.one_versus_one import Machines, Paths, train
from samefold.methods.baselines.voting import batch_rows, decisions
from samefold.methods.outputs import Needs, output_from_decisions


class GaussianSVM(PathBaseline):
    """The model of scikit-learn's `SVC`: a machine for each pair of classes, and a vote.

    Parameters
    ----------
    C : the price of a margin error.
    gamma_factor : gamma, as a multiple of scikit-learn's `scale` value, 1 / (width × X.var()).
    class_weight : multiplies C for each class: None, "balanced", or a dict by label.

    Attributes
    ----------
    gamma_ : the kernel is exp(-gamma_ × squared distance).
    support_ : positions of the support vectors among the training rows, class by class.
    n_support_ : their number in each class.

    >>> GaussianSVM().fit([[0], [1], [2], [3]], list("abba")).predict([[1.5], [3]]).tolist()
    ['b', 'a']
    """

    def __init__(
        self, C: float = 10.0, gamma_factor: float = 1.0, class_weight: Any = None
    ) -> None:
        self.C = C
        self.gamma_factor = gamma_factor
        self.class_weight = class_weight

    def fit(self, X: Any, y: Any) -> Self:
        self._check_parameters()
        self._fit_paths(X, y, {float(self.gamma_factor): [float(self.C)]})
        self.gamma_ = self.gamma_factor * self.space_.gamma_
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        """Votes for each class plus a fraction that grows with its margins; for two, the margin."""
        scores = self._scores(X)[0][:, 0]
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Any) -> np.ndarray:
        return self._labels(self.decision_function(X))

    def _solve_grid(
        self, X: Any, y: Any, X_test: Any, variants: list[Self], needs: Needs
    ) -> list[np.ndarray]:
        """Every gamma shares the distances, and every C starts from the one below it."""
        wanted = [(float(variant.gamma_factor), float(variant.C)) for variant in variants]
        paths = {gamma: sorted({C for g, C in wanted if g == gamma}) for gamma, _ in wanted}
        self._fit_paths(X, y, paths)
        scores = dict(zip(paths, self._scores(X_test), strict=True))
        chosen = [scores[gamma][:, paths[gamma].index(C)] for gamma, C in wanted]
        return [output_from_decisions(self.classes_, own, needs) for own in chosen]

    def _check_parameters(self) -> None:
        require_positive(C=self.C, gamma_factor=self.gamma_factor)

    def _fit_paths(self, X: Any, y: Any, paths: Paths) -> None:
        X, codes = self._training_data(X, y)
        order = np.argsort(codes, kind="stable")
        self.space_ = Space().fit(X)
        rows = self.space_.transform(X)[order]
        weights = class_weights(self.class_weight, self.classes_, codes)
        machines, converged = train(rows, np.cumsum([0, *np.bincount(codes)]), weights, paths)
        if not converged:
            warnings.warn("the SVM did not converge; lower C", ConvergenceWarning, stacklevel=3)
        used = np.any([own.weights.any(axis=(1, 2)) for own in machines], axis=0)
        self.support_, self.rows_ = order[used], rows[used]
        self.n_support_ = np.bincount(codes[self.support_], minlength=len(self.classes_))
        self.solutions_ = [
            (gamma, own.weights[used], own.intercepts)
            for gamma, own in zip(paths, machines, strict=True)
        ]

    def _scores(self, X: Any) -> list[np.ndarray]:
        """For each gamma, `decision_function` as [row, C, column]."""
        X = self._test_data(X)
        to_support, starts = Distances(self.rows_), np.cumsum([0, *self.n_support_])
        n_settings = max(len(intercepts) for *_, intercepts in self.solutions_)
        scores: list[list[np.ndarray]] = [[] for _ in self.solutions_]
        for batch in batches(X.shape[0], batch_rows(starts, n_settings)):
            distances = to_support(self.space_.transform(X[batch]))
            kernel = np.empty_like(distances)
            for parts, (gamma, *machines) in zip(scores, self.solutions_, strict=True):
                gaussian(distances, gamma, out=kernel)
                parts.append(decisions(kernel, starts, Machines(*machines)))
        return [np.concatenate(parts, dtype=float) for parts in scores]
