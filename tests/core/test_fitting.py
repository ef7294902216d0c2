"""One split's fit: no leaks, and agreement with scikit-learn's own tools."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.datasets import load_wine
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from samefold.datasets.dataset import Dataset
from samefold.evaluation.fitting import Fitter
from samefold.evaluation.model import Model
from samefold.evaluation.recipe import Part, Recipe
from samefold.evaluation.records import clean_message
from samefold.evaluation.splits import make_inner_folds, make_splits
from samefold.evaluation.tuning import tune
from samefold.settings.base import Code
from samefold.settings.studies import KFold, PerClass

INNER = KFold(folds=3)
FIVE_FOLDS = KFold(folds=5)
WINE = Dataset(*load_wine(return_X_y=True))
calls = []


class Recorder(ClassifierMixin, TransformerMixin, BaseEstimator):
    def __init__(self, unused=0):
        self.unused = unused

    def fit(self, X, y):
        self.seen_ = X.copy()
        return self

    def transform(self, X):
        return X

    def predict(self, X):
        calls.append((self.seen_, X.copy()))
        return np.zeros(len(X), int)


class Reversed:
    classes_ = (2, 0)

    def fit(self, X, y):
        pass

    def predict_proba(self, X):
        return np.tile([0.9, 0.1], (len(X), 1))


@pytest.fixture(autouse=True)
def no_calls():
    calls.clear()


def named(path, **params):
    return Part(globals().get(path) or Code(path=path, folder="").load(), params)


def run(recipe, data, split=FIVE_FOLDS):
    fitter = Fitter(recipe, data, method_seed=0, split_seed=0)
    return [fitter.run(made) for made in make_splits(data, split, 0)]


def test_choosing_among_noise_features_scores_at_chance():
    step = named("sklearn.feature_selection.SelectKBest", k=20)
    recipe = Recipe(named("sklearn.svm.SVC"), steps=[step])
    accuracies = []
    for seed in range(6):
        noise = Dataset(np.random.default_rng(seed).normal(size=(60, 2000)), np.arange(60) % 2)
        accuracies += [
            np.mean(r.predictions.truth == r.predictions.predicted) for r in run(recipe, noise)
        ]
    assert 0.4 < np.mean(accuracies) < 0.6


def test_no_fit_sees_a_held_out_row_or_group():
    rows, groups = np.arange(20), np.arange(20) // 4
    data = Dataset(np.column_stack([rows, groups]) * 1.0, rows % 2, groups=groups.astype(str))
    recipe = Recipe(named("Recorder"), grid={"unused": [0, 1]}, scale="none", inner=INNER)
    for split in make_splits(data, FIVE_FOLDS, 0):
        calls.clear()
        assert Fitter(recipe, data, 0, 0).run(split).status == "ok"
        assert len(calls) == 2 * 3 + 1
        for seen, asked in calls:
            assert not set(seen[:, 0]) & set(split.test)
            assert not set(seen[:, 1]) & {*asked[:, 1], *groups[split.test]}


def test_test_rows_do_not_reach_imputation_encoding_or_scaling():
    X = np.column_stack([np.random.default_rng(0).normal(size=30), np.arange(30) % 3])
    X[::4, 0] = np.nan
    data = Dataset(X, np.arange(30) % 2, categories={1: tuple("abcd")})
    split = make_splits(data, FIVE_FOLDS, 0)[0]
    changed = X.copy()
    changed[split.test] = [1e6, 3]
    recipe = Recipe(named("Recorder"), grid={"unused": [0, 1]}, inner=INNER)
    for version in (data, replace(data, X=changed)):
        Fitter(recipe, version, 0, 0).run(split)
    for (first, _), (second, _) in zip(calls[:7], calls[7:], strict=True):
        np.testing.assert_array_equal(first, second)


def test_tuning_chooses_what_grid_search_chooses():
    grid = {"C": [0.01, 0.1, 1], "gamma": [0.001, 0.1, 1]}
    for seed in range(3):
        search = GridSearchCV(
            make_pipeline(StandardScaler(), SVC()),
            {f"svc__{name}": values for name, values in grid.items()},
            cv=make_inner_folds(WINE, INNER, seed),
        ).fit(WINE.X, WINE.y)
        chosen, _ = tune(Recipe(named("sklearn.svm.SVC"), grid=grid, inner=INNER), WINE, 0, seed)
        assert {f"svc__{name}": value for name, value in chosen.items()} == search.best_params_


def test_one_row_per_class_uses_defaults_and_says_so():
    recipe = Recipe(named("sklearn.svm.SVC"), grid={"C": [1, 2]}, inner=INNER)
    (record,) = run(recipe, WINE, PerClass(kind="per_class", train=[1]))
    assert (record.status, record.params) == ("ok", {})
    assert "defaults were used" in record.message


def test_a_setting_that_fails_is_passed_over_and_recorded():
    estimator = named("sklearn.neighbors.KNeighborsClassifier")
    record = run(Recipe(estimator, grid={"n_neighbors": [500, 3]}, inner=INNER), WINE)[0]
    assert record.params == {"n_neighbors": 3}
    assert "1 of 2 settings failed" in record.message


@pytest.mark.parametrize("names", [[1, 2, 3], [3, 7, 40], ["NA", "None", "01"]])
def test_predictions_come_back_in_the_users_labels(names):
    labels = np.array(names).astype(str)
    recipe = Recipe(named("samefold.FisherDiscriminant"))
    codes = Model().fit(recipe, {}, WINE, 0, {}).predict_codes(WINE.X)
    renamed = Model().fit(recipe, {}, Dataset(WINE.X, labels[WINE.class_codes()]), 0, {})
    assert renamed.predict(WINE.X).tolist() == labels[codes].tolist()


def test_probability_columns_follow_the_classes():
    model = Model().fit(Recipe(named("Reversed")), {}, WINE, 0, {})
    assert model.predict_proba(WINE.X[:1]).tolist() == [[0.1, 0, 0.9]]


def test_class_weights_and_nested_estimators():
    tree = {"estimator": "sklearn.tree.DecisionTreeClassifier", "params": {"max_depth": 2}}
    bagging = Recipe(named("sklearn.ensemble.BaggingClassifier", estimator=tree))
    fitted = Model().fit(bagging, {}, WINE, 7, {}).estimator_
    assert (fitted.estimator.max_depth, fitted.random_state) == (2, 7)

    weighted = Recipe(named("sklearn.svm.SVC", class_weight={"7": 5}))
    data = Dataset(WINE.X, np.array([3, 7, 40])[WINE.class_codes()])
    assert Model().fit(weighted, {}, data, 0, {}).estimator_.class_weight_.tolist() == [1, 5, 1]


def test_messages_lose_paths_and_addresses_only():
    text = "no '/a b/c/w.npy' or /x/y/z.txt in <Net at 0x7f3a>;\n n/2 of 1/3"
    assert clean_message(text) == "no 'w.npy' or z.txt in <Net>; n/2 of 1/3"
