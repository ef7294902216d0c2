import hashlib
import pickle
from pathlib import Path

import numpy as np
import pytest
from sklearn.utils.estimator_checks import check_estimator

from samefold import HRRPFeatures
from samefold.datasets.dataset import Dataset
from samefold.datasets.extraction import extract
from samefold.datasets.sources import aircraft, mstar
from samefold.errors import InputError
from samefold.features.hrrp import power_spectra

MSTAR = Path(__file__).parents[3] / "shared/data/mirror/mstar_hrrp"


@pytest.fixture
def echoes():
    return np.random.default_rng(0).normal(size=(5, 16, 2)) @ [1, 1j]


def test_spectrum_is_that_of_the_unit_profile(echoes):
    unit = np.abs(echoes) / np.linalg.norm(echoes, axis=1, keepdims=True)
    fourier = np.exp(-2j * np.pi * np.outer(range(16), range(9)) / 16)
    np.testing.assert_allclose(power_spectra(echoes), np.abs(unit @ fourier) ** 2)


@pytest.mark.parametrize("scale", [1, 1e-200, 1e200, -3])
@pytest.mark.parametrize("part", [np.real, np.asarray, lambda echoes: 1j * echoes[:, :15]])
def test_features_ignore_circular_shift_and_scale(echoes, scale, part):
    profiles = part(echoes)
    moved = [scale * np.roll(row, 3 * shift) for shift, row in enumerate(profiles)]
    features = HRRPFeatures().fit(profiles)
    np.testing.assert_allclose(features.transform(moved), features.transform(profiles), atol=1e-12)


def test_empty_and_broken_profiles():
    assert not power_spectra(np.zeros((1, 4))).any()
    with pytest.raises(InputError, match="profile 2"):
        power_spectra(np.array([[1, 2], [1, np.nan]]))


def test_transformer_passes_scikit_learn_checks():
    accepted = {"check_complex_data": "echoes are complex"}
    check_estimator(HRRPFeatures(), expected_failed_checks=accepted, on_skip=None)


def test_each_view_is_a_profile(echoes):
    made = extract(Dataset(echoes, list("ababa"), views={"hh": 10, "vv": 6}), "hrrp")
    assert made.views == {"hh": 6, "vv": 4}
    np.testing.assert_allclose(made.X[:, 6:], power_spectra(echoes[:, 10:]))


def test_simulated_split_has_the_papers_sizes():
    data = aircraft.load()
    assert data.X.shape == (3000, 256)
    assert (
        np.unique(data.y[data.extras["split"] == "train"], return_counts=True)[1].tolist()
        == [200] * 3
    )


@pytest.mark.parametrize("target", aircraft.TARGETS)
def test_a_target_seen_from_ahead_is_as_long_as_its_airframe(target):
    profiles = np.abs(aircraft.echoes(target, np.zeros(5), np.zeros(5), np.random.default_rng(0)))
    cells = [np.ptp(np.flatnonzero(row > 0.02 * row.max())) for row in profiles]
    length = np.median(cells) * aircraft.CELL_METRES
    assert length == pytest.approx(aircraft.TARGETS[target].length, abs=1.5)


def test_mstar_is_opened_only_with_its_hash_and_allowed_types(tmp_path, monkeypatch):
    content = pickle.dumps(range(3))
    (tmp_path / mstar.FILE).write_bytes(content)
    with pytest.raises(InputError, match="SHA-256"):
        mstar.load(tmp_path)
    monkeypatch.setattr(mstar, "SHA256", hashlib.sha256(content).hexdigest())
    with pytest.raises(InputError, match=r"builtins\.range"):
        mstar.load(tmp_path)


@pytest.mark.skipif(not MSTAR.exists(), reason="needs the MSTAR profiles")
def test_mstar_has_three_classes_in_sectors():
    data = mstar.load(MSTAR)
    assert data.class_counts == {"BMP2": 233, "BTR70": 233, "T72": 232}
    assert len(set(data.groups)) == 72
