"""Behaviour that a user relies on: inputs, errors, scaling and the choice of regions."""

import numpy as np
import pytest
import skops.io
from scipy import sparse
from sklearn.base import clone
from sklearn.datasets import load_wine, make_blobs
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.estimator_checks import check_estimator

from samefold import UMGLSRM, UniversumSVC
from samefold.errors import InputError
from samefold.features.scaling import Scaler
from samefold.features.universum import choose_pairs
from samefold.methods.multiview import base, umglsrm

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
X, Y = load_wine(return_X_y=True)
every_model = pytest.mark.parametrize(
    "model", [UMGLSRM(), UMGLSRM(n_regions=3), UniversumSVC(), UniversumSVC(kernel="rbf")], ids=str
)


def documents():
    rng = np.random.default_rng(0)
    y = np.arange(60) % 3
    counts = rng.poisson(0.03 + 0.8 * (np.arange(300) % 30 == y[:, None]))
    counts[0], counts[1, :150] = 0, 0
    return counts, y


@every_model
def test_scikit_learn_checks(model):
    check_estimator(model, on_skip=None)


@every_model
def test_unscaled_views_as_a_list_or_side_by_side(model):
    joined = clone(model).set_params(views={"a": 4, "b": 9}).fit(X[::2], Y[::2])
    listed = clone(model).fit([X[::2, :4], X[::2, 4:]], Y[::2])
    assert joined.score(X[1::2], Y[1::2]) > 0.93
    np.testing.assert_allclose(listed.pair_margins([X[:, :4], X[:, 4:]]), joined.pair_margins(X))


@every_model
def test_skops_saves_it(model):
    saved = skops.io.dumps(fitted := clone(model).fit(X, Y))
    loaded = skops.io.loads(saved, trusted=skops.io.get_untrusted_types(data=saved))
    np.testing.assert_array_equal(loaded.decision_function(X), fitted.decision_function(X))


@every_model
def test_empty_documents_fit_alike_dense_and_sparse(model):
    counts, y = documents()
    model = clone(model).set_params(views=[150, 150], tol=1e-7)
    dense = model.fit(counts, y).pair_margins(counts)
    stored = sparse.coo_matrix(counts)
    np.testing.assert_allclose(model.fit(stored, y).pair_margins(stored), dense, atol=1e-4)
    assert model.scaler_.kind == "tfidf"
    assert model.score(stored, y) > 0.95


@pytest.mark.parametrize("scale", ["tfidf", "views"])
@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_array])
def test_a_studys_scaling_is_kept(scale, kind):
    counts, y = documents()
    scaled = Scaler(scale, [150, 150]).fit(kind(counts)).transform(kind(counts))
    again = UMGLSRM([150, 150], n_regions=0).fit(scaled, y).scaled(scaled)
    assert abs(again - scaled).max() < 1e-9


@every_model
@pytest.mark.parametrize(
    "rows",
    [[[0, 1], [5, 1], [9, 1]], [[0, 1]] * 4 + [[5, 1]] * 4 + [[9, 1]] * 4],
    ids=["one row a class", "empty regions"],
)
def test_degenerate_regions_and_a_constant_view(model, rows):
    y = np.repeat(list("abc"), len(rows) // 3)
    model = clone(model).set_params(views=[1, 1], scale="none")
    if isinstance(model, UMGLSRM):
        model.set_params(n_regions=[5], c=0.1)
    else:
        model.set_params(C=100)
    assert model.fit(rows, y).predict(rows).tolist() == y.tolist()


@every_model
def test_identical_rows_give_finite_scores(model):
    rows = np.full((12, 20), 0.1)
    assert np.isfinite(clone(model).fit(rows, np.arange(12) % 2).decision_function(rows)).all()


@pytest.mark.parametrize("estimator", [UMGLSRM, UniversumSVC])
@pytest.mark.parametrize(
    ("views", "rows", "message"),
    [
        (None, [X[:, :4], X[:-1, 4:]], "view 1 has 177 rows, and view 0 has 178"),
        ([4, 9], [X[:, :4], X[:, 5:]], "view 1 has 8 columns"),
        ([4, 10, 2], X, "add up to 16, and there are 13 columns: view 1 ends at column 14"),
        ({"a": 4, "b": 8}, X, "view 'b' ends at column 12"),
        ([13, 0], X, "view 1 has the width 0"),
        (2, X, "must list"),
    ],
)
def test_a_bad_view_is_named(estimator, views, rows, message):
    with pytest.raises(InputError, match=message):
        estimator(views).fit(rows, Y)


@pytest.mark.parametrize(
    "setting",
    [{"c": 0}, {"mu": -1}, {"coupling": -1}, {"n_regions": -1}, {"n_regions": []}, {"form": "x"}],
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(InputError, match=f"^{next(iter(setting))} must"):
        UMGLSRM(**setting).fit(X, Y)


@pytest.mark.parametrize("pairs", [[[0, 1]], [[0, 178]], [[-1, 0]], [0, 100], [[0.0, 100.0]]])
def test_a_bad_universum_is_refused(pairs):
    with pytest.raises(InputError, match="universum"):
        UniversumSVC().fit(X, Y, universum=pairs)


@pytest.mark.parametrize("estimator", [UMGLSRM, UniversumSVC])
def test_given_pairs_replace_the_generators(estimator):
    pairs = choose_pairs(Scaler("views").fit(X).transform(X), Y)
    own = estimator(generator="cibu").fit(X, Y)
    given = estimator(generator="cibu").fit(X, Y, universum=pairs[:, ::-1])
    fewer = estimator(generator="cibu").fit(X, Y, universum=pairs[:5])
    np.testing.assert_array_equal(given.pair_margins(X), own.pair_margins(X))
    assert not np.allclose(fewer.pair_margins(X), own.pair_margins(X), atol=0.01)


@pytest.mark.parametrize("estimator", [UMGLSRM, UniversumSVC])
def test_stopping_early_warns(estimator):
    with pytest.warns(ConvergenceWarning):
        estimator(max_iter=1).fit(X, Y)


def test_regions_are_chosen_only_where_they_help():
    corners = [[0, 0], [9, 0], [0, 9], [9, 9]]
    rows, corner = make_blobs(400, centers=corners, random_state=0)
    crossed = np.isin(corner, [0, 3])
    model = UMGLSRM().fit(rows[:200], crossed[:200])
    assert model.n_regions_ > 0
    assert model.score(rows[200:], crossed[200:]) > 0.95
    assert UMGLSRM().fit(rows, corner % 2).n_regions_ == 0


@pytest.mark.parametrize("factor", [1e-3, 1e3])
def test_the_default_penalty_follows_the_scale_of_the_rows(factor):
    rows = Scaler("views", [4, 9]).fit(X).transform(X)
    model = UMGLSRM([4, 9], n_regions=3, scale="none", tol=1e-7)
    usual = model.fit(rows, Y).pair_margins(rows)
    assert model.spread_ == pytest.approx(1)
    rescaled = model.fit(factor * rows, Y).pair_margins(factor * rows)
    np.testing.assert_allclose(rescaled, usual, atol=1e-4)


def test_rows_of_unit_length_over_all_views_are_not_weighted_again():
    counts, y = documents()
    weighted = Scaler("tfidf").fit(counts).transform(counts)
    assert UMGLSRM([150, 150], n_regions=0).fit(weighted, y).scaler_.kind == "none"


def test_the_correction_centres_new_rows_of_unequal_classes_in_many_dimensions():
    rng = np.random.default_rng(0)
    y = np.repeat([0, 1, 0, 1], [40, 8, 300, 300])
    rows = rng.normal(size=(len(y), 2000)) + 0.2 * y[:, None]
    plain, corrected = (
        UMGLSRM([1000, 1000], n_regions=0, correct_imbalance=correct).fit(rows[:48], y[:48])
        for correct in (False, True)
    )
    assert plain.score(rows[48:], y[48:]) < 0.6
    assert corrected.score(rows[48:], y[48:]) > 0.9
    lean = [model.decision_function(rows[48:]).mean() for model in (plain, corrected)]
    assert abs(lean[1]) < 0.1 * abs(lean[0])


def test_the_correction_leaves_the_larger_class_to_win_where_columns_say_nothing():
    rows, y = np.random.default_rng(0).normal(size=(300, 4)), np.arange(300) % 10 == 0
    assert not UMGLSRM().fit(rows, y).predict(rows).any()


def test_the_universum_sees_no_validation_row_or_group(monkeypatch):
    seen, validated = [], []

    def record_training(rows, *arguments, **options):
        seen.append(set(rows[:, 0]))
        return choose_pairs(rows, *arguments, **options)

    def record_validation(rows, *model, margins=umglsrm._margins):
        validated.append(set(rows[:, 0]))
        return margins(rows, *model)

    monkeypatch.setattr(base, "choose_pairs", record_training)
    monkeypatch.setattr(umglsrm, "_margins", record_validation)
    groups = np.arange(len(Y)) // 4
    rows = np.column_stack([groups, X])
    model = UMGLSRM(n_regions=[0, 2], scale="none")
    model.fit(rows, Y, groups=groups, universum=choose_pairs(rows, Y))
    assert len(seen) == 3
    for training, validation in zip(seen, validated[::2], strict=True):
        assert validation == set(groups) - training


@every_model
def test_a_far_origin_does_no_harm_even_in_sparse_storage(model):
    far = sparse.csr_array(X + 1e5)
    assert clone(model).fit(far, Y).score(far, Y) > 0.97


def test_values_that_would_overflow_are_refused():
    with pytest.raises(InputError, match="scale it first"):
        UMGLSRM(scale="none").fit(1e20 * X, Y)


def test_a_small_gain_on_few_labels_does_not_bring_in_regions():
    rows, corner = make_blobs(
        24, centers=[[0, 0], [9, 0], [0, 9], [9, 9]], cluster_std=3, random_state=0
    )
    model = UMGLSRM().fit(rows, np.isin(corner, [0, 3]))
    assert max(model.validation_accuracy_.values()) > model.validation_accuracy_[0] + 0.1
    assert model.n_regions_ == 0
