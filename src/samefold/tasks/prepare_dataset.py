from pathlib import Path
from typing import Any

from samefold.datasets.dataset import Dataset
from samefold.datasets.prepare import finish_dataset
from samefold.datasets.store import save_dataset
from samefold.errors import InputError
from samefold.hashing import hash_path
from samefold.importing import Reference, resolve


def prepare_dataset(
    name: str,
    source: str | None,
    sha256: str | None,
    loader: Reference,
    params: dict[str, Any],
    finish: dict[str, Any],
    output: str,
) -> dict[str, int]:
    dataset = resolve(loader)(*([Path(source)] if source else []), **params)
    if not isinstance(dataset, Dataset):
        raise InputError(f"{loader['path']} must return a samefold.datasets.dataset.Dataset.")
    if source and sha256 and hash_path(Path(source)) != sha256:
        raise InputError(f"{source} changed during the run. Run again to use the new data.")
    dataset = finish_dataset(dataset, source or name, **finish)
    for note in dataset.notes:
        print(note)
    return save_dataset(Path(output), dataset)
