import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samefold.datasets.dataset import Dataset
from samefold.errors import InputError
from samefold.evaluation.splits import make_inner_folds, make_splits
from samefold.settings.studies import KFold

KINDS = [
    {"kind": "kfold", "folds": 3, "repeats": 2},
    {"kind": "holdout", "train": 0.6, "repeats": 2},
    {"kind": "per_class", "train": 2, "repeats": 2},
]


def labelled(sizes, **fields):
    y = np.repeat([f"c{i}" for i in range(len(sizes))], sizes)
    return Dataset(np.zeros((len(y), 1)), y, **fields)


@settings(max_examples=30)
@given(st.lists(st.integers(3, 30), min_size=2, max_size=5), st.sampled_from(KINDS), st.integers())
def test_splits_are_stratified_partitions(sizes, kind, seed):
    data = labelled(sizes)
    splits = make_splits(data, kind, seed)
    wanted = {"kfold": np.multiply(sizes, 2 / 3), "holdout": np.multiply(sizes, 0.6)}
    for split in splits:
        assert sorted([*split.train, *split.test]) == list(range(sum(sizes)))
        counts = np.bincount(data.class_codes()[split.train])
        assert np.abs(counts - wanted.get(kind["kind"], 2)).max() <= (kind["kind"] in wanted)
    if kind["kind"] == "kfold":
        tested = np.concatenate([split.test for split in splits])
        assert set(np.bincount(tested)) == {2}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("groups", [np.arange(72) // 4, np.arange(72) % 6], ids=["pure", "mixed"])
def test_groups_stay_on_one_side(kind, groups):
    data = labelled([24, 36, 12], groups=groups.astype(str))
    for split in make_splits(data, kind | {"repeats": 10}, seed=1):
        assert not set(groups[split.train]) & set(groups[split.test])
        assert set(data.y[split.train]) == set(data.y[split.test])


@pytest.mark.parametrize("kind", KINDS)
def test_more_repeats_and_other_names_leave_splits_alone(kind):
    data = labelled([9, 12, 7])
    renamed = Dataset(data.X, np.repeat(["z", "40", "a"], [9, 12, 7]))
    few, many = make_splits(data, kind, 5), make_splits(renamed, kind | {"repeats": 4}, 5)
    assert [s.train.tolist() for s in few] == [s.train.tolist() for s in many[: len(few)]]
    assert few[0].train.tolist() != few[len(few) // 2].train.tolist()


def test_impossible_splits_name_the_cause():
    with pytest.raises(InputError, match="class 'c2' has 1 row: too few for 5 folds"):
        make_splits(labelled([10, 10, 1]), {"kind": "kfold", "folds": 5}, 0)
    with pytest.raises(InputError, match="class 'c1' lies in 1 group"):
        make_splits(labelled([4, 4], groups=np.array(list("aabbcccc"))), KINDS[1], 0)
    extras = {"part": np.array(["train", "test"] * 2)}
    leaky = labelled([2, 2], groups=np.array(list("aabc")), extras=extras)
    with pytest.raises(InputError, match="group 'a' on both sides"):
        make_splits(leaky, {"kind": "fixed", "column": "part"}, 0)


@pytest.mark.parametrize(("smallest", "n_folds"), [(1, 0), (2, 2), (9, 3)])
def test_inner_folds_shrink_to_the_smallest_class(smallest, n_folds):
    inner = KFold(folds=3)
    assert len(make_inner_folds(labelled([9, smallest]), inner, 0)) == n_folds
