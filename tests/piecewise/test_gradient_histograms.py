import numpy as np
import pytest

from samefold.errors import InputError
from samefold.evaluation.saved_model import load_model, save_model
from samefold.features.gradient_histograms import GradientHistograms


def describe(image):
    return GradientHistograms(image.shape, cells=4).fit_transform(image.reshape(1, -1))


@pytest.mark.parametrize(("degrees", "orientation"), [(10, 0), (70, 3), (170, 8), (250, 3)])
def test_a_ramp_fills_its_own_orientation_in_every_cell(degrees, orientation):
    down, across = np.mgrid[:16, :12]
    angle = np.radians(degrees)
    expected = np.zeros((9, 9, 4))  # blocks, orientations, cells in a block
    expected[:, orientation] = 0.5
    found = describe(down * np.sin(angle) + across * np.cos(angle))
    np.testing.assert_allclose(found.ravel(), expected.ravel())


def test_brightness_and_contrast_do_not_matter():
    image = np.random.default_rng(0).random((16, 16, 3))
    np.testing.assert_allclose(describe(40 + 200 * image), describe(image))
    assert not describe(np.ones((8, 8))).any()


def test_it_is_saved_and_loaded_without_asking_for_trust(tmp_path):
    X = np.random.default_rng(0).random((3, 64))
    step = GradientHistograms((8, 8)).fit(X)
    assert save_model(tmp_path / "model", step, {}) == []
    assert (load_model(tmp_path / "model").model.transform(X) == step.transform(X)).all()


def test_a_table_is_refused():
    with pytest.raises(InputError, match="image_shape"):
        GradientHistograms().fit(np.eye(4))
