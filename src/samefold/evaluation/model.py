"""A method fitted to rows of a dataset, with all that precedes its estimator."""

from typing import Any, Self

import numpy as np

from samefold.datasets.dataset import Dataset, Matrix
from samefold.evaluation.estimators import densify_for, predict_output, prepare_validation
from samefold.evaluation.preprocessing import Preprocessor
from samefold.evaluation.recipe import Recipe, Setting
from samefold.metrics.metric import MetricNeeds


class Transforms:
    """The fitted preprocessing and steps, which several settings of an estimator can share."""

    def fit_transform(self, recipe: Recipe, setting: Setting, data: Dataset, seed: int) -> Matrix:
        y = data.class_codes()
        self.preprocessor_ = Preprocessor(recipe.scale)
        X = self.preprocessor_.fit_transform(data)
        self.metadata_: Setting = {
            "views": self.preprocessor_.views_,
            "image_shape": data.image_shape,
            "random_state": seed,
        }
        self.steps_ = []
        for part in recipe.steps:
            step = recipe.build_step(part, setting, self.metadata_)
            width = X.shape[1]
            keywords = prepare_validation(step, recipe, data)
            X = step.fit_transform(densify_for(step, X), y, **keywords)
            if X.shape[1:] != (width,):
                self.metadata_ = {"random_state": seed}
            self.steps_.append(step)
        return X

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
        X = self.transforms_.fit_transform(recipe, setting, data, seed)
        self.estimator_ = make_estimator(recipe, setting, self.transforms_, data)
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


def make_estimator(recipe: Recipe, setting: Setting, transforms: Transforms, data: Dataset) -> Any:
    own = recipe.split_setting(setting)[1]
    for name, weights in (recipe.estimator.given_params() | own).items():
        if name.rpartition("__")[2] == "class_weight" and isinstance(weights, dict):
            own[name] = _by_code(weights, data.classes)
    return recipe.estimator.build(own, transforms.metadata_)


def _by_code(weights: dict[Any, float], classes: list[str]) -> dict[int, float]:
    """Translate weights from the user's own labels."""
    for label in weights:
        if str(label) not in classes:
            raise ValueError(f"`class_weight` names '{label}', which is not a class")
    return {classes.index(str(label)): weight for label, weight in weights.items()}
