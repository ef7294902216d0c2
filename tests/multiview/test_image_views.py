import colorsys
from itertools import product

import numpy as np
import pytest

from samefold.datasets.dataset import Dataset
from samefold.datasets.extraction import extract
from samefold.errors import InputError
from samefold.features.image_views import VIEWS, image_views


def views_of(image):
    row = image_views(image.reshape(1, -1), image.shape)[0]
    return dict(zip(VIEWS, np.split(row, np.cumsum(list(VIEWS.values()))[:-1]), strict=True))


def test_colour_views_match_the_standard_librarys_hsv():
    image = np.random.default_rng(0).random((6, 8, 3))
    image[0, :2] = [[0, 0, 0], [0.4, 0.4, 0.4]]
    hsv = np.array([[colorsys.rgb_to_hsv(*pixel) for pixel in row] for row in image])

    def histogram(part, bins):
        counts = np.histogram2d(*part.reshape(-1, 3).T[:2], bins, [[0, 1], [0, 1]])[0]
        return counts.ravel() / counts.sum()

    views = views_of(image)
    np.testing.assert_allclose(views["histogram"], histogram(hsv, (8, 4)))
    quarters = [histogram(hsv[r : r + 3, c : c + 4], (4, 2)) for r, c in product([0, 3], [0, 4])]
    np.testing.assert_allclose(views["layout"], np.concatenate(quarters))
    mean = hsv.mean(axis=(0, 1))
    moments = [mean, hsv.std(axis=(0, 1)), np.cbrt(((hsv - mean) ** 3).mean(axis=(0, 1)))]
    np.testing.assert_allclose(views["moments"], np.concatenate(moments))


def test_stripes_have_contrast_in_every_direction_but_their_own():
    views = views_of(np.tile([0.0, 1.0], (4, 3)))
    across, along = [0.5, 225, 1 / 226, np.log(2)], [0.5, 0, 1, np.log(2)]
    np.testing.assert_allclose(views["texture"].reshape(4, 4), [across, across, along, across])
    assert views["histogram"][[0, 31]].tolist() == [0.5, 0.5]


def test_the_two_diagonals_differ():
    contrasts = views_of(np.eye(5))["texture"].reshape(4, 4)[:, 1]
    assert contrasts[1] == 0 < contrasts[3]


@pytest.mark.parametrize("image", [np.full((4, 4), 255), np.full((4, 4), np.nan), np.ones((1, 9))])
def test_unfit_images_are_refused(image):
    with pytest.raises(InputError, match="image views need"):
        views_of(image)


def test_extraction_turns_images_into_a_multi_view_dataset():
    X, y = np.random.default_rng(0).random((4, 48)), np.array(list("abab"))
    images = Dataset(X, y, image_shape=(4, 4, 3), groups=np.array(list("ppqq")))
    dataset = extract(images, "image_views")
    assert (dataset.views, dataset.default_scale) == (VIEWS, "views")
    assert dataset.groups.tolist() == list("ppqq")
    with pytest.raises(InputError, match="needs images"):
        extract(Dataset(X, y), "image_views")
