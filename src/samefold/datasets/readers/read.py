"""Reading a user's file."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from samefold.datasets.dataset import Dataset
from samefold.datasets.readers.options import ReadOptions


def read_dataset(path: Path, **settings: Any) -> Dataset:
    options = ReadOptions(**settings)
    table = pd.read_csv(path, dtype=str, keep_default_na=False)
    label = options.label or table.columns[-1]
    y = table.pop(label).to_numpy(str)
    groups = table.pop(options.groups).to_numpy(str) if options.groups else None
    extras = {str(name): table.pop(name).to_numpy(str) for name in options.extras}
    table = table.drop(columns=list(options.drop)).replace("", np.nan)
    X, categories = np.empty(table.shape), {}
    for position, name in enumerate(table):
        try:
            X[:, position] = table[name].astype(float)
        except ValueError:
            codes, names = pd.factorize(table[name], sort=True)
            X[:, position], categories[position] = np.where(codes < 0, np.nan, codes), tuple(names)
    return Dataset(X, y, columns=tuple(table), categories=categories, groups=groups, extras=extras)
