"""Range profiles of three MSTAR ground vehicles, as Brient, Velasco-Forero and Kassab derived them.

Five of the file's ten classes are centred on their peak and five are not, which gives the class
away. These three come from one kind.
"""

import hashlib
import io
import pickle
from pathlib import Path
from typing import Any

import numpy as np

from samefold.datasets.dataset import Dataset
from samefold.errors import InputError

FILE = "MSTAR_hrrp.pkl"
SHA256 = "c252f0a36542150396bae56dae836f3bfee724e0a3bdf5570a22ebf8e55ab5be"
CLASSES = ("BMP2", "BTR70", "T72")
BACKGROUND_CELLS = 16  # at each end; they hold no vehicle, yet tell the classes apart
SECTOR_DEGREES = 5
ALLOWED = {
    "builtins.slice",
    "numpy.core.multiarray._reconstruct",
    "numpy.core.numeric._frombuffer",
    "numpy.dtype",
    "numpy.ndarray",
    "pandas._libs.internals._unpickle_block",
    "pandas.core.frame.DataFrame",
    "pandas.core.indexes.base.Index",
    "pandas.core.indexes.base._new_Index",
    "pandas.core.indexes.range.RangeIndex",
    "pandas.core.internals.managers.BlockManager",
}


class TableUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if f"{module}.{name}" not in ALLOWED:
            raise InputError(f"{FILE} asks for {module}.{name}, which a table does not need")
        return super().find_class(module.replace("numpy.core", "numpy._core"), name)


def load(folder: Path) -> Dataset:
    """Profiles from one sector of azimuth are much alike, so each sector is a group."""
    content = (folder / FILE).read_bytes()
    if hashlib.sha256(content).hexdigest() != SHA256:
        raise InputError(f"{FILE} does not have the expected SHA-256, so it was not opened")
    table = TableUnpickler(io.BytesIO(content)).load()
    table = table[table["class_name"].isin(CLASSES)]
    profiles = np.stack(table["hrrp"].tolist())[:, BACKGROUND_CELLS:-BACKGROUND_CELLS]
    sectors = (table["azimuth_deg"].to_numpy(float) // SECTOR_DEGREES).astype(int)
    return Dataset(profiles, table["class_name"].to_numpy(), groups=sectors.astype(str))
