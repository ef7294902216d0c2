from itertools import combinations, product

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

from samefold import UMGLSRM
from samefold.errors import InputError
from samefold.features import universum
from samefold.features.universum import KINDS, choose_pairs, count_enclosing_links

X = np.random.default_rng(0).normal(size=(32, 4))
Y = np.random.default_rng(1).permutation(np.repeat(["a", "b", "c"], [18, 12, 2]))


@pytest.mark.parametrize("block_values", [25, 2**22])
@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_array])
def test_cibu_takes_each_link_to_a_near_rival_once(kind, block_values, monkeypatch):
    monkeypatch.setattr(universum, "BLOCK_VALUES", block_values)
    expected = set()
    for row, label in product(range(len(Y)), "abc"):
        rivals = [j for j in cdist(X, X)[row].argsort() if Y[j] == label != Y[row]]
        expected |= {tuple(sorted([row, j], key=Y.__getitem__)) for j in rivals[:3]}
    assert sorted(map(tuple, choose_pairs(kind(X), Y))) == sorted(expected)


@pytest.mark.parametrize("kind", ["random", "in_between"])
def test_two_classes_get_as_many_seeded_points_as_rows(kind):
    pairs = choose_pairs(X, Y, kind=kind, random_state=0)
    for a, b in combinations("abc", 2):
        assert (Y[pairs] == [a, b]).all(axis=1).sum() == np.isin(Y, [a, b]).sum()
    assert len(pairs) == 2 * len(Y)
    assert np.array_equal(pairs, choose_pairs(sparse.csr_array(X), Y, kind=kind, random_state=0))
    assert not np.array_equal(pairs, choose_pairs(X, Y, kind=kind, random_state=1))


def test_in_between_counts_the_links_whose_ball_holds_the_point():
    A, B = X[Y == "a"], X[Y == "b"]
    links, pool = np.random.default_rng(0).integers(12, size=(2, 30, 2))
    expected = [
        sum((A[a] - u) @ (B[b] - u) < 0 for a, b in links)
        for u in (A[pool[:, 0]] + B[pool[:, 1]]) / 2
    ]
    assert count_enclosing_links(A, B, links, pool).tolist() == expected


def test_in_between_points_lie_nearer_the_boundary_than_random_ones():
    line = np.linspace(-1, 1, 200)[:, None]
    offsets = {
        kind: np.abs(line[choose_pairs(line, line[:, 0] > 0, kind=kind, random_state=0)].mean(1))
        for kind in KINDS
    }
    assert offsets["in_between"].mean() < offsets["random"].mean() / 3


def test_penalty_over_all_midpoints_has_a_closed_form():
    rows, y = X[Y != "c"], Y[Y != "c"]
    every = choose_pairs(rows, y, neighbours=len(y))
    model = UMGLSRM(n_regions=0, c=1e-12, scale="none", correct_imbalance=False)
    model.fit(rows, y, universum=every)
    a, b = (model.decision_function(rows[y == label]) for label in "ab")
    mean_square = (a.var() + b.var() + (a.mean() + b.mean()) ** 2) / 4
    assert model.penalties_[0] == pytest.approx(len(y) * mean_square)


@pytest.mark.parametrize(
    ("options", "message"), [({"kind": "cibo"}, "'cibu'"), ({"neighbours": 0}, "neighbours")]
)
def test_bad_options_are_named(options, message):
    with pytest.raises(InputError, match=message):
        choose_pairs(X, Y, **options)
