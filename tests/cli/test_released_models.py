"""Models that a release saved still open and predict the same, for every built-in estimator.

At a release, run this file to add the new estimators. Never replace a model: they stand for users'.
"""

from pathlib import Path

import numpy as np
import pytest

from samefold.datasets.dataset import Dataset
from samefold.evaluation.fitting import load_fitter
from samefold.evaluation.model import Model
from samefold.evaluation.saved_model import (
    FORMAT_VERSION,
    Layout,
    ModelDescription,
    load_model,
    save_model,
)
from samefold.settings.conditions import Seeds, conditions_of
from samefold.settings.data import DatasetSettings
from samefold.settings.fits import fit_settings
from samefold.settings.loading import load_configuration
from samefold.settings.studies import StudySettings

FOLDER = Path(__file__).with_name("released")
METHODS = load_configuration().settings.methods
CODES = np.arange(24) % 3
WAVES = np.sin(np.outer(CODES + 1, np.arange(256)) / 3 + 1) / 3 + 0.5
PIXELS = WAVES + np.cos(np.outer(np.arange(24), np.arange(256)) ** 1.1) / 10
IMAGES = Dataset(PIXELS, np.array(list("abc"))[CODES], image_shape=(16, 16))
TABLE = Dataset(PIXELS[:, :6], IMAGES.y)


def own_classes(method):
    return {code.path for code in METHODS[method].code() if code.path.startswith("samefold.")}


@pytest.mark.parametrize("file", sorted(FOLDER.glob("*/*.samefold")), ids=lambda file: file.stem)
def test_it_opens_without_trust_and_predicts_the_same(file):
    saved = load_model(file)
    data = IMAGES if saved.description.layout.image_shape else TABLE
    assert saved.model.predict(data.X).tolist() == saved.description.expected
    assert len(set(saved.description.expected)) > 1


def unreleased():
    """A method for each class that no saved model holds."""
    covered = {path for file in FOLDER.glob("*/*.samefold") for path in own_classes(file.stem)}
    for method in sorted(METHODS, key=lambda name: len(own_classes(name))):
        if own_classes(method) - covered:
            covered |= own_classes(method)
            yield method


@pytest.mark.parametrize("name", list(unreleased()))
def test_every_newer_estimator_is_saved_and_opens(name, tmp_path):
    save_example(name, tmp_path)
    saved = load_model(tmp_path / f"{name}.samefold")
    data = IMAGES if saved.description.layout.image_shape else TABLE
    assert saved.model.predict(data.X).tolist() == saved.description.expected


def save_example(name, folder):
    study = StudySettings(datasets=["d"], methods=[name])
    settings = fit_settings(
        study,
        DatasetSettings(path="d"),
        METHODS[name],
        method_name=name,
        condition=conditions_of(study)[0],
        seeds=Seeds(0, "d"),
        may_take_criterion=False,
    )
    recipe = load_fitter(settings, TABLE).recipe
    filters = any(word in name for word in ("median", "blur", "gradient"))
    needs_images = filters or (recipe.takes_images() and not recipe.steps)
    fitter = load_fitter(settings, IMAGES if needs_images else TABLE)
    data = fitter.dataset
    model = Model().fit(fitter.recipe, {}, data, 0, {})
    description = ModelDescription(layout=Layout.of(data), expected=model.predict(data.X).tolist())
    save_model(folder / f"{name}.samefold", model, description)


if __name__ == "__main__":
    for name in unreleased():
        save_example(name, FOLDER / f"format_{FORMAT_VERSION}")
