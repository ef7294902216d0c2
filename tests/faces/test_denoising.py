import numpy as np
import pytest

from samefold.features.blur import GaussianBlur
from samefold.features.median import MedianFilter
from samefold.features.noise import add_noise
from samefold.methods.faces import denoising


@pytest.fixture(scope="module")
def images(make_faces):
    return make_faces([2] * 5, (19, 23))[0].reshape(-1, 19, 23).astype(np.float32)


@pytest.fixture(scope="module")
def patches(images):
    return denoising.sample_patches(images, np.random.RandomState(0))


@pytest.fixture(scope="module")
def kernel(images):
    return denoising.learn_kernel(images, 5, np.random.RandomState(0))


def test_patches_are_centred_with_mean_norm_one(patches):
    assert np.allclose(patches.sum(axis=1), 0)
    assert np.linalg.norm(patches, axis=1).mean() == pytest.approx(1)


def test_objective_never_rises(images):
    noisy = add_noise(images, "salt_pepper", 0.1, random_state=0, images=True)
    patches = denoising.sample_patches(noisy, np.random.RandomState(0))
    roughness, weights = denoising.graph_roughness(patches), np.full(len(patches), 0.5)
    values = []
    for _ in range(10):
        P, weights = denoising.reweight(patches, roughness, weights, 5)
        errors = np.sqrt(((patches - patches @ P @ P.T) ** 2).sum(axis=1) + 1e-6)
        values.append(errors.sum() + 0.1 * np.trace(P.T @ roughness @ P))
    assert np.diff(values).max() < 1e-9
    assert values[-1] < values[0] - 1e-3


@pytest.mark.parametrize("rank", [1, 5, 35, 100])
def test_kernel_sums_to_one(images, rank):
    assert denoising.learn_kernel(images, rank, np.random.RandomState(0)).sum() == pytest.approx(1)


def test_convolution_equals_patch_averaging(images, patches, kernel, direct):
    expected = direct.project_patches(images[0], direct.learn_projection(patches))
    convolved = denoising.Convolution(kernel, images.shape[1:])(images[:1])[0]
    np.testing.assert_allclose(convolved, expected, atol=2e-6)


def test_clipping_removes_impulses_better_than_one_filtering(images, kernel):
    noisy = add_noise(images, "salt_pepper", 0.1, random_state=0, images=True)
    filtered = denoising.denoise(noisy, kernel, clip=False)
    errors = [np.std(z - images) for z in (denoising.denoise(noisy, kernel), filtered, noisy)]
    assert errors == sorted(errors)
    assert errors[0] < errors[2] / 3


def test_median_filter_keeps_images_and_channels_apart():
    images = np.random.default_rng(0).random((2, 5, 6, 3))
    filtered = MedianFilter((5, 6, 3)).fit_transform(images.reshape(2, -1)).reshape(images.shape)
    assert np.array_equal(filtered[:, 2, 4], np.median(images[:, 1:4, 3:6], axis=(1, 2)))


def test_blur_spreads_a_point_within_its_image_and_channel():
    images = np.zeros((2, 9, 9, 3), np.uint8)
    images[0, 4, 4, 1] = 1
    blurred = GaussianBlur((9, 9, 3)).fit_transform(images.reshape(2, -1)).reshape(images.shape)
    bell = np.exp(-(np.arange(-4, 5) ** 2) / 2)
    expected = np.zeros(images.shape)
    expected[0, :, :, 1] = np.outer(bell, bell) / bell.sum() ** 2
    np.testing.assert_allclose(blurred, expected, atol=1e-9)
