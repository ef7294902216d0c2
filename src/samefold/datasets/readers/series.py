"""Time series in the .ts format of the UEA and UCR archives. Each channel is a view."""

import re

import numpy as np

from samefold.datasets.dataset import Dataset
from samefold.datasets.readers.messages import parsing
from samefold.datasets.readers.options import ReadOptions
from samefold.datasets.readers.variables import Variables, read_variables
from samefold.errors import InputError


def parse(text: str, options: ReadOptions) -> Dataset:
    if re.search(r"(?im)^@timestamps\s+true", text):
        raise InputError("series with time stamps are not read. Resample them to one length")
    labelled = re.search(r"(?im)^@(class|target)label\s+true", text)
    rows, labels = [], []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line and line[0] not in "@#%":
            channels = line.split(":")
            labels.append(channels.pop() if labelled else "")
            with parsing(f"line {number}"):
                rows.append([np.array(c.replace("?", "nan").split(","), float) for c in channels])
            if list(map(len, rows[-1])) != list(map(len, rows[0])):
                raise InputError(f"the series on line {number} differs in length from the first")
    views = (np.array(view) for view in zip(*rows, strict=True))
    variables: Variables = {f"channel{number}": view for number, view in enumerate(views, 1)}
    if not variables:
        raise InputError("there are no series after @data")
    return read_variables(variables | {"class": np.array(labels)}, options.in_rows())
