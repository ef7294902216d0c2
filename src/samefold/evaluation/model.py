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
            own = _with_codes(part, recipe.step_setting(part, setting), data.classes)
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
    own = _with_codes(recipe.estimator, recipe.split_setting(setting)[1], classes)
    return recipe.estimator.build(own, transforms.metadata_)


def _resample(resampler: Any, X: Matrix, data: Dataset) -> tuple[Matrix, Dataset]:
    """Rows that are picked keep their group and time. Rows that are made up have neither."""
    X, codes = resampler.fit_resample(X, data.class_codes())
    labels = np.array(data.classes)[checked_codes(codes, X.shape[0], len(data.classes))]
    resampled = Dataset(np.empty((len(labels), 0)), labels)
    if lost := sorted(set(data.classes) - set(resampled.classes)):
        raise ValueError(f"{type(resampler).__name__} removed every row of class '{lost[0]}'")
    picked = np.asarray(getattr(resampler, "sample_indices_", []), int)
    if len(picked) == len(labels) and (data.y[picked] == labels).all():
        return X, replace(data, X=np.empty((len(data.y), 0)), views={}).take(picked)
    return X, resampled


def _with_codes(part: Part, setting: Setting, classes: list[str]) -> Setting:
    """Return the setting, with any parameter that goes by the user's labels translated."""
    translated = dict(setting)
    for name, by_label in (part.given_params() | setting).items():
        if name.rpartition("__")[2] in KEYED_BY_LABEL and isinstance(by_label, dict):
            for label in by_label:
                if str(label) not in classes:
                    raise ValueError(f"`{name}` names '{label}', which is not a class")
            translated[name] = {classes.index(str(k)): value for k, value in by_label.items()}
    return translated
