from pathlib import Path

from samefold.datasets.store import load_dataset
from samefold.errors import InputError
from samefold.evaluation.splits import make_splits, save_splits
from samefold.settings.description import positive_code
from samefold.settings.studies import SplitSettings


def split_dataset(
    name: str, data: Path, split: SplitSettings, seed: int, positive: str | None, output: Path
) -> None:
    dataset = load_dataset(data)
    try:
        positive_code(dataset.class_counts, positive)  # a wrong class is named before any fit
        splits = make_splits(dataset, split, seed)
    except InputError as error:
        raise InputError(f"Dataset '{name}': {error}.") from None
    save_splits(output, splits, len(dataset.y))
