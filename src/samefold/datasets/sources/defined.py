"""Tables that are generated from their definitions."""

from itertools import product

import numpy as np

from samefold.datasets.dataset import Dataset


def three_clusters(n_rows: int = 600, seed: int = 0) -> Dataset:
    """Unit Gaussians on a circle of radius 5, each cut in two by the line through the origin."""
    angles = 2 * np.pi / 3 * (np.arange(n_rows) % 3) + np.pi / 2
    radial, tangential = np.random.default_rng(seed).standard_normal((2, n_rows))
    points = (5 + radial + 1j * tangential) * np.exp(1j * angles)
    X = np.column_stack([points.real, points.imag])
    return Dataset(X, np.where(tangential > 0, "1", "2"), columns=("x1", "x2"))


def waveform(n_rows: int = 5000, seed: int = 0) -> Dataset:
    """Breiman's: each class blends two of three triangular waves, under unit noise."""
    rng = np.random.default_rng(seed)
    waves = np.maximum(6 - np.abs(np.arange(1, 22) - np.array([[11], [15], [7]])), 0)
    classes, share = rng.integers(3, size=n_rows), rng.random((n_rows, 1))
    first, second = np.array([[0, 1], [0, 2], [1, 2]])[classes].T
    X = share * waves[first] + (1 - share) * waves[second] + rng.standard_normal((n_rows, 21))
    return Dataset(X, classes)


def monk1() -> Dataset:
    """All 432 robots, coded as integers. Class 1 has head shape = body shape, or a red jacket."""
    levels = {"head": 3, "body": 3, "smiling": 2, "holding": 3, "jacket": 4, "tie": 2}
    X = np.array(list(product(*(range(1, count + 1) for count in levels.values()))), float)
    return Dataset(X, ((X[:, 0] == X[:, 1]) | (X[:, 4] == 1)).astype(int), columns=tuple(levels))
