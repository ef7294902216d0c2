"""A study's stored results. All tables and figures, a study's own too, read them through this."""

import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from samefold.errors import InputError
from samefold.evaluation.merging import cell_group
from samefold.evaluation.records import kept_group
from samefold.storage import FORMAT_VERSION, load_arrays

TEXT_COLUMNS = ("dataset", "condition", "method", "status", "params", "message", "setting")


class StudyResults:
    """The folder `results/<study>`. Lists of names keep the study file's order."""

    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder)
        self.description: dict[str, Any] = json.loads((self.folder / "study.json").read_bytes())
        if self.description["format_version"] > FORMAT_VERSION:
            raise InputError(f"{folder} was written by a newer Samefold. Upgrade to read it.")
        self.name: str = self.description["name"]
        self.settings: dict[str, Any] = self.description["settings"]
        self.datasets: list[str] = list(self.description["datasets"])
        self.conditions: list[str] = list(self.description["conditions"])
        self.methods: list[str] = list(self.description["methods"])

    @cached_property
    def scores(self) -> pd.DataFrame:
        return self._read("scores.csv")

    @cached_property
    def timings(self) -> pd.DataFrame:
        return self._read("timings.csv")

    @cached_property
    def sweeps(self) -> pd.DataFrame:
        """`setting` is JSON. A setting that could not be fitted has no scores."""
        return self._read("sweeps.csv")

    def label(self, method: str) -> str:
        return self.description["methods"][method]["label"] or method

    def classes(self, dataset: str) -> list[str]:
        return list(self.description["datasets"][dataset]["class_counts"])

    def predictions(self, dataset: str, method: str, condition: str | None = None) -> pd.DataFrame:
        """repeat, fold, row, truth and predicted, the last two as positions in `classes`."""
        columns = ("repeat", "fold", "row", "truth", "predicted")
        arrays = self._load(dataset, method, condition, "", columns)
        return pd.DataFrame({name: arrays.get(name, np.empty(0, int)) for name in columns})

    def groups(self, dataset: str) -> np.ndarray:
        """A number for each row's group. Where the data have no groups, each row is its own."""
        data = self.description["datasets"][dataset]
        if not data["n_groups"]:
            return np.arange(data["n_samples"])
        return load_arrays(self.folder / "predictions.h5", cell_group(dataset), ["groups"])[
            "groups"
        ]

    def kept(
        self,
        dataset: str,
        method: str,
        condition: str | None = None,
        repeat: int = 0,
        fold: int = 0,
    ) -> dict[str, np.ndarray]:
        """What the study's `keep` functions returned for one fit; nothing if that failed."""
        return self._load(dataset, method, condition, kept_group(repeat, fold))

    def _load(
        self, dataset: str, method: str, condition: str | None, part: str, only: Sequence[str] = ()
    ) -> dict[str, np.ndarray]:
        group = cell_group(dataset, condition or self.conditions[0], method)
        return load_arrays(self.folder / "predictions.h5", group + part, only)

    def _read(self, file: str) -> pd.DataFrame:
        # Converters keep names such as "NA" and "01" as they were written.
        return pd.read_csv(self.folder / file, converters=dict.fromkeys(TEXT_COLUMNS, str))
