"""MNIST's idx files."""

from pathlib import Path

import numpy as np

from samefold.datasets.readers.messages import parsing
from samefold.datasets.readers.variables import Variables

TYPES = {8: "u1", 9: "i1", 11: ">i2", 12: ">i4", 13: ">f4", 14: ">f8"}


def load(path: Path) -> Variables:
    content = path.read_bytes()
    with parsing("this idx file"):
        shape = np.frombuffer(content, ">u4", count=content[3], offset=4)
        values = np.frombuffer(content, TYPES[content[2]], offset=4 + shape.nbytes)
        return {"labels" if len(shape) == 1 else "images": values.reshape(shape)}
