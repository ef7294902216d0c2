"""A method fitted to rows of a dataset, with all that precedes its estimator."""

from inspect import signature
from typing import Any, Self

import numpy as np

from samefold.datasets.dataset import Dataset, Matrix
from samefold.evaluation.preprocessing import Preprocessor
from samefold.evaluation.recipe import Recipe, Setting
from samefold.limits import require_memory


class Front:
    """The fitted preprocessing and steps, which several settings of an estimator can share."""

    def fit_transform(self, recipe: Recipe, setting: Setting, data: Dataset, seed: int) -> Matrix:
        y = data.class_codes()
        self.preprocessor_ = Preprocessor(recipe.scale)
        X = self.preprocessor_.fit_transform(data)
        self.facts_: Setting = {
            "views": self.preprocessor_.views_,
            "image_shape": data.image_shape,
            "random_state": seed,
        }
        self.steps_ = []
        for position in range(len(recipe.steps)):
            step = recipe.build_step(position, setting, self.facts_)
            width = X.shape[1]
            X = step.fit_transform(densify_for(step, X), y, **group_keyword(step, data))
            if X.shape[1] != width:
                self.facts_ = {"random_state": seed}
            self.steps_.append(step)
        return X

    def transform(self, X: Matrix) -> Matrix:
        X = self.preprocessor_.transform(X)
        for step in self.steps_:
            X = step.transform(densify_for(step, X))
        return X


class Model:
    """The estimator sees classes as 0, 1, ...: their positions in `classes_`."""

    def fit(
        self, recipe: Recipe, setting: Setting, data: Dataset, seed: int, inputs: Setting
    ) -> Self:
        self.classes_ = np.array(data.classes)
        self.front_ = Front()
        X = self.front_.fit_transform(recipe, setting, data, seed)
        self.estimator_ = make_estimator(recipe, setting, self.front_, data)
        keywords = inputs | group_keyword(self.estimator_, data)
        self.estimator_.fit(densify_for(self.estimator_, X), data.class_codes(), **keywords)
        return self

    def transform(self, X: Matrix) -> Matrix:
        """The rows as the estimator sees them."""
        return densify_for(self.estimator_, self.front_.transform(X))

    def predict_codes(self, X: Matrix) -> np.ndarray:
        predicted = self.estimator_.predict(self.transform(X))
        return checked_codes(predicted, X.shape[0], len(self.classes_))

    def predict(self, X: Matrix) -> np.ndarray:
        return self.classes_[self.predict_codes(X)]

    def predict_proba(self, X: Matrix) -> np.ndarray:
        """One column for each of `classes_`, whatever order the estimator keeps."""
        aligned = np.zeros((X.shape[0], len(self.classes_)))
        columns = np.asarray(getattr(self.estimator_, "classes_", range(len(self.classes_))), int)
        aligned[:, columns] = self.estimator_.predict_proba(self.transform(X))
        return aligned


def make_estimator(recipe: Recipe, setting: Setting, front: Front, data: Dataset) -> Any:
    weights = (recipe.params | setting).get("class_weight")
    if isinstance(weights, dict):  # users write it in their own labels
        by_code = {data.classes.index(label): weight for label, weight in weights.items()}
        setting = setting | {"class_weight": by_code}
    return recipe.build_estimator(setting, front.facts_)


def group_keyword(estimator: Any, data: Dataset) -> Setting:
    """Groups, for an estimator that validates on its own and so must keep them apart too."""
    wanted = data.groups is not None and "groups" in signature(estimator.fit).parameters
    return {"groups": data.groups} if wanted else {}


def densify_for(estimator: Any, X: Matrix) -> Matrix:
    """X as it is, unless it is sparse and the estimator does not declare that it takes that."""
    if not hasattr(X, "toarray"):
        return X
    if hasattr(estimator, "__sklearn_tags__") and estimator.__sklearn_tags__().input_tags.sparse:
        return X
    require_memory(8 * X.shape[0] * X.shape[1], f"a dense copy for {type(estimator).__name__}")
    return X.toarray()


def checked_codes(predicted: Any, n_rows: int, n_classes: int) -> np.ndarray:
    predicted = np.asarray(predicted)
    if predicted.shape not in ((n_rows,), (n_rows, 1)):
        raise ValueError(
            f"predict returned the wrong length: shape {predicted.shape} for {n_rows} rows"
        )
    known = np.isin(predicted, np.arange(n_classes)) & (predicted.dtype.kind in "iufbO")
    if not known.all():
        raise ValueError(f"predict returned the unknown label {predicted[~known].tolist()[0]!r}")
    return predicted.ravel().astype(np.intp)
