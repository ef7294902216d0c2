"""A method's `inputs`. Their rules and the inner folds both come here."""

from typing import Any

from samefold.datasets.dataset import Dataset
from samefold.evaluation.preprocessing import Preprocessor
from samefold.evaluation.recipe import Recipe, Setting
from samefold.importing import resolve


def make_inputs(recipe: Recipe, data: Dataset, seed: int) -> Setting:
    return {
        keyword: make_input(keyword, declared, data, recipe.scale, seed)
        for keyword, declared in recipe.inputs.items()
    }


def make_input(keyword: str, declared: Setting, data: Dataset, scale: str, seed: int) -> Any:
    function, options = resolve(declared["function"]), declared["options"]
    if keyword == "blocks":
        return function(data.image_shape, **options)
    X = Preprocessor(scale).fit_transform(data)
    return function(X, data.class_codes(), random_state=seed, **options)
