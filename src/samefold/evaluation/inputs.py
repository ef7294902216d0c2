"""A method's `inputs`. Their rules and the inner folds both come here."""

from typing import Any

from samefold.datasets.dataset import Dataset
from samefold.evaluation.preprocessing import Preprocessor
from samefold.evaluation.recipe import Recipe, Setting
from samefold.settings.fits import INPUT_FUNCTIONS


def make_inputs(recipe: Recipe, data: Dataset, seed: int) -> Setting:
    return {
        keyword: make_input(keyword, options, data, recipe.scale, seed)
        for keyword, options in recipe.inputs.items()
    }


def make_input(keyword: str, options: Setting, data: Dataset, scale: str, seed: int) -> Any:
    function = INPUT_FUNCTIONS[keyword].load()
    if keyword == "blocks":
        return function(data.image_shape, **options)
    X = Preprocessor(scale).fit_transform(data)
    return function(X, data.class_codes(), random_state=seed, **options)
