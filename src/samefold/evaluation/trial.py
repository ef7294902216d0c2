"""Fitting many settings on the same rows: an inner fold for a grid, a split for a sweep."""

from collections import defaultdict
from dataclasses import dataclass
from inspect import signature
from typing import Any

import numpy as np

from samefold.datasets.dataset import Dataset, Matrix
from samefold.evaluation.estimators import (
    checked_codes,
    checked_columns,
    densify_for,
    predict_output,
    prepare_validation,
    supplies,
)
from samefold.evaluation.model import Transforms, make_estimator
from samefold.evaluation.recipe import Recipe, Setting
from samefold.evaluation.records import raise_if_disk_full
from samefold.evaluation.shortcuts import Rows, shared_outputs
from samefold.methods.outputs import as_columns
from samefold.metrics.metric import MetricNeeds

# A subclass that redefines one of these no longer predicts as its parent's `predict_grid` does.
PREDICTING_METHODS = {"fit", "predict", "decision_function", "predict_proba"}
Outcome = np.ndarray | Exception


@dataclass
class Trial:
    """Training rows, on which settings are fitted to predict other rows."""

    recipe: Recipe
    data: Dataset
    seed: int
    inputs: Setting
    needs: MetricNeeds = "labels"
    used_predict_grid: bool = False

    def predict(self, settings: list[Setting], X_test: Matrix) -> list[Outcome]:
        """Return each setting's output for X_test, or why it failed."""
        sharing_steps = defaultdict(list)
        for position, setting in enumerate(settings):
            for_steps = self.recipe.split_setting(setting)[0]
            # The settings of one grid hold the very same objects, which need not be hashable.
            sharing_steps[tuple((name, id(v)) for name, v in for_steps.items())].append(position)
        outcomes: dict[int, Outcome] = {}
        for positions in sharing_steps.values():
            alike = [settings[position] for position in positions]
            try:
                shared = self._predict_after_same_steps(alike, X_test)
            except Exception as error:
                shared = [_passed_over(error)] * len(alike)
            outcomes |= zip(positions, shared, strict=True)
        return [outcomes[position] for position in range(len(settings))]

    def _predict_after_same_steps(self, settings: list[Setting], X_test: Matrix) -> list[Outcome]:
        transforms = Transforms()
        X, data = transforms.fit_transform(self.recipe, settings[0], self.data, self.seed)
        X_test = transforms.transform(X_test)
        y, classes = data.class_codes(), data.classes

        def build(setting: Setting) -> Any:
            return make_estimator(self.recipe, setting, transforms, classes)

        def fit_keywords(estimator: Any) -> Setting:
            return self.inputs | prepare_validation(estimator, self.recipe, data)

        own = [self.recipe.split_setting(setting)[1] for setting in settings]
        outcomes: dict[int, Outcome] = {}
        try:
            template = build(settings[0])
            X, X_test = densify_for(template, X), densify_for(template, X_test)
            if self._has_predict_grid(template, own):
                keywords = fit_keywords(template)
                if self.needs != "labels":
                    keywords["needs"] = self.needs
                outputs = template.predict_grid(X.copy(), y.copy(), X_test.copy(), own, **keywords)
                check = checked_codes if self.needs == "labels" else checked_columns
                if len(outputs) == len(settings):
                    self.used_predict_grid = True
                    if self.needs == "scores":
                        outputs = [as_columns(output) for output in outputs]
                    return [check(output, X_test.shape[0], len(classes)) for output in outputs]
            elif not self.inputs:
                rows = Rows(X, y, X_test, self.needs, len(classes))
                outcomes.update(shared_outputs(template, own, build, rows))
        except Exception as error:
            _passed_over(error)  # fitting the settings one by one shows which is at fault

        for position, setting in enumerate(settings):
            if position in outcomes:
                continue
            try:
                estimator = build(setting)
                keywords = fit_keywords(estimator)
                estimator.fit(densify_for(estimator, X.copy()), y.copy(), **keywords)
                tested = densify_for(estimator, X_test.copy())
                outcomes[position] = predict_output(estimator, tested, self.needs, len(classes))
            except Exception as error:
                outcomes[position] = _passed_over(error)
        return [outcomes[position] for position in range(len(settings))]

    def _has_predict_grid(self, estimator: Any, settings: list[Setting]) -> bool:
        """Tell whether the estimator's `predict_grid` can stand for fitting each setting."""
        values = [value for setting in settings for value in setting.values()]
        if any(isinstance(value, dict) or hasattr(value, "fit") for value in values):
            return False  # these must be built or copied first
        for owner in type(estimator).__mro__:
            if "predict_grid" in vars(owner):
                takes_needs = "needs" in signature(estimator.predict_grid).parameters
                return self.needs == "labels" or (takes_needs and supplies(estimator, self.needs))
            if not owner.__module__.startswith("samefold.") and PREDICTING_METHODS & {*vars(owner)}:
                return False
        return False


def _passed_over(error: Exception) -> Exception:
    """Return an error that costs one setting; raise one that depends on the machine."""
    raise_if_disk_full(error)
    if isinstance(error, MemoryError):
        raise error
    return error
