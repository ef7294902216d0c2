import numpy as np
import pytest

from samefold.datasets.dataset import Dataset
from samefold.errors import InputError
from samefold.evaluation.noise import with_noise
from samefold.features.noise import add_noise
from samefold.settings.studies import Noise

ROWS = np.random.default_rng(0).random((3, 20_000))


def test_gaussian_level_is_a_standard_deviation():
    noise = add_noise(ROWS, "gaussian", 0.3, random_state=0) - ROWS
    assert (noise.mean(), noise.std()) == pytest.approx((0, 0.3), abs=0.005)


@pytest.mark.parametrize("phase", [1, 1j])
@pytest.mark.parametrize("level", [-5, 20])
def test_each_row_gets_the_signal_to_noise_ratio(phase, level):
    signal = phase * ROWS * [[1e-3], [1], [1e3]]
    noise = add_noise(signal, "snr", level, random_state=0) - signal
    ratios = (np.abs(signal) ** 2).sum(axis=1) / (np.abs(noise) ** 2).sum(axis=1)
    np.testing.assert_allclose(10 * np.log10(ratios), level, atol=0.15)
    assert noise.imag.std() == pytest.approx(noise.real.std() * phase.imag, rel=0.03)


@pytest.mark.parametrize("dtype", [np.int16, np.float16])
def test_narrow_types_do_not_overflow(dtype):
    signal = np.full((1, 20_000), 1000, dtype)
    assert add_noise(signal, "snr", 20, random_state=0).std() == pytest.approx(100, rel=0.03)


def test_salt_and_pepper_share_the_level():
    noisy = add_noise(ROWS, "salt_pepper", 0.2, random_state=0, images=True)
    shares = [np.mean(noisy == value) for value in (0, 1, ROWS)]
    assert shares == pytest.approx([0.1, 0.1, 0.8], abs=0.005)


def test_pixels_stay_in_range():
    noisy = add_noise(ROWS, "gaussian", 1, random_state=0, images=True)
    assert (noisy.min(), noisy.max()) == (0, 1)


def test_impossible_noise_is_refused():
    with pytest.raises(InputError, match="complex"):
        add_noise(1j * ROWS, "salt_pepper", 0.1, random_state=0)
    with pytest.raises(InputError, match="pink"):
        add_noise(ROWS, "pink", 0.1, random_state=0)


@pytest.mark.parametrize("kind", ["gaussian", "salt_pepper", "snr"])
def test_noise_is_seeded_and_spares_categories_and_gaps(kind):
    X = np.column_stack([np.arange(20) % 2, ROWS[:, :20].T])
    X[0, 1] = np.nan
    data = Dataset(X, X[:, 0], categories={0: ("a", "b")})

    def noisy(seed):
        return with_noise(data, Noise(kind=kind, level=0.5), seed).X

    np.testing.assert_array_equal(noisy(0), noisy(0))
    np.testing.assert_array_equal(noisy(0)[:, 0], X[:, 0])
    np.testing.assert_array_equal(np.isnan(noisy(0)), np.isnan(X))
    assert (noisy(0)[1:] != noisy(1)[1:]).any()


@pytest.mark.parametrize("kind", ["gaussian", "salt_pepper", "snr"])
def test_a_table_without_numbers_is_refused(kind):
    X = np.array([[0.0], [1.0]])
    data = Dataset(X, X[:, 0], categories={0: ("a", "b")})
    with pytest.raises(InputError, match="categorical"):
        with_noise(data, Noise(kind=kind, level=0.5), 0)
