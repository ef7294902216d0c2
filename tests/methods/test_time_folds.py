import numpy as np
import pytest
from sklearn.model_selection import KFold, TimeSeriesSplit

from samefold.methods.folds import blocked, forward, inner_folds

RNG = np.random.default_rng(0)
TIMES = RNG.permutation(120) // 4
GROUPS = {
    "none": None,
    "one after another": TIMES // 4,
    "side by side": np.argsort(np.argsort(TIMES)) % 4,
    "scattered": RNG.integers(60, size=120),
}


def as_lists(folds):
    return [[part.tolist() for part in fold] for fold in folds]


def test_distinct_times_give_scikit_learns_folds():
    order = np.arange(60)
    assert as_lists(forward(order, 4)) == as_lists(TimeSeriesSplit(4).split(order))
    assert as_lists(blocked(order, 4)) == as_lists(KFold(4).split(order))


@pytest.mark.parametrize("divide", [forward, blocked])
@pytest.mark.parametrize("kind", GROUPS)
def test_no_time_or_group_is_on_both_sides(divide, kind):
    groups = GROUPS[kind]
    folds = divide(TIMES, 4, groups)
    assert len(folds) == 4
    for train, test in folds:
        end = np.inf if divide is forward else TIMES[test].max()
        assert np.all((TIMES[train] < TIMES[test].min()) | (TIMES[train] > end))
        assert groups is None or not set(groups[train]) & set(groups[test])


def test_groups_that_follow_one_another_are_all_tested():
    folds = blocked(TIMES, 3, GROUPS["one after another"])
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(120))


def test_few_times_give_fewer_folds():
    order = np.repeat(["2020", "2021", "2022"], [50, 1, 1])
    assert [len(test) for _, test in forward(order, 5)] == [1, 1]
    assert forward(np.zeros(9), 3) == blocked(np.zeros(9), 3) == []


def test_inner_folds_start_with_the_latest_and_train_on_every_class():
    y = np.array([0] * 10 + [0, 1] * 15)
    folds = inner_folds(y, 3, 0, order=np.arange(40))
    assert [test[0] for _, test in folds] == [30, 20]
