from pathlib import Path
from typing import Any

from samefold.datasets.store import load_dataset
from samefold.errors import InputError
from samefold.evaluation.splits import make_splits, save_splits


def split_dataset(name: str, data: str, split: dict[str, Any], seed: int, output: str) -> None:
    dataset = load_dataset(Path(data))
    try:
        splits = make_splits(dataset, split, seed)
    except InputError as error:
        raise InputError(f"Dataset '{name}': {error}.") from None
    save_splits(Path(output), splits, len(dataset.y))
