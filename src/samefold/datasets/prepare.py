"""From a file or a loader to a checked Dataset."""

from collections import Counter
from dataclasses import replace
from math import ceil
from pathlib import Path

import numpy as np

from samefold.datasets.dataset import Dataset, sort_labels
from samefold.datasets.readers.labels import is_continuous, plain_spelling
from samefold.datasets.readers.messages import listed
from samefold.errors import InputError
from samefold.features.resize import resize_rows


def finish_dataset(
    dataset: Dataset,
    source: Path | str,
    *,
    views: list[int] | dict[str, int] | None = None,
    resize: list[int] | None = None,
    min_class_size: int | None = None,
    max_rows: int | None = None,
) -> Dataset:
    """Apply the settings that hold for every format, and refuse data that cannot be classified."""
    try:
        if views:
            named = views if isinstance(views, dict) else dict(enumerate(views))
            dataset = replace(dataset, views={str(name): width for name, width in named.items()})
        if resize:
            dataset = resize_images(dataset, resize)
        _check_labels(dataset)
        if min_class_size:
            dataset = _drop_small_classes(dataset, min_class_size)
        if max_rows and max_rows < len(dataset.y):
            dataset = _subsample(dataset, max_rows)
        _check(dataset)
        if dataset.is_test is not None:
            dataset = _check_test_set(dataset, dataset.is_test)
    except InputError as error:
        raise InputError(f"{source}: {error}.") from None
    return dataset


def resize_images(dataset: Dataset, size: list[int]) -> Dataset:
    dataset = dataset.as_square_images()
    if not (shape := dataset.image_shape):
        raise InputError("`resize` needs images; give their size as `image_shape`")
    if list(shape[:2]) == list(size):
        return dataset
    X = resize_rows(dataset.X, shape, size)
    return replace(dataset, X=X, columns=(), vouched=(), image_shape=(*size, *shape[2:]))


def _training_part(dataset: Dataset) -> np.ndarray:
    return np.ones(len(dataset.y), bool) if dataset.is_test is None else ~dataset.is_test


def _drop_small_classes(dataset: Dataset, least: int) -> Dataset:
    counts = Counter(dataset.y[_training_part(dataset)].tolist())
    small = [label for label in dataset.classes if counts[label] < least]
    if not small:
        return dataset
    rows = "rows" if dataset.is_test is None else "training rows"
    note = f"Left out classes with fewer than {least} {rows}: {', '.join(small)}."
    return dataset.take(np.flatnonzero(~np.isin(dataset.y, small))).noting(note)


def _subsample(dataset: Dataset, size: int) -> Dataset:
    """Sample a given test set apart from the training rows, so that each keeps its share."""
    n, is_training = len(dataset.y), _training_part(dataset)
    train, test = np.flatnonzero(is_training), np.flatnonzero(~is_training)
    n_test = ceil(size * len(test) / n)
    codes = dataset.class_codes()
    rows = [_stratified(train, codes, size - n_test), _stratified(test, codes, n_test)]
    sample = dataset.take(np.sort(np.concatenate(rows)))
    return sample.noting(f"A stratified sample of {size} of {n} rows.")


def _stratified(rows: np.ndarray, codes: np.ndarray, size: int) -> np.ndarray:
    """Evenly spaced rows of a shuffle sorted by class, which keeps the classes' shares."""
    shuffled = rows[np.random.default_rng(0).permutation(len(rows))]
    by_class = shuffled[np.argsort(codes[shuffled], kind="stable")]
    return by_class[np.linspace(0, len(rows) - 1, size).round().astype(int)]


def _check_test_set(dataset: Dataset, is_test: np.ndarray) -> Dataset:
    """Labels that only test rows have are often another spelling of the training labels."""
    trained, tested = (sort_labels(dataset.y[rows].tolist()) for rows in (~is_test, is_test))
    if not tested:
        raise InputError("no test rows are left")
    unseen = [label for label in tested if label not in trained]
    spellings = set(map(plain_spelling, trained))
    if unseen == tested or any(plain_spelling(label) in spellings for label in unseen):
        raise InputError(
            f"the test rows have the labels {listed(unseen)}, and the training rows "
            f"{listed(trained)}. Spell them alike"
        )
    if len(trained) < 2:
        raise InputError(f"the training rows have a single class, {listed(trained)}")
    if unseen:
        return dataset.noting(f"Only test rows have {listed(unseen)}, which no method can predict.")
    return dataset


def _check_labels(dataset: Dataset) -> None:
    if is_continuous(dataset.classes, len(dataset.y)):
        name = f" '{dataset.label_name}'" if dataset.label_name else ""
        raise InputError(
            f"the label{name} is continuous: {len(dataset.classes)} different numbers in "
            f"{len(dataset.y)} rows. Samefold compares classifiers; name the classes with `label`"
        )


def _check(dataset: Dataset) -> None:
    if len(classes := dataset.classes) < 2:
        place = f"the label '{dataset.label_name}' has" if dataset.label_name else "there is"
        found = f"{place} a single class, '{classes[0]}'" if classes else "no rows are left"
        raise InputError(f"{found}; a comparison needs at least two classes")
    if dataset.X.shape[1] == 0:
        raise InputError("there are no feature columns")
    require_finite(dataset)


def require_finite(dataset: Dataset) -> None:
    if np.isinf(dataset.X.data if dataset.is_sparse else dataset.X).any():
        rows, columns = (abs(dataset.X) == np.inf).nonzero()
        column = dataset.columns[columns[0]] if dataset.columns else columns[0]
        raise InputError(f"sample {rows[0] + 1}, column '{column}' holds an infinite value")
