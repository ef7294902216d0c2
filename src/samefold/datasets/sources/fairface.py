"""Children and elderly people from FairFace (Karkkainen and Joo, 2021; CC BY 4.0)."""

import csv
from pathlib import Path

import numpy as np
from PIL import Image

from samefold.datasets.dataset import Dataset
from samefold.features.resize import resize_image

# A spreadsheet turned the age 3-9 into the date 03-Sep in this copy of the labels.
CLASS_OF_AGE = {"0-2": "child", "03-Sep": "child", "60-69": "elderly", "more than 70": "elderly"}
PER_CLASS = {"train": 500, "val": 197}


def load(folder: Path, side: int = 64) -> Dataset:
    """The first images of each class in each official part. The column `part` names the part."""
    images, labels, parts = [], [], []
    for part, wanted in PER_CLASS.items():
        missing = dict.fromkeys(CLASS_OF_AGE.values(), wanted)
        for row in csv.DictReader((folder / f"fairface_label_{part}.csv").read_text().splitlines()):
            label = CLASS_OF_AGE.get(row["age"])
            if label and missing[label]:
                missing[label] -= 1
                with Image.open(folder / row["file"]) as image:
                    pixels = np.asarray(image.convert("RGB"), np.float32) / 255
                images.append(resize_image(pixels, (side, side)).ravel())
                labels.append(label)
                parts.append(part)
    extras = {"part": np.array(parts)}
    return Dataset(np.array(images), np.array(labels), image_shape=(side, side, 3), extras=extras)
