"""Trying many settings: on inner folds for a grid, on test rows for a sweep."""

from collections import defaultdict
from dataclasses import dataclass, replace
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
from samefold.evaluation.inputs import make_inputs
from samefold.evaluation.model import Transforms, make_estimator
from samefold.evaluation.predictions import MissingOutput
from samefold.evaluation.recipe import Recipe, Setting, expand
from samefold.evaluation.records import error_text, raise_if_disk_full
from samefold.evaluation.splits import make_inner_folds
from samefold.methods.folds import Fold
from samefold.metrics.built_in import BUILT_IN
from samefold.metrics.metric import MetricNeeds

UNTUNED = "not tuned: a class has one training row or group, so defaults were used"
UNTUNED_IN_ORDER = "not tuned: a class has only late training rows, so defaults were used"
# A subclass that redefines one of these no longer predicts as its parent's `predict_grid` does.
PREDICTING_METHODS = {"fit", "predict", "decision_function", "predict_proba"}
Outcome = np.ndarray | Exception


class Unscorable(Exception):
    """The study's metric has no value for any setting."""


def tune(recipe: Recipe, data: Dataset, seed: int, split_seed: int) -> tuple[Setting, str]:
    """Return the grid's best setting on inner folds of `data`, and a remark."""
    settings = expand(recipe.grid)
    if len(settings) == 1:
        return settings[0], ""
    inner_folds = make_inner_folds(data, recipe.inner, split_seed)
    if not inner_folds:
        return {}, UNTUNED if data.order is None else UNTUNED_IN_ORDER
    try:
        return _search(recipe, data, inner_folds, seed, split_seed)
    except (MissingOutput, Unscorable) as reason:
        by_accuracy = replace(recipe, metric=BUILT_IN["accuracy"])
        best, remark = _search(by_accuracy, data, inner_folds, seed, split_seed)
        return best, f"tuned by accuracy, as {reason}; {remark}".removesuffix("; ")


def _search(
    recipe: Recipe, data: Dataset, inner_folds: list[Fold], seed: int, split_seed: int
) -> tuple[Setting, str]:
    """Choose the setting with the best mean score, and the first among equals."""
    settings, metric = expand(recipe.grid), recipe.metric
    codes, n_classes = data.class_codes(), len(data.classes)
    merits = np.full((len(inner_folds), len(settings)), np.nan)
    errors: dict[int, Exception] = {}
    why_unscored = "the metric is undefined on the inner folds"
    for fold, (train, held_out) in enumerate(inner_folds):
        part = data.take(train)
        trial = Trial(recipe, part, seed, make_inputs(recipe, part, split_seed), metric.needs)
        for position, outcome in enumerate(trial.predict(settings, data.X[held_out])):
            if isinstance(outcome, Exception):
                errors.setdefault(position, outcome)
                continue
            try:
                score = metric.score(codes[held_out], outcome, n_classes, recipe.positive)
                merits[fold, position] = metric.direction * score
            except Exception as error:
                why_unscored = f"the metric raised {error_text(error)}"
        if len(errors) == len(settings):
            lacking = [error for error in errors.values() if isinstance(error, MissingOutput)]
            raise lacking[0] if lacking else next(iter(errors.values()))

    merits[:, list(errors)] = np.nan
    scored_folds = merits[~np.isnan(merits).all(axis=1)]
    totals = scored_folds.sum(axis=0)
    if not len(scored_folds) or np.isnan(totals).all():
        raise Unscorable(why_unscored)
    remark = ""
    if errors:
        remark = f"{len(errors)} of {len(settings)} settings failed: {next(iter(errors.values()))}"
    return settings[int(np.nanargmax(totals.round(12)))], remark


@dataclass(frozen=True)
class Trial:
    """Training rows, on which settings are fitted to predict other rows."""

    recipe: Recipe
    data: Dataset
    seed: int
    inputs: Setting
    needs: MetricNeeds = "labels"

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
        X = transforms.fit_transform(self.recipe, settings[0], self.data, self.seed)
        X_test = transforms.transform(X_test)
        y, n_classes = self.data.class_codes(), len(self.data.classes)

        def build(setting: Setting) -> tuple[Any, Setting]:
            estimator = make_estimator(self.recipe, setting, transforms, self.data)
            return estimator, self.inputs | prepare_validation(estimator, self.recipe, self.data)

        own = [self.recipe.split_setting(setting)[1] for setting in settings]
        try:
            template, keywords = build(settings[0])
            X, X_test = densify_for(template, X), densify_for(template, X_test)
            if self._can_share_work(template, own):
                if self.needs != "labels":
                    keywords["needs"] = self.needs
                outputs = template.predict_grid(X.copy(), y.copy(), X_test.copy(), own, **keywords)
                check = checked_codes if self.needs == "labels" else checked_columns
                if len(outputs) == len(settings):
                    return [check(output, X_test.shape[0], n_classes) for output in outputs]
        except Exception as error:
            _passed_over(error)  # fitting the settings one by one shows which is at fault

        outcomes: list[Outcome] = []
        for setting in settings:
            try:
                estimator, keywords = build(setting)
                estimator.fit(densify_for(estimator, X.copy()), y.copy(), **keywords)
                rows = densify_for(estimator, X_test.copy())
                outcomes.append(predict_output(estimator, rows, self.needs, n_classes))
            except Exception as error:
                outcomes.append(_passed_over(error))
        return outcomes

    def _can_share_work(self, estimator: Any, settings: list[Setting]) -> bool:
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
