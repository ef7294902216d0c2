"""The files that hold a study's scores and predictions, in a folder or in memory."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import numpy as np

from samefold.errors import InputError
from samefold.settings.description import DESCRIPTION_FILE, parse_description
from samefold.storage import load_arrays, save_arrays

TEXT_FILES = (DESCRIPTION_FILE, "scores.csv", "timings.csv", "sweeps.csv")
PREDICTIONS_FILE = "predictions.h5"


def group_of(*names: str) -> str:
    """Name the group of predictions.h5 for a dataset, or a dataset, condition and method."""
    return "".join(f"{'%2E' if name == '.' else quote(name, safe=' ,+')}/" for name in names)


def evidence_group(metric: str) -> str:
    """Name the group, within a method's, that has the evidence of a declared metric."""
    return group_of("evidence", metric)


@dataclass(frozen=True)
class StudyFiles:
    texts: dict[str, str]  # the content of each of TEXT_FILES
    arrays: dict[str, np.ndarray] | Path  # the content of PREDICTIONS_FILE, or where it lies

    @classmethod
    def read(cls, folder: Path) -> "StudyFiles":
        if not (folder / DESCRIPTION_FILE).is_file():
            inside = sorted(file.parent for file in folder.glob(f"*/{DESCRIPTION_FILE}"))
            hint = f" Give one study's folder, such as {inside[0]}." if inside else ""
            raise InputError(f"{folder} holds no study: there is no {DESCRIPTION_FILE}.{hint}")
        for name in (*TEXT_FILES, PREDICTIONS_FILE):
            if not (folder / name).is_file():
                raise InputError(f"{folder} lacks {name}. Run its study again.")
        texts = {name: (folder / name).read_bytes().decode() for name in TEXT_FILES}
        return cls(texts, folder.absolute() / PREDICTIONS_FILE)

    def write(self, folder: Path) -> None:
        for name, text in self.texts.items():
            (folder / name).write_bytes(text.encode())
        if isinstance(self.arrays, Path):
            shutil.copyfile(self.arrays, folder / PREDICTIONS_FILE)
            return
        datasets = parse_description(self.texts[DESCRIPTION_FILE]).datasets
        classes = {name: list(dataset.class_counts) for name, dataset in datasets.items()}
        save_arrays(folder / PREDICTIONS_FILE, self.arrays, {"classes": classes})

    def load_arrays(self, group: str, only: Sequence[str] = ()) -> dict[str, np.ndarray]:
        """Return every array under `group`, or `only` those named."""
        if isinstance(self.arrays, Path):
            return load_arrays(self.arrays, group, only)
        inside = {k.removeprefix(group): v for k, v in self.arrays.items() if k.startswith(group)}
        return {name: array.copy() for name, array in inside.items() if not only or name in only}
