import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter


@pytest.fixture(scope="session")
def direct():
    """The formulas as plain loops."""
    file = Path(__file__).parents[2] / "benchmarks" / "faces_direct.py"
    return SimpleNamespace(**runpy.run_path(str(file)))


@pytest.fixture(scope="session")
def make_faces():
    def make(sizes, shape=(16, 20), seed=0):
        """Rows spanning [0, 1], and labels. A person is a smooth pattern, shifted and grainy."""
        rng = np.random.default_rng(seed)
        blur = np.sqrt(np.prod(shape)) / 14
        patterns = gaussian_filter(rng.normal(size=(len(sizes), *shape)), blur, axes=(1, 2))
        y = np.repeat(np.arange(len(sizes)), sizes)
        X = np.array([np.roll(patterns[c], rng.integers(-1, 2, 2), (0, 1)).ravel() for c in y])
        X += 0.1 * X.std() * rng.normal(size=X.shape)
        return (X - X.min()) / np.ptp(X), y

    return make
