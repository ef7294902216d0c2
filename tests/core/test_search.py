"""Grids, the ways to search them, the work that settings share, and resamplers."""

import numpy as np
import pytest
from imblearn.over_sampling import SMOTE, RandomOverSampler
from sklearn import ensemble
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.datasets import make_classification
from sklearn.model_selection import ParameterGrid
from sklearn.svm import SVC

import samefold
from samefold.datasets.dataset import Dataset
from samefold.errors import InputError
from samefold.evaluation.choices import choose_metric, choose_split, suitable_methods
from samefold.evaluation.fitting import Fitter
from samefold.evaluation.model import Model
from samefold.evaluation.recipe import Part, Recipe, expand
from samefold.evaluation.shortcuts import Rows, shared_outputs
from samefold.evaluation.splits import make_inner_folds, make_splits
from samefold.evaluation.tuning import tune
from samefold.methods.outputs import output_of
from samefold.settings.grids import Search
from samefold.settings.methods import MethodSettings
from samefold.settings.studies import KFold

ROW_NUMBERS = Dataset(np.arange(30.0)[:, None], np.arange(30) % 2)
calls = []


class Lookup(ClassifierMixin, BaseEstimator):
    """Each setting is right on given rows. It fails if asked about the row `fails_on[choice]`."""

    def __init__(self, right=None, fails_on=None, choice=0):
        self.right, self.fails_on, self.choice = right, fails_on, choice

    def fit(self, X, y):
        calls.append((self.choice, len(X)))

    def predict(self, X):
        rows = X[:, 0].astype(int)
        if self.fails_on and self.fails_on.get(self.choice) in rows:
            raise ValueError("no")
        return np.where(self.right[self.choice, rows], rows % 2, 1 - rows % 2)


class Recorder(ClassifierMixin, BaseEstimator):
    def __init__(self, unused=0):
        self.unused = unused

    def fit(self, X, y, groups=None):
        self.X_, self.y_, self.groups_ = X, y, groups

    def predict(self, X):
        calls.append((self, X))
        return np.zeros(len(X), int)


@pytest.fixture(autouse=True)
def no_calls():
    calls.clear()


def choose(right, data=ROW_NUMBERS, fails_on=None, seed=0, **search):
    part = Part(Lookup, {"right": right, "fails_on": fails_on})
    grid = {"choice": list(range(len(right)))}
    recipe = Recipe(part, grid=grid, scale="none", search=Search(**search))
    return tune(recipe, data, 0, seed)[0]["choice"]


@pytest.mark.parametrize(
    ("given", "values"),
    [
        ({"powers_of": 2, "from": -3, "to": 2, "step": 2}, [0.125, 0.5, 2.0]),
        ({"powers_of": 10, "from": 2, "to": 0}, [100, 10, 1]),
        ({"powers_of": 10, "from": -5, "to": -4}, [1e-5, 1e-4]),
        ({"powers_of": 4, "from": 0, "to": 1, "step": 0.5}, [1, 2, 4]),
    ],
)
def test_geometric_ranges(given, values):
    assert repr(MethodSettings(estimator="a.B", grid={"C": given}).grid["C"]) == repr(values)


@pytest.mark.parametrize(
    "values",
    [
        1,
        "logspace(-3, 3)",
        [],
        {"from": 1, "to": 3},
        {"powers_of": 2, "from": 1},
        {"powers_of": 2, "from": 1, "to": 3, "step": 0},
        {"powers_of": 10, "from": 1, "to": 1000},
        {"powers_of": 2, "from": 1, "to": float("inf")},
    ],
)
def test_other_values_are_refused_before_any_fit(values):
    with pytest.raises(InputError, match=r"grid\.C"):
        samefold.compare(ROW_NUMBERS.X, ROW_NUMBERS.y, {"m": SVC()}, grids={"m": {"C": values}})


def test_settings_are_in_scikit_learns_order():
    grid = {"b": [1, 2, 3], "a": ["x", "y"], "c": [0, 1]}
    assert expand(grid) == list(ParameterGrid(grid))


def test_skipping_hopeless_settings_never_changes_the_choice():
    random, n_fits = np.random.default_rng(0), 0
    for seed in range(60):
        right = random.random((12, 30)) < random.uniform(0.5, 1.05, (12, 1))
        fails_on = {int(choice): int(random.integers(30)) for choice in random.choice(12, 3)}
        folds = make_inner_folds(ROW_NUMBERS, KFold(folds=3), seed)
        totals = sum(right[:, held_out].mean(axis=1) for _, held_out in folds)
        totals[list(fails_on)] = -1
        assert choose(right, fails_on=fails_on, seed=seed) == totals.round(9).argmax()
        n_fits += 36
    assert len(calls) < 0.8 * n_fits


def test_a_random_search_tries_distinct_settings_and_takes_the_best_of_them():
    right = np.arange(30) < np.arange(25)[:, None]
    drawn = []
    for seed in (0, 0, 1):
        calls.clear()
        chosen = choose(right, seed=seed, kind="random", settings=5)
        drawn.append({choice for choice, _ in calls})
        assert len(drawn[-1]) == 5 and chosen == max(drawn[-1])
    assert drawn[0] == drawn[1] != drawn[2]


def test_a_huge_grid_needs_a_random_search():
    grid = {key: np.linspace(0.1, 1, 100) for key in ("C", "gamma", "coef0")}
    arguments = (ROW_NUMBERS.X, ROW_NUMBERS.y, {"m": {"estimator": SVC(), "grid": grid}})
    with pytest.raises(InputError, match="1,000,000 settings"):
        samefold.compare(*arguments)
    results = samefold.compare(*arguments, search={"kind": "random", "settings": 2}, split=2)
    assert results.study.methods["m"].search.settings == 2
    assert (results.scores["status"] == "ok").all()


@pytest.mark.parametrize("n_rows", [300, 900])
def test_racing_finds_a_clear_winner_with_fewer_fits(n_rows):
    data = Dataset(np.arange(n_rows)[:, None] * 1.0, np.arange(n_rows) % 2)
    right = np.random.default_rng(0).random((48, n_rows)) < 0.6
    right[31] |= np.random.default_rng(1).random(n_rows) < 0.5
    assert choose(right, data, kind="racing") == 31
    assert {choice for choice, _ in calls} == set(range(48))
    assert sum(size for _, size in calls) < 0.45 * 48 * 2 * n_rows


def test_racing_goes_back_to_the_dropped_if_the_leaders_fail():
    right = np.arange(6)[:, None] < np.full(30, 3)
    last_row = int(make_inner_folds(ROW_NUMBERS, KFold(folds=3), 0)[-1][1][0])
    assert choose(right, fails_on=dict.fromkeys(range(3), last_row), kind="racing") == 3


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("needs", ["labels", "scores"])
@pytest.mark.parametrize(
    ("estimator", "grid"),
    [
        (SVC(class_weight="balanced"), {"C": [0.1, 100], "gamma": ["scale", "auto", 0.5]}),
        (ensemble.RandomForestClassifier(random_state=0), {"n_estimators": [5, 2]}),
        (ensemble.ExtraTreesClassifier(random_state=0), {"n_estimators": [2, 5]}),
        (ensemble.AdaBoostClassifier(random_state=0), {"n_estimators": [2, 5]}),
        (
            ensemble.GradientBoostingClassifier(subsample=0.5, random_state=0),
            {"n_estimators": [4, 2]},
        ),
        (ensemble.HistGradientBoostingClassifier(random_state=0), {"max_iter": [2, 4]}),
    ],
)
def test_shared_work_gives_the_outputs_of_separate_fits(estimator, grid, needs, n_classes):
    X, y = make_classification(120, 6, n_informative=4, n_classes=n_classes, random_state=0)
    settings, rows = expand(grid), Rows(X[:80], y[:80], X[80:], needs, n_classes)

    def build(setting):
        return clone(estimator).set_params(**setting)

    shared = dict(shared_outputs(estimator, settings, build, rows))
    for position, setting in enumerate(settings):
        expected = output_of(build(setting).fit(rows.X, rows.y), rows.X_test, needs)
        np.testing.assert_allclose(shared[position], expected, atol=1e-9)


def test_a_subclass_that_fits_in_its_own_way_takes_no_shortcut():
    class Renamed(SVC):
        pass

    class Changed(SVC):
        def fit(self, X, y):
            return super().fit(X**2, y)

    rows = Rows(ROW_NUMBERS.X, ROW_NUMBERS.class_codes(), ROW_NUMBERS.X, "labels", 2)
    for kind, n_shared in ((Renamed, 2), (Changed, 0)):
        shared = shared_outputs(kind(), [{"C": 1}, {"C": 2}], lambda s, k=kind: k(**s), rows)
        assert len(list(shared)) == n_shared


@pytest.mark.parametrize("resampler", [SMOTE(k_neighbors=2), RandomOverSampler()])
def test_a_resampler_acts_on_training_rows_alone(resampler):
    # Each row has a column of its own, so a made-up row shows which rows it came from.
    data = Dataset(np.eye(60), np.arange(60) % 5 == 0, groups=(np.arange(60) // 5).astype(str))
    steps = [Part(resampler, name="resampler")]
    recipe = Recipe(Part(Recorder), steps=steps, grid={"unused": [0, 1]}, scale="none")
    for split in make_splits(data, KFold(folds=3), 0):
        calls.clear()
        record = Fitter(recipe, data, 0, 0).run(split)
        assert record.resamplers == [type(resampler).__name__]
        assert len(calls) == 2 * 3 + 1
        for fitted, asked in calls:
            used, tested = np.flatnonzero(fitted.X_.any(axis=0)), asked.argmax(axis=1)
            assert fitted.y_.mean() == 0.5
            assert not set(used) & {*tested, *split.test}
            np.testing.assert_array_equal(asked, data.X[np.unique(tested)])
            if isinstance(resampler, RandomOverSampler):
                assert (fitted.groups_ == data.groups[fitted.X_.argmax(axis=1)]).all()
        np.testing.assert_array_equal(record.predictions.row, split.test)


def test_a_resamplers_counts_go_by_the_users_labels():
    data = Dataset(ROW_NUMBERS.X, np.array(["ill", "well"])[ROW_NUMBERS.class_codes()])
    steps = [Part(RandomOverSampler, {"sampling_strategy": {"well": 40}})]
    fitted = Model().fit(Recipe(Part(Recorder), steps=steps), {}, data, 0, {}).estimator_
    assert np.bincount(fitted.y_).tolist() == [15, 40]


def test_a_resampler_precedes_a_built_in_method_and_stays_out_of_the_saved_model(tmp_path):
    X, y = make_classification(100, 4, weights=[0.85], random_state=0)
    method = {"estimator": "lda", "steps": [SMOTE()], "grid": {"smote__k_neighbors": [1, 2]}}
    results = samefold.compare(X, y, {"m": method}, split=2, save_model="m", jobs=1)
    assert results.study.resamplers == {"m": ["SMOTE"]}
    assert results.study.settings.metric == "balanced_accuracy"
    results.save(tmp_path)
    assert len(samefold.load_model(tmp_path / "models" / "data.samefold").predict(X)) == 100


def test_choices_go_by_classes_encoded_width_balance_and_test_rows():
    def table(n_classes=2, **fields):
        return Dataset(np.zeros((1000, 2)), np.arange(1000) % n_classes, **fields)

    usual = set(suitable_methods(table(), None))
    assert {"random_forest", "boosting", "mlp", "majority"} < usual
    assert usual - set(suitable_methods(table(200), None)) == {"boosting", "fld4"}
    many_levels = table(categories={0: tuple(map(str, range(6000)))})
    assert usual - set(suitable_methods(many_levels, None)) == {"mlp", "fld4"}
    assert choose_metric(table()) == "accuracy"
    assert choose_split(table(is_test=np.arange(1000) > 900), None, None)[0]["kind"] == "fixed"
