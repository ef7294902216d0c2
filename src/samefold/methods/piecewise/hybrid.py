"""The hybrid linear SVM: a sum of maxima of linear scores. The formula is reconstructed."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from samefold.features.parameters import require_between, require_choice, require_count, unless_auto
from samefold.features.unit_length import unit_length_scaling
from samefold.limits import require_memory
from samefold.methods.folds import Fold, inner_folds
from samefold.methods.labels import encode_labels
from samefold.methods.outputs import Criterion, unless_probabilities
from samefold.methods.piecewise import training
from samefold.methods.piecewise.prediction import fold_planes, folded_outputs, scale_rows
from samefold.methods.piecewise.selection import FOLDS, SIGNS, Setting, choose_setting

STEPS_PER_ROOT_ROW = 40


class HybridLinearSVC(ClassifierMixin, BaseEstimator):
    """f(x) = Σ_g s_g max_j (w_gj·x + b_gj), fitted by the squared hinge loss.

    Two classes share one such function. With more, each has its own, and the largest wins.

    Parameters
    ----------
    n_groups : groups in each function.
    n_planes : planes that compete in each group.
    alpha : the weight of the penalty, on standardised features.
        It and `n_groups` are chosen on held-out training rows where they are "auto".
    penalty : "l2", or "l1" for planes with few features.
    n_steps : steps of the optimiser; "auto" is 40 times the square root of the number of rows.
    signs : "alternating" gives the groups +1, -1, +1, ... "same" is the paper's plain sum, which
        is convex; held-out training rows decide on which side of it the class lies.

    Attributes
    ----------
    coef_ : (functions, groups, planes, features), in the units of X.
    intercept_ : (functions, groups, planes).
    signs_ : (groups,).
    n_groups_, alpha_ : the values used.

    >>> corners = [[0, 0], [1, 1], [0, 1], [1, 0]] * 5
    >>> model = HybridLinearSVC(random_state=0).fit(corners, list("aabb") * 5)
    >>> model.predict([[0.9, 0.9], [0.1, 0.9]]).tolist()
    ['a', 'b']
    """

    signs = "alternating"  # for saved models that lack it

    def __init__(
        self,
        n_groups: int | str = "auto",
        n_planes: int = 2,
        alpha: float | str = "auto",
        penalty: str = "l2",
        n_steps: int | str = "auto",
        random_state: Any = None,
        signs: str = "alternating",
    ) -> None:
        self.n_groups = n_groups
        self.n_planes = n_planes
        self.alpha = alpha
        self.penalty = penalty
        self.n_steps = n_steps
        self.random_state = random_state
        self.signs = signs

    def fit(
        self,
        X: Any,
        y: Any,
        groups: Any = None,
        *,
        order: Any = None,
        criterion: Criterion | None = None,
    ) -> Self:
        """The inner folds keep `groups` whole and follow `order`; `criterion` judges on them."""
        require_choice(("l1", "l2"), penalty=self.penalty)
        require_choice(SIGNS, signs=self.signs)
        given = unless_auto(alpha=self.alpha, n_groups=self.n_groups, n_steps=self.n_steps)
        require_between(0, np.inf, **unless_auto(alpha=self.alpha))
        require_count(
            n_planes=self.n_planes, **unless_auto(n_groups=self.n_groups, n_steps=self.n_steps)
        )
        X, y = validate_data(self, X, y, dtype=np.float64, order="C")
        self.classes_, codes = encode_labels(y)
        seed = check_random_state(self.random_state).randint(2**31)

        self.mean_, self.factor_ = unit_length_scaling(X)
        rows = np.empty((len(X), X.shape[1] + 1), np.float32)
        scale_rows(X, self.mean_, self.factor_, rows)
        basis = None
        if self.penalty == "l2" and len(X) < X.shape[1]:  # the best planes lie in the rows' span
            basis = np.linalg.qr(rows[:, :-1].T)[0]
            rows = np.hstack([rows[:, :-1] @ basis, rows[:, -1:]])
        positives = [1] if len(self.classes_) == 2 else range(len(self.classes_))
        targets = np.where(codes[:, None] == positives, 1, -1).astype(np.float32)

        def train(part: np.ndarray, setting: Setting) -> tuple[np.ndarray, np.ndarray]:
            n_weights = len(positives) * setting.n_groups * self.n_planes * X.shape[1]
            require_memory(24 * n_weights, f"a hybrid SVM with {n_weights:,} weights")
            weights = training.group_weights(setting.n_groups, setting.signs)
            planes = training.train(
                rows[part],
                targets[part],
                weights,
                self.n_planes,
                l1=float(setting.alpha) if self.penalty == "l1" else 0.0,
                l2=float(setting.alpha) if self.penalty == "l2" else 0.0,
                n_steps=given.get("n_steps", int(STEPS_PER_ROOT_ROW * np.sqrt(len(part)))),
                seed=seed,
            )
            return planes, weights

        def trial(fold: Fold, setting: Setting) -> np.ndarray:
            return training.outputs(*train(fold[0], setting), rows[fold[1]])

        setting = choose_setting(
            trial,
            codes,
            inner_folds(codes, FOLDS, seed, groups, order),
            alpha=given.get("alpha"),
            n_groups=given.get("n_groups"),
            signs=self.signs,
            criterion=unless_probabilities(criterion),
        )
        self.alpha_, self.n_groups_ = setting.alpha, setting.n_groups
        planes, weights = train(np.arange(len(X)), setting)
        if basis is not None:
            planes = np.concatenate([planes[..., :-1] @ basis.T, planes[..., -1:]], axis=-1)
        self._keep(planes, weights)
        # Compile now, so that the first prediction is as quick as the rest.
        folded_outputs(X[:1], self.mean_, self.factor_, self.folded_, self.signs_)
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        """One column for each class; for two classes, one value, positive for the second."""
        if not self._is_plain_array(X):  # scikit-learn's checks take longer than a row's scores
            check_is_fitted(self)
            X = validate_data(self, X, dtype=np.float64, order="C", reset=False)
        outputs = folded_outputs(X, self.mean_, self.factor_, self.folded_, self.signs_)
        return outputs[0] if len(outputs) == 1 else outputs.T

    def predict(self, X: Any) -> np.ndarray:
        scores = self.decision_function(X)
        return self.classes_.take(scores > 0 if scores.ndim == 1 else scores.argmax(axis=1))

    def _keep(self, planes: np.ndarray, weights: np.ndarray) -> None:
        self.signs_ = np.sign(weights).astype(np.float32)
        self.coef_ = planes[..., :-1] * self.factor_ * abs(weights[0])
        offsets = planes[..., -1] * abs(weights[0]) * training.CONSTANT
        self.intercept_ = offsets - self.coef_ @ self.mean_
        self.folded_ = fold_planes(planes, weights)

    def _is_plain_array(self, X: Any) -> bool:
        return (
            type(X) is np.ndarray
            and X.dtype == np.float64
            and X.size > 0
            and hasattr(self, "folded_")
            and X.shape[1:] == (self.n_features_in_,)
            and not hasattr(self, "feature_names_in_")
        )
