import numpy as np
import pytest

from samefold.datasets.dataset import Dataset
from samefold.datasets.extraction import extract
from samefold.errors import InputError

PIXELS = np.random.default_rng(0).random((8, 6))
IMAGES = Dataset(PIXELS, np.arange(8) % 2, image_shape=(2, 3))


def test_a_users_function_gets_images_and_gives_rows():
    extracted = extract(IMAGES, lambda images: images.mean(axis=2))
    np.testing.assert_allclose(extracted.X[:, 1], PIXELS[:, 3:].mean(axis=1))
    assert extracted.image_shape is None


@pytest.mark.parametrize(
    ("function", "problem"),
    [
        (lambda images: images - images.mean(axis=0), "learns from other samples"),
        (lambda images: images[1:], "for each of 8 samples"),
    ],
)
def test_a_function_must_treat_each_sample_on_its_own(function, problem):
    with pytest.raises(InputError, match=problem):
        extract(IMAGES, function)
