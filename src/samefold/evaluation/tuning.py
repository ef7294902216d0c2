"""Trying many settings: on inner folds for a grid, on test rows for a sweep."""

import json
from collections import defaultdict

import numpy as np

from samefold.datasets.dataset import Dataset, Matrix
from samefold.evaluation.inputs import make_inputs
from samefold.evaluation.metrics import score
from samefold.evaluation.model import (
    Front,
    checked_codes,
    densify_for,
    group_keyword,
    make_estimator,
)
from samefold.evaluation.recipe import Recipe, Setting, expand
from samefold.evaluation.splits import make_inner_folds

UNTUNED = "not tuned: a class has one training row or group, so defaults were used"


def tune(recipe: Recipe, data: Dataset, seed: int, split_seed: int) -> tuple[Setting, str]:
    """The grid's best setting on inner folds of `data`, the first among equals, and a remark."""
    settings = expand(recipe.grid)
    if len(settings) == 1:
        return settings[0], ""
    inner_folds = make_inner_folds(data, recipe.inner, split_seed)
    if not inner_folds:
        return {}, UNTUNED

    codes, totals = data.class_codes(), np.zeros(len(settings))
    errors = []
    for train, held_out in inner_folds:
        part = data.take(train)
        inputs = make_inputs(recipe, part, split_seed)
        outcomes = predict_settings(recipe, settings, part, data.X[held_out], seed, inputs)
        for position, outcome in enumerate(outcomes):
            if isinstance(outcome, Exception):
                totals[position] = -np.inf
                errors.append(outcome)
            else:
                totals[position] += score(codes[held_out], outcome)[recipe.tuned_for]
    n_failed = int(np.isinf(totals).sum())
    if n_failed == len(settings):
        raise errors[0]
    remark = f"{n_failed} of {len(settings)} settings failed: {errors[0]}" if errors else ""
    return settings[int(totals.round(12).argmax())], remark


def predict_settings(
    recipe: Recipe,
    settings: list[Setting],
    data: Dataset,
    X_test: Matrix,
    seed: int,
    inputs: Setting,
) -> list[np.ndarray | Exception]:
    """Each setting's predicted codes for X_test after training on `data`, or why it failed.

    An estimator with `predict_grid(X, y, X_test, settings, **fit_keywords)` is asked once for
    all its settings, so that it can share work between them.
    """
    sharing_steps = defaultdict(list)
    for position, setting in enumerate(settings):
        sharing_steps[json.dumps(recipe.split_setting(setting)[0])].append(position)
    outcomes: dict[int, np.ndarray | Exception] = {}
    for positions in sharing_steps.values():
        alike = [settings[position] for position in positions]
        try:
            shared = _predict_after_same_steps(recipe, alike, data, X_test, seed, inputs)
        except ValueError as error:
            shared = [error] * len(alike)
        outcomes |= zip(positions, shared, strict=True)
    return [outcomes[position] for position in range(len(settings))]


def _predict_after_same_steps(
    recipe: Recipe,
    settings: list[Setting],
    data: Dataset,
    X_test: Matrix,
    seed: int,
    inputs: Setting,
) -> list[np.ndarray | Exception]:
    front, y = Front(), data.class_codes()
    X = front.fit_transform(recipe, settings[0], data, seed)
    template = make_estimator(recipe, settings[0], front, data)
    X, X_test = densify_for(template, X), densify_for(template, front.transform(X_test))
    keywords = inputs | group_keyword(template, data)
    expected = (X_test.shape[0], y.max() + 1)

    own = [recipe.split_setting(setting)[1] for setting in settings]
    needs_building = any(isinstance(v, dict) for setting in own for v in setting.values())
    if _shares_work(template) and not needs_building:
        predictions = template.predict_grid(X, y, X_test, own, **keywords)
        return [checked_codes(predicted, *expected) for predicted in predictions]

    outcomes: list[np.ndarray | Exception] = []
    for setting in settings:
        try:
            estimator = make_estimator(recipe, setting, front, data)
            estimator.fit(X.copy(), y.copy(), **keywords)
            outcomes.append(checked_codes(estimator.predict(X_test.copy()), *expected))
        except (ValueError, ArithmeticError) as error:  # a setting that these rows cannot bear
            outcomes.append(error)
    return outcomes


def _shares_work(estimator: object) -> bool:
    """An inherited `predict_grid` does not count in a subclass that fits or predicts anew."""
    for owner in type(estimator).__mro__:
        if "predict_grid" in vars(owner):
            return True
        if not owner.__module__.startswith("samefold.") and {"fit", "predict"} & set(vars(owner)):
            return False
    return False
