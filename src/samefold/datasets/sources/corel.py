"""Corel-1000: photographs 0.jpg to 999.jpg, a hundred for each subject in turn."""

from pathlib import Path

import numpy as np
from PIL import Image

from samefold.datasets.dataset import Dataset

SUBJECTS = "africa beach buildings buses dinosaurs elephants flowers horses mountains food"
SIDE = 64  # upright and wide photographs both become squares


def load(folder: Path) -> Dataset:
    labels = np.repeat(SUBJECTS.split(), 100)
    X = np.empty((len(labels), SIDE * SIDE * 3), np.float32)
    for number in range(len(labels)):
        with Image.open(folder / f"{number}.jpg") as image:
            small = image.convert("RGB").resize((SIDE, SIDE), Image.Resampling.BOX)
        X[number] = np.asarray(small).ravel() / 255
    return Dataset(X, labels, image_shape=(SIDE, SIDE, 3))
