"""Training and test parts that come with the data."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np

from samefold.datasets.dataset import Dataset
from samefold.errors import InputError

TRAIN = {"train", "training"}
TEST = {"test", "testing"}
VALIDATION = {"val", "valid", "validation", "dev"}
PARTS = TRAIN | TEST | VALIDATION
# As they stand in the names of variables, such as Xtr, tt_dat and train/labels.
TRAIN_MARK = re.compile("training|train|trn|tr", re.IGNORECASE)
TEST_MARKS = ("testing", "test", "tst", "te", "ts", "tt")


def words_for_test(words: Iterable[str]) -> set[str]:
    """Those of `words` that mark test rows; none unless all are names of parts.
    Validation rows count as training rows, except where they are the only other part."""
    spelt = set(words)
    found = {word.lower() for word in spelt}
    if not (found <= PARTS and found & TRAIN):
        return set()
    return {word for word in spelt if word.lower() in (found & TEST or VALIDATION)}


def mark_test_rows(dataset: Dataset, parts: np.ndarray, source: str) -> Dataset:
    """Set `is_test` from a word for each row, if the words name parts."""
    if not (words := words_for_test(parts.tolist())):
        return dataset
    is_test = np.isin(parts, sorted(words))
    note = f"The {is_test.sum()} rows with '{min(words)}' as their {source} are the test set."
    return replace(dataset, is_test=is_test).noting(note)


def pair_names(names: Collection[str]) -> dict[str, str]:
    """For each name of a training variable, that of its test counterpart."""
    spelt = {name.lower(): name for name in names}
    pairs = {}
    for name in names:
        for mark in TRAIN_MARK.finditer(name):
            for test_mark in TEST_MARKS:
                other = name[: mark.start()] + test_mark + name[mark.end() :]
                if other.lower() in spelt:
                    pairs[name] = spelt[other.lower()]
    return pairs


def join_parts(train: Dataset, test: Dataset) -> Dataset:
    """Put the test rows after the training rows. `test` was read like `train`."""
    if train.is_test is not None or test.is_test is not None:
        raise InputError("the data already hold a test set, so `test` does not apply")
    if _layout(test) != _layout(train):
        raise InputError(
            f"the test rows have {_layout(test)}, and the training rows {_layout(train)}"
        )
    if (train.groups is None) != (test.groups is None):
        raise InputError("only one of the training and test parts has groups")
    if train.is_sparse:
        from scipy.sparse import csr_array, vstack  # slow to import

        X = vstack([train.X, csr_array(test.X)], format="csr")
    else:
        X = np.vstack([train.X, test.X.toarray() if test.is_sparse else test.X])
    groups = None
    if train.groups is not None and test.groups is not None:
        groups = np.concatenate([train.groups, test.groups])
    joined = replace(
        train,
        X=X,
        y=np.concatenate([train.y, test.y]),
        groups=groups,
        extras={
            name: np.concatenate([values, test.extras[name]])
            for name, values in train.extras.items()
            if name in test.extras
        },
        categories=train.categories | test.categories,
        is_test=np.repeat([False, True], [len(train.y), len(test.y)]),
        notes=(*train.notes, *(f"Test set: {n}" for n in test.notes if n not in train.notes)),
    )
    return joined.noting(f"The last {len(test.y)} rows are the test set.")


def _layout(dataset: Dataset) -> str:
    if not dataset.image_shape:
        return f"{' + '.join(map(str, dataset.widths))} features"
    kind = "image files" if dataset.reading.get("scaled") else "arrays"
    return f"{kind} of {'×'.join(map(str, dataset.image_shape))} pixels"
