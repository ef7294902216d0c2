"""Giving an estimator what it expects, and checking what it returns."""

import sys
from inspect import Parameter, signature
from typing import Any

import numpy as np

from samefold.datasets.dataset import Dataset, Matrix
from samefold.evaluation.predictions import MissingOutput
from samefold.evaluation.recipe import Recipe, Setting
from samefold.limits import require_memory
from samefold.methods.folds import inner_folds
from samefold.methods.outputs import Criterion, as_columns, output_of
from samefold.metrics.built_in import BUILT_IN
from samefold.metrics.metric import Metric, MetricNeeds, Positive

SEARCH_FOLDS = 5  # scikit-learn's default


def input_tag(estimator: Any, name: str) -> bool:
    try:
        return bool(getattr(estimator.__sklearn_tags__().input_tags, name))
    except AttributeError:  # a plain class, or one with a mixin but without BaseEstimator
        return False


def takes_no_negatives(estimator: Any) -> bool:
    """Tell whether it, or an estimator inside it, has scikit-learn's tag `positive_only`."""
    inside = estimator.get_params().values() if hasattr(estimator, "get_params") else ()
    parts = [estimator, *(part for part in inside if not isinstance(part, type))]
    return any(input_tag(part, "positive_only") for part in parts)


def densify_for(estimator: Any, X: Matrix) -> Matrix:
    """Return X as it is, unless it is sparse and the estimator does not say that it takes that."""
    if not hasattr(X, "toarray") or input_tag(estimator, "sparse"):
        return X
    require_memory(8 * X.shape[0] * X.shape[1], f"a dense copy for {type(estimator).__name__}")
    return X.toarray()


def prepare_validation(estimator: Any, recipe: Recipe, data: Dataset) -> Setting:
    """Make an estimator that validates on its own respect groups, order and the study's metric.

    Return the keywords for its `fit`.
    """
    keywords: Setting = {}
    if _is_pipeline(estimator):
        for name, step in estimator.steps:
            if hasattr(step, "fit_resample"):  # later steps get other rows
                break
            if hasattr(step, "fit"):
                own = prepare_validation(step, recipe, data)
                keywords |= {f"{name}__{keyword}": value for keyword, value in own.items()}
        return keywords

    accepted = signature(estimator.fit).parameters if hasattr(estimator, "fit") else {}
    has_folds = _set_search_folds(estimator, data)
    if data.groups is not None and "groups" in accepted and not has_folds:
        keywords["groups"] = data.groups
    if data.order is not None and "order" in accepted and not has_folds:
        keywords["order"] = data.order
    if "criterion" in accepted:
        metric = recipe.metric if supplies(estimator, recipe.metric.needs) else BUILT_IN["accuracy"]
        default = accepted["criterion"].default
        if default is Parameter.empty or (default is None and metric.name != "accuracy"):
            keywords["criterion"] = _criterion(metric, len(data.classes), recipe.positive)
    return keywords


def supplies(estimator: Any, needs: MetricNeeds) -> bool:
    if needs == "labels" or hasattr(estimator, "predict_proba"):
        return True
    return needs == "scores" and hasattr(estimator, "decision_function")


def predict_output(estimator: Any, X: Matrix, needs: MetricNeeds, n_classes: int) -> np.ndarray:
    if needs == "model" or not supplies(estimator, needs):
        raise MissingOutput.of(needs)
    output = output_of(estimator, X, needs)
    if needs == "labels":
        return checked_codes(output, X.shape[0], n_classes)
    return in_class_order(estimator, output, X.shape[0], n_classes)


def decision_scores(estimator: Any, X: Matrix, n_classes: int) -> np.ndarray:
    if n_classes > 2 and getattr(estimator, "decision_function_shape", None) == "ovo":
        raise ValueError("the decision scores are for pairs of classes")
    decisions = as_columns(estimator.decision_function(X))
    return in_class_order(estimator, decisions, X.shape[0], n_classes)


def in_class_order(estimator: Any, output: Any, n_rows: int, n_classes: int) -> np.ndarray:
    """Return a column for each class, whatever order the estimator keeps."""
    columns = np.asarray(getattr(estimator, "classes_", range(n_classes)), int)
    aligned = np.zeros((n_rows, n_classes))
    aligned[:, columns] = checked_columns(output, n_rows, len(columns))
    return aligned


def checked_columns(output: Any, n_rows: int, n_classes: int) -> np.ndarray:
    output = np.asarray(output, float)
    if output.shape != (n_rows, n_classes):
        raise ValueError(f"got shape {output.shape} for {n_rows} rows and {n_classes} classes")
    if np.isnan(output).any():
        raise ValueError("some of the values are NaN")
    return output


def checked_codes(predicted: Any, n_rows: int, n_classes: int) -> np.ndarray:
    predicted = np.asarray(predicted)
    if predicted.shape not in ((n_rows,), (n_rows, 1)):
        raise ValueError(
            f"predict returned the wrong length: shape {predicted.shape} for {n_rows} rows"
        )
    if predicted.dtype.kind in "iu":
        known = (predicted >= 0) & (predicted < n_classes)
    else:
        known = np.isin(predicted, np.arange(n_classes)) & (predicted.dtype.kind in "fbO")
    if not known.all():
        raise ValueError(f"predict returned the unknown label {predicted[~known].tolist()[0]!r}")
    return predicted.ravel().astype(np.intp)


def _is_pipeline(estimator: Any) -> bool:
    module = sys.modules.get("sklearn.pipeline")  # which is slow to import
    return module is not None and isinstance(estimator, module.Pipeline)


def _set_search_folds(estimator: Any, data: Dataset) -> bool:
    """Replace the `cv` of a search, such as GridSearchCV, by folds that keep groups and order."""
    if not hasattr(estimator, "cv") or (data.groups is None and data.order is None):
        return False
    splitter: Any = estimator.cv
    is_search = type(estimator).__module__.startswith("sklearn.") and hasattr(estimator, "scoring")
    is_open = is_search and (splitter is None or isinstance(splitter, int))
    if is_open and data.order is not None:
        estimator.cv = inner_folds(data.y, splitter or SEARCH_FOLDS, 0, data.groups, data.order)
        return True
    if data.groups is None:
        return False
    if is_open:
        from sklearn.model_selection import StratifiedGroupKFold

        splitter = StratifiedGroupKFold(min(splitter or SEARCH_FOLDS, len(np.unique(data.groups))))
    takes_groups = "groups" in signature(estimator.fit).parameters
    if not hasattr(splitter, "get_n_splits") or (takes_groups and not is_search):
        return False
    codes = data.class_codes()
    estimator.cv = list(splitter.split(np.zeros((len(codes), 1)), codes, data.groups))
    return True


def _criterion(metric: Metric, n_classes: int, positive: Positive) -> Criterion:
    assert metric.needs != "model"

    def merit(truth: np.ndarray, output: np.ndarray) -> float:
        try:
            return metric.direction * metric.score(truth, output, n_classes, positive)
        except Exception:  # scoring the test rows will report it, at the cost of that score alone
            return np.nan

    return Criterion(metric.needs, merit)
