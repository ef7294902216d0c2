from dataclasses import replace
from pathlib import Path

from samefold.datasets.dataset import Dataset
from samefold.datasets.ordering import NONE, ROWS, settle_order
from samefold.datasets.prepare import finish_dataset
from samefold.datasets.readers.table import find_column
from samefold.datasets.sharing import read_once
from samefold.errors import InputError
from samefold.hashing import hash_path
from samefold.planning.job import Outcome
from samefold.settings.data import DatasetSettings
from samefold.settings.reading import Column
from samefold.tasks.storing import store_dataset


def prepare_dataset(
    name: str,
    source: Path | None,
    settings: DatasetSettings,
    split_columns: list[Column],
    sha256: str | None,
    output: Path,
) -> Outcome:
    """`sha256` is given for a download. A user's own file is hashed here."""
    own_file = source if sha256 is None else None
    before = own_file and hash_path(own_file)
    dataset = read_source(name, source, settings, split_columns)
    if own_file and hash_path(own_file) != before:
        raise InputError(f"{source} changed during the run. Run again to use the new data.")
    for note in dataset.notes:
        print(note)
    reading = dataset.reading | {"sha256": sha256 or before}
    return store_dataset(output, replace(dataset, reading=reading))


def read_source(
    name: str, source: Path | None, settings: DatasetSettings, split_columns: list[Column]
) -> Dataset:
    if settings.loader:
        dataset = settings.loader.load()(*([source] if source else []), **settings.params)
        if not isinstance(dataset, Dataset):
            raise InputError(
                f"{settings.loader.path} must return a samefold.datasets.dataset.Dataset."
            )
        dataset = _settle_doubts(dataset, settings)
    else:
        assert source
        dataset = read_once(source, **settings.read_options(), extras=split_columns)
    finish = settings.model_dump(include={"views", "resize", "min_class_size", "max_rows"})
    return finish_dataset(dataset, source or name, **finish)


def _settle_doubts(loaded: Dataset, settings: DatasetSettings) -> Dataset:
    """A loader gets no reading settings, but `keep` and `order` still hold for its data."""
    if settings.keep:
        names = list(loaded.columns or map(str, range(loaded.X.shape[1])))
        kept = [names.index(find_column(column, names, "keep")) for column in settings.keep]
        loaded = replace(loaded, vouched=tuple(kept))
    if settings.order not in (None, ROWS, NONE) and str(settings.order) not in loaded.extras:
        raise InputError(
            f"`order` names '{settings.order}', which is not in the loader's `extras`."
        )
    return settle_order(loaded, settings.order)
