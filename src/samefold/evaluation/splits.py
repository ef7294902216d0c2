"""A study's splits of one dataset."""

from typing import Any, NamedTuple

import numpy as np
from pydantic import TypeAdapter

from samefold.datasets.dataset import Dataset
from samefold.errors import InputError
from samefold.hashing import derive_seed
from samefold.limits import require_memory
from samefold.methods import folds
from samefold.settings.studies import (
    Blocked,
    Fixed,
    Forward,
    Given,
    Holdout,
    KFold,
    LeaveOneOut,
    PerClass,
    SplitSettings,
)

SPLIT_SETTINGS: TypeAdapter[SplitSettings] = TypeAdapter(SplitSettings)
TRAIN_WORDS, TEST_WORDS = ("train", "training"), ("test", "testing")
VALIDATION_WORDS = ("val", "valid", "validation", "dev")


class Split(NamedTuple):
    repeat: int
    fold: int
    train: np.ndarray
    test: np.ndarray


def make_splits(dataset: Dataset, given: SplitSettings | dict[str, Any], seed: int) -> list[Split]:
    """Each repeat has its own seed, so more repeats leave the earlier ones as they were."""
    split = SPLIT_SETTINGS.validate_python(given)
    assert not isinstance(split, Given), "`given_folds` reads these"
    if isinstance(split, KFold | Holdout | PerClass | LeaveOneOut):
        _require_class_sizes(dataset, split)
    splits = [
        Split(repeat, fold, train, test)
        for repeat in range(getattr(split, "repeats", 1))
        for fold, (train, test) in enumerate(_divide(dataset, split, derive_seed(seed, repeat)))
    ]
    require_usable(dataset, splits)
    return splits


def require_usable(dataset: Dataset, splits: list[Split]) -> None:
    """A class may be new to a split, as long as there is something to learn and to get right."""
    codes = dataset.class_codes()
    for made in splits:
        if not len(made.test):
            raise InputError("the split leaves no test rows; use fewer folds or training rows")
        is_trained = np.bincount(codes[made.train], minlength=len(dataset.classes)) > 0
        if is_trained.sum() < 2:
            raise InputError(
                f"the split leaves class '{dataset.classes[is_trained.argmin()]}' without training "
                f"rows in fold {made.fold}, and a method needs two classes. Change the split"
            )
    untrained = untrained_tests(dataset, splits)
    if 2 * len(untrained) > sum(len(made.test) for made in splits):
        raise InputError(
            f"most test rows are of a class, such as '{dataset.y[untrained[0]]}', that their split "
            "leaves without training rows. Are the rows sorted by class? Change the split"
        )


def untrained_tests(dataset: Dataset, splits: list[Split]) -> np.ndarray:
    """List the test rows of each split whose class its training rows lack."""
    codes = dataset.class_codes()
    return np.concatenate([s.test[~np.isin(codes[s.test], codes[s.train])] for s in splits])


def seed_of(seed: int, split: Split) -> int:
    return derive_seed(seed, split.repeat, split.fold)


def make_inner_folds(data: Dataset, inner: KFold | Holdout, seed: int) -> list[folds.Fold]:
    """Make folds of training rows for tuning; none where a class has one row or one group.

    Where rows have an order, each fold trains on earlier rows than it holds out.
    """
    y, made = data.y, []
    if data.order is not None and isinstance(inner, KFold):
        return folds.inner_folds(y, inner.folds, seed, data.groups, data.order)
    if data.order is not None and isinstance(inner, Holdout):
        return folds.with_every_class(y, folds.latest(data.order, inner.train, data.groups))
    for repeat in range(inner.repeats):
        repeat_seed = derive_seed(seed, repeat)
        if isinstance(inner, KFold):
            made += folds.inner_folds(y, inner.folds, repeat_seed, data.groups)
        elif folds.class_sizes(y, data.groups).min() > 1:
            made.append(folds.holdout(y, inner.train, repeat_seed, data.groups))
    return folds.with_every_class(y, made)


def _divide(
    dataset: Dataset,
    split: KFold | Holdout | PerClass | Fixed | LeaveOneOut | Blocked | Forward,
    seed: int,
) -> list[folds.Fold]:
    match split:
        case KFold():
            return folds.kfold(dataset.y, split.folds, seed, dataset.groups)
        case Holdout():
            return [folds.holdout(dataset.y, split.train, seed, dataset.groups)]
        case PerClass():
            [size] = split.train  # each size is a condition of its own
            return [folds.per_class(dataset.y, size, seed, dataset.groups)]
        case Fixed():
            return [_fixed(dataset, split.column)]
        case LeaveOneOut():
            n_rows = len(dataset.y)
            groups = np.arange(n_rows) if dataset.groups is None else dataset.groups
            require_memory(10 * n_rows * len(np.unique(groups)), "leaving out one at a time")
            return folds.leave_one_out(groups)
        case Blocked() | Forward():
            order = np.arange(len(dataset.y)) if dataset.order is None else dataset.order
            cut = folds.blocked if isinstance(split, Blocked) else folds.forward
            made = cut(order, split.folds, dataset.groups)
            if len(made) < split.folds:
                cause = "points in time" if dataset.groups is None else "points in time and groups"
                raise InputError(f"there are too few {cause} for {split.folds} {split.kind} folds")
            return made


def _fixed(dataset: Dataset, column: str | int | None) -> folds.Fold:
    test = dataset.is_test if column is None else _test_rows(dataset, str(column))
    if test is None:
        raise InputError("a `fixed` split needs a `column`, or a dataset with a `test` set")
    source = "the given test set" if column is None else f"column '{column}'"
    require_groups_apart(dataset, ~test, test, source)
    return np.flatnonzero(~test), np.flatnonzero(test)


def require_groups_apart(
    dataset: Dataset, train: np.ndarray, test: np.ndarray, source: str
) -> None:
    if dataset.groups is not None:
        shared = np.intersect1d(dataset.groups[test], dataset.groups[train])
        if len(shared):
            raise InputError(f"{source} puts group '{shared[0]}' on both sides")


def _test_rows(dataset: Dataset, column: str) -> np.ndarray:
    if column not in dataset.extras:
        raise InputError(f"there is no column '{column}' to give the split")
    words = np.char.lower(np.char.strip(dataset.extras[column]))
    if unknown := sorted(set(words.tolist()) - {*TRAIN_WORDS, *TEST_WORDS, *VALIDATION_WORDS}):
        raise InputError(f"column '{column}' must hold 'train' or 'test', not '{unknown[0]}'")
    # Validation rows train where there are test rows, and stand in for them where there are none.
    return np.isin(words, TEST_WORDS if np.isin(words, TEST_WORDS).any() else VALIDATION_WORDS)


def _require_class_sizes(dataset: Dataset, split: KFold | Holdout | PerClass | LeaveOneOut) -> None:
    needed, purpose = 2, "a training and a test part"
    if isinstance(split, KFold):
        needed, purpose = split.folds, f"{split.folds} folds"
    elif isinstance(split, PerClass) and split.train[0] >= 1:
        needed, purpose = int(split.train[0]) + 1, f"{split.train[0]} training rows and a test row"
    if small := {label: n for label, n in dataset.class_counts.items() if n < needed}:
        sizes = [
            f"class '{label}' has {n} {'row' if n == 1 else 'rows'}" for label, n in small.items()
        ]
        raise InputError(
            f"{', '.join(sizes[:10])}: too few for {purpose}. Change the split, or drop small "
            f"classes with the dataset setting `min_class_size: {needed}`"
        )
    if dataset.groups is None:
        return
    group_counts = folds.class_sizes(dataset.y, dataset.groups)
    if group_counts.min() < 2:
        label = np.unique(dataset.y)[group_counts.argmin()]
        raise InputError(
            f"class '{label}' lies in 1 group, so it cannot be both trained and tested"
        )
    n_groups = len(np.unique(dataset.groups))
    if isinstance(split, KFold) and n_groups < split.folds:
        raise InputError(f"there are {n_groups} groups: too few for {purpose}")
