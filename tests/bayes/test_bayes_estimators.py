import numpy as np
import pytest
import skops.io
from sklearn.datasets import load_wine
from sklearn.utils.estimator_checks import check_estimator

import samefold
from samefold.datasets.sources import defined
from samefold.errors import InputError
from samefold.methods.bayes import mixture
from samefold.methods.folds import holdout

NAMES = ["MMLDP", "InfiniteMMLDP", "InfiniteSVM", "KMeansMMLDP", "DPMNL", "IMMBPFA", "BSDR"]


def quick(name, **settings):
    model = getattr(samefold, name)(random_state=0)
    short = {"n_chains": 1, "burn_in": 3, "n_draws": 1, "thin": 1, "max_iter": 10}
    return model.set_params(**{k: v for k, v in (short | settings).items() if hasattr(model, k)})


@pytest.mark.parametrize("name", NAMES)
def test_scikit_learn_checks(name):
    check_estimator(quick(name, max_clusters=3, n_clusters=3, shrinkage=0.01), on_skip=None)


@pytest.mark.parametrize(("load", "least"), [(defined.three_clusters, 0.97), (defined.monk1, 0.95)])
def test_defaults_solve_locally_linear_problems(load, least):
    data, scores = load(), []
    for seed in range(2):
        train, test = holdout(data.y, 0.5, seed)
        model = samefold.InfiniteMMLDP(random_state=seed).fit(data.X[train], data.y[train])
        scores.append(model.score(data.X[test], data.y[test]))
    assert np.mean(scores) >= least


def awkward_tables():
    rng = np.random.default_rng(0)
    y = np.arange(30) % 2
    X = rng.normal(size=(30, 3)) + 4 * y[:, None]
    rare = np.append([2, 2], y[2:])
    return {
        "constant and collinear": (np.column_stack([X, np.full(30, 0.1), X @ [1, 2, 3], X]), y),
        "wide": (rng.normal(size=(30, 200)) + y[:, None], y),
        "class of two": (X + 9 * (rare == 2)[:, None], rare),
        "repeated rows": (X[y], y),
        "extreme units": (X * [1e-12, 1, 1e12] + [0, 1e6, 0], y),
    }


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("case", awkward_tables())
def test_awkward_tables_are_learned(name, case):
    X, y = awkward_tables()[case]
    model = quick(name).fit(X, y)
    probabilities = model.predict_proba(np.vstack([X, 1e6 * X]))
    assert np.isfinite(probabilities).all()
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    assert model.score(X, y) > 0.9


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("X", [np.ones((6, 2)), np.eye(2)], ids=["all constant", "two rows"])
def test_tables_with_nothing_to_learn_give_finite_results(name, X):
    assert np.isfinite(quick(name).fit(X, np.arange(len(X)) % 2).predict_proba(X)).all()


@pytest.mark.parametrize("name", NAMES)
def test_a_saved_model_predicts_alike(name):
    X, y = load_wine(return_X_y=True)
    model = quick(name).fit(X, y)
    saved = skops.io.dumps(model)
    unknown = skops.io.get_untrusted_types(data=saved)
    assert all(kind.startswith("samefold.") for kind in unknown)
    loaded = skops.io.loads(saved, trusted=unknown)
    np.testing.assert_array_equal(loaded.predict_proba(X), model.predict_proba(X))


def test_clusters_traces_and_progress(capsys):
    data = defined.three_clusters(150)
    model = samefold.InfiniteMMLDP(max_clusters=3, n_chains=3, verbose=True, random_state=0)
    model.fit(data.X, data.y)
    assert "3/3" in capsys.readouterr().err
    assert len(set(zip(model.labels_, np.arange(150) % 3, strict=True))) == 3
    np.testing.assert_array_equal(model.predict_cluster(data.X), model.labels_)
    assert model.n_active_clusters_ == 3
    assert {trace.shape for trace in model.traces_.values()} == {(3, 69)}
    assert 0.8 < model.rhat_ < np.inf


def test_global_projection_is_linear_and_as_narrow_as_asked():
    X, y = load_wine(return_X_y=True)
    model = quick("MMLDP", n_components=2).fit(X, y)
    projected = model.transform(X)
    assert projected.shape == (178, 2)
    np.testing.assert_allclose(
        model.transform((X + X[::-1]) / 2), (projected + projected[::-1]) / 2
    )
    assert samefold.FisherDiscriminant().fit(projected, y).score(projected, y) > 0.95


def test_inner_folds_keep_groups_apart(monkeypatch):
    X, y = load_wine(return_X_y=True)
    groups, made, inner_folds = np.arange(178) // 4, [], mixture.inner_folds
    monkeypatch.setattr(mixture, "inner_folds", lambda *a: made.extend(inner_folds(*a)) or made)
    quick("MMLDP").fit(X, y, groups=groups)
    assert [len(np.intersect1d(groups[train], groups[test])) for train, test in made] == [0, 0, 0]


@pytest.mark.parametrize(
    "setting",
    [{"C": 0}, {"n_chains": "auto"}, {"max_clusters": 0}, {"burn_in": 1.5}, {"shrinkage": "some"}],
)
def test_bad_settings_are_named(setting):
    with pytest.raises(InputError, match=f"^{next(iter(setting))} must"):
        samefold.InfiniteMMLDP(**setting).fit(np.eye(4), [0, 1, 0, 1])


def test_wide_data_does_not_mislead_the_blend():
    """Gates on principal components fail here, which shows only on rows that those never saw."""
    rng, y = np.random.default_rng(0), np.arange(280) % 20
    X = rng.normal(size=(280, 2000)) + 0.28 * rng.normal(size=(20, 2000))[y]
    model = samefold.InfiniteMMLDP(random_state=0).fit(X[:80], y[:80])
    assert model.score(X[80:], y[80:]) > 0.9
