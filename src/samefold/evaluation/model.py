"""A method fitted to rows of a dataset, with all that precedes its estimator."""

from dataclasses import replace
from typing import Any, Self

import numpy as np

from samefold.datasets.dataset import Dataset, Matrix
from samefold.evaluation.estimators import (
    checked_codes,
    densify_for,
    predict_output,
    prepare_validation,
)
from samefold.evaluation.preprocessing import Preprocessor
from samefold.evaluation.recipe import Part, Recipe, Setting
from samefold.metrics.metric import MetricNeeds

KEYED_BY_LABEL = ("class_weight", "sampling_strategy")


class Transforms:
    """The fitted preprocessing and steps, which several settings of an estimator can share."""

    def fit_transform(
        self, recipe: Recipe, setting: Setting, data: Dataset, seed: int
    ) -> tuple[Matrix, Dataset]:
        """Return the training rows as the estimator sees them, and their labels and groups."""
        self.preprocessor_ = Preprocessor(recipe.scale)
        X = self.preprocessor_.fit_transform(data)
        self.metadata_: Setting = {
            "views": self.preprocessor_.views_,
            "image_shape": data.image_shape,
            "random_state": seed,
        }
        self.steps_: list[Any] = []
        self.resamplers_: list[str] = []  # only named, as new rows do not pass through them
        for part in recipe.steps:
            own = _with_codes(part, recipe.step_setting(part, setting), data.classes, recipe)
            step = part.build(own, self.metadata_)
            if hasattr(step, "fit_resample"):
                if "universum" in recipe.inputs:
                    raise ValueError("a Universum's pairs name rows, which a resampler changes")
                X, data = _resample(step, densify_for(step, X), data)
                self.resamplers_.append(type(step).__name__)
                continue
            width = X.shape[1]
            keywords = prepare_validation(step, recipe, data)
            X = step.fit_transform(densify_for(step, X), data.class_codes(), **keywords)
            if X.shape[1:] != (width,):
                self.metadata_ = {"random_state": seed}
            self.steps_.append(step)
        return X, data

    def transform(self, X: Matrix) -> Matrix:
        X = self.preprocessor_.transform(X)
        for step in self.steps_:
            X = step.transform(densify_for(step, X))
        return X


Front = Transforms  # its name in saved models of format 1


class Model:
    """The estimator sees classes as 0, 1, ...: their positions in `classes_`."""

    def fit(
        self, recipe: Recipe, setting: Setting, data: Dataset, seed: int, inputs: Setting
    ) -> Self:
        self.classes_ = np.array(data.classes)
        self.transforms_ = Transforms()
        X, data = self.transforms_.fit_transform(recipe, setting, data, seed)
        self.estimator_ = make_estimator(recipe, setting, self.transforms_, data.classes)
        keywords = inputs | prepare_validation(self.estimator_, recipe, data)
        self.estimator_.fit(densify_for(self.estimator_, X), data.class_codes(), **keywords)
        return self

    def transform(self, X: Matrix) -> Matrix:
        """Return the rows as the estimator sees them."""
        return densify_for(self.estimator_, self.transforms_.transform(X))

    def output(self, X: Matrix, needs: MetricNeeds) -> np.ndarray:
        """Return a class code for each row, or a column for each of `classes_`."""
        return predict_output(self.estimator_, self.transform(X), needs, len(self.classes_))

    def predict_codes(self, X: Matrix) -> np.ndarray:
        return self.output(X, "labels")

    def predict(self, X: Matrix) -> np.ndarray:
        return self.classes_[self.predict_codes(X)]

    def predict_proba(self, X: Matrix) -> np.ndarray:
        return self.output(X, "probabilities")


def make_estimator(
    recipe: Recipe, setting: Setting, transforms: Transforms, classes: list[str]
) -> Any:
    own = _with_codes(recipe.estimator, recipe.split_setting(setting)[1], classes, recipe)
    return recipe.estimator.build(own, transforms.metadata_)


def _resample(resampler: Any, X: Matrix, data: Dataset) -> tuple[Matrix, Dataset]:
    """Give each new row the group and time of its source, for an estimator's own validation."""
    X_new, codes = resampler.fit_resample(X, data.class_codes())
    labels = np.array(data.classes)[checked_codes(codes, X_new.shape[0], len(data.classes))]
    resampled = Dataset(np.empty((len(labels), 0)), labels)
    if lost := sorted(set(data.classes) - set(resampled.classes)):
        raise ValueError(f"{type(resampler).__name__} removed every row of class '{lost[0]}'")
    sources = np.asarray(getattr(resampler, "sample_indices_", []), int)
    if len(sources) != len(labels) or (data.y[sources] != labels).any():
        if data.groups is None and data.order is None:
            return X_new, resampled
        sources = _nearest_of_class(X_new, labels, X, data.y)
    groups = None if data.groups is None else data.groups[sources]
    if groups is None and len(np.unique(sources)) < len(sources):
        groups = sources  # or a row would be validated on its own copy
    order = None if data.order is None else data.order[sources]
    return X_new, replace(resampled, groups=groups, order=order)


def _nearest_of_class(X_new: Matrix, y_new: np.ndarray, X: Matrix, y: np.ndarray) -> np.ndarray:
    """For each new row, find the nearest of the old rows that have its class."""
    from sklearn.metrics import pairwise_distances_argmin  # slow to import

    nearest = np.empty(len(y_new), int)
    for label in np.unique(y_new):
        new, old = np.flatnonzero(y_new == label), np.flatnonzero(y == label)
        nearest[new] = old[pairwise_distances_argmin(X_new[new], X[old])]
    return nearest


def _with_codes(part: Part, setting: Setting, classes: list[str], recipe: Recipe) -> Setting:
    """Return the setting, with any parameter that goes by the user's labels translated."""
    translated = dict(setting)
    for name, given in (part.given_params() | setting).items():
        if name.rpartition("__")[2] in KEYED_BY_LABEL and isinstance(given, dict):
            # Labels that are whole numbers are spelt without a point.
            by_label = {
                str(key) if str(key) in recipe.classes else str(key).removesuffix(".0"): value
                for key, value in given.items()
            }
            if unknown := sorted(by_label.keys() - {*classes, *recipe.classes}):
                raise ValueError(f"`{name}` names '{unknown[0]}', which is not a class")
            translated[name] = {classes.index(k): v for k, v in by_label.items() if k in classes}
    return translated
