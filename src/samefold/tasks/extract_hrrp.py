from dataclasses import replace
from pathlib import Path

import numpy as np

from samefold.datasets.store import load_dataset, save_dataset
from samefold.errors import InputError
from samefold.features.hrrp import power_spectra
from samefold.limits import require_memory


def extract_hrrp(data: str, output: str) -> dict[str, int]:
    """Each view, such as a polarisation, is a profile of its own."""
    dataset = load_dataset(Path(data))
    if dataset.categories:
        column = min(dataset.categories)
        name = dataset.columns[column] if dataset.columns else column
        raise InputError(f"`features: hrrp` needs numbers, and column '{name}' holds text; drop it")
    require_memory(48 * dataset.X.shape[0] * dataset.X.shape[1], "the profiles' spectra")
    X = dataset.X.toarray() if dataset.is_sparse else dataset.X
    spectra = [power_spectra(view) for view in np.hsplit(X, np.cumsum(dataset.widths)[:-1])]
    views = {name: part.shape[1] for name, part in zip(dataset.views, spectra, strict=False)}
    changed = replace(
        dataset, X=np.hstack(spectra), views=views, columns=(), image_shape=None, column_major=False
    )
    return save_dataset(Path(output), changed.noting("Power spectra of profiles at unit length."))
