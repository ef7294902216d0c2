"""Calling and checking the functions that a study lists under `metrics`."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from inspect import Parameter, signature
from typing import Any

import numpy as np

from samefold.metrics.metric import Metric, Positive
from samefold.settings.base import Code
from samefold.settings.metrics import HOW_TO_DECLARE, MetricSettings
from samefold.settings.studies import StudySettings

# scikit-learn's defaults that refuse more than two classes, and the macro average for each.
MACRO_AVERAGES = {"average": ("binary", "macro"), "multi_class": ("raise", "ovr")}
Finder = Callable[[Code], Any]


def load_metric(settings: MetricSettings, find: Finder = Code.load) -> Metric:
    """Return a metric that can score predictions, importing its function if it is the user's."""
    metric = settings.as_metric()
    if settings.function is None or settings.needs == "model":
        return metric
    function = partial(find(settings.function), **settings.params)
    return replace(metric, of_rows=partial(_call_as_scikit_learn_would, function))


def load_own_metrics(study: StudySettings, find: Finder = Code.load) -> dict[str, Metric]:
    """Return the study's own metrics that are computed from predictions."""
    own = [metric for metric in study.metrics if metric.function and metric.needs != "model"]
    return {metric.name: load_metric(metric, find) for metric in own}


def function_key(settings: MetricSettings) -> str:
    """Name a function's values in a record, whatever the study calls them."""
    assert settings.function
    return f"{settings.function.path}{json.dumps(settings.params, sort_keys=True)}"


def metric_function_problem(settings: MetricSettings, find: Finder = Code.load) -> str:
    """Say why a function cannot be called as declared; return nothing if it can."""
    if settings.function is None:
        return ""
    path, function = settings.function.path, find(settings.function)
    if not callable(function):
        return f"{path} is not a function."
    if hasattr(function, "_score_func"):
        return f"{path} is a scorer; give the function inside it. {HOW_TO_DECLARE}"
    arguments = ["model", "train", "test"]
    if settings.needs != "model":
        arguments = ["y_true", settings.needs]
    try:
        accepted = signature(function)
    except ValueError:  # compiled functions may not tell
        return ""
    try:
        accepted.bind(*arguments, **settings.params)
    except TypeError as error:
        return f"{path} cannot be called as f({', '.join(arguments)}): {error}. {HOW_TO_DECLARE}"
    return ""


def _call_as_scikit_learn_would(
    function: partial, truth: np.ndarray, output: np.ndarray, positive: Positive
) -> float:
    """Give two classes as 1 for the positive and 0, with the positive's scores alone."""
    try:
        accepted = dict(signature(function).parameters)
    except ValueError:
        accepted = {}
    unset = {
        name: parameter.default
        for name, parameter in accepted.items()
        if name not in function.keywords and parameter.kind is Parameter.KEYWORD_ONLY
    }
    options: dict[str, Any] = {}
    if output.ndim == 2 and "labels" in unset:  # for test rows that lack a class
        options["labels"] = np.arange(output.shape[1])
    if positive is None:
        for name, (default, macro) in MACRO_AVERAGES.items():
            if unset.get(name) == default:
                options[name] = macro
    else:
        truth = truth == positive
        output = output[:, positive] if output.ndim == 2 else output == positive
    output = output.astype(float if output.dtype.kind == "f" else int)
    return float(np.asarray(function(truth.astype(int), output, **options)).item())
