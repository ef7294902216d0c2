from pathlib import Path

from samefold.datasets.store import load_dataset
from samefold.errors import InputError
from samefold.evaluation.dividing import divide, require_suitable
from samefold.evaluation.division import save_division
from samefold.evaluation.given_folds import with_file_read
from samefold.settings.data import Duplicates
from samefold.settings.description import positive_code
from samefold.settings.studies import SplitSettings


def split_dataset(
    name: str,
    data: Path,
    split: SplitSettings,
    is_named: bool,
    seed: int,
    duplicates: Duplicates | None,
    positive: str | None,
    output: Path,
) -> None:
    dataset = load_dataset(data)
    try:
        positive_code(dataset.class_counts, positive)  # a wrong class is named before any fit
        if not is_named:
            require_suitable(dataset, split)
        division = divide(name, dataset, with_file_read(split, name), seed, duplicates)
    except InputError as error:
        raise InputError(f"Dataset '{name}': {error}.") from None
    save_division(output, division, len(dataset.y))
