"""Overlapping Gaussian classes, for trying an installation."""

import numpy as np

from samefold.datasets.dataset import Dataset


def generate(rows: int = 300, columns: int = 5, classes: int = 3, seed: int = 0) -> Dataset:
    rng = np.random.default_rng(seed)
    y = np.arange(rows) % classes
    return Dataset(rng.normal(size=(classes, columns))[y] + rng.normal(size=(rows, columns)), y)
