"""`samefold.compare`: what it takes, what it refuses, and what it returns."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_transformer
from sklearn.datasets import make_classification
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as LDA
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import jaccard_score
from sklearn.model_selection import KFold, ShuffleSplit, TimeSeriesSplit, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC

import samefold
from samefold.errors import InputError
from samefold.report.items import Table

X, CODES = make_classification(90, 5, weights=[0.65], flip_y=0.15, random_state=0)
Y = np.array(["control", "case"])[CODES]
FRAME = pd.DataFrame(X, columns=list("abcde")).assign(site=["north", "south", None] * 30)
FOLDS = KFold(3, shuffle=True, random_state=0)


def compare(*arguments, **keywords):
    return samefold.compare(*arguments, **{"split": 3, "jobs": 1, "progress": False} | keywords)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


class Broken(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        raise ValueError("<no>")

    def predict(self, X):
        return X


def test_scores_equal_scikit_learns_and_nothing_is_written():
    names = {"roc_auc": "roc_auc", "f1": "f1", "log_loss": "neg_log_loss", "jaccard": "jaccard"}
    own = {"function": jaccard_score, "name": "jaccard", "needs": "labels", "better": "higher"}
    model = LogisticRegression()
    results = compare(X, Y, [model], split=FOLDS, metrics=["roc_auc", "f1", "log_loss", own])
    pipeline = make_pipeline(StandardScaler(), model)
    expected = cross_validate(pipeline, X, CODES, cv=FOLDS, scoring=names)
    for name in names:
        np.testing.assert_allclose(results.scores[name], abs(expected[f"test_{name}"]), atol=1e-8)
    assert not hasattr(model, "coef_")
    assert not list(Path().iterdir())


def test_the_lowest_loss_leads_and_a_method_without_probabilities_loses_that_score_alone():
    methods = {"flat": LogisticRegression(C=1e-6), "good": LogisticRegression(), "svm": SVC()}
    results = compare(X, Y, methods, metric="brier", reference="flat")
    assert results.ranking["method"].tolist() == ["good", "flat", "svm"]
    means = results.ranking.set_index("method")["mean"]
    difference = results.differences.set_index("method").loc["good"]
    assert difference["difference"] == pytest.approx(means["good"] - means["flat"])
    assert difference["low"] < difference["difference"] < difference["high"]
    of_svm = results.scores.query("method == 'svm'")
    assert of_svm["brier"].isna().all() and of_svm["accuracy"].notna().all()


def test_containers_give_the_same_scores():
    given = [X, X.tolist(), pd.DataFrame(X), sparse.coo_matrix(X), X.astype(object)]
    scores = [compare(rows, list(Y), [LDA()]).scores["accuracy"].tolist() for rows in given]
    assert all(found == scores[0] for found in scores)


def test_a_pipeline_that_picks_columns_gets_the_frame_without_dropped_ones():
    picker = make_column_transformer((OneHotEncoder(), ["site"]), remainder="passthrough")
    pipeline = make_pipeline(picker, LogisticRegression())
    results = compare(FRAME.assign(leak=CODES), Y, [pipeline], split=FOLDS, drop="leak")
    expected = cross_validate(pipeline, FRAME, Y, cv=FOLDS)["test_score"]
    np.testing.assert_allclose(results.scores["accuracy"], expected)


def test_a_test_set_is_tested_once():
    results = compare(FRAME[:60], Y[:60], [LDA()], split=None, test=(FRAME[60:], Y[60:]))
    assert results.scores[["n_train", "n_test"]].to_numpy().tolist() == [[60, 30]]


@pytest.mark.parametrize("by_name", [False, True])
def test_groups_stay_together(by_name):
    groups = np.arange(90) // 3
    rows = FRAME.assign(visit=groups) if by_name else FRAME
    results = compare(rows, Y, {"lda": LDA()}, groups="visit" if by_name else groups)
    tested = results.predictions("data", "lda", results.conditions[0])
    assert (tested.groupby(groups[tested["row"]])["fold"].nunique() == 1).all()
    assert results.study.datasets["data"].n_features == [6]


def test_times_are_no_feature_and_may_be_dates():
    dates = pd.Series(pd.date_range("2020-01-01", periods=90)[::-1])

    def latest(model, train, test):
        return {"gap": abs(train.data.order + train.rows - 89).max(), "width": train.X.shape[1]}

    for rows, order in ((X, dates), (pd.DataFrame(X).assign(day=dates), "day")):
        scores = compare(rows, Y, [LDA()], order=order, metrics=[latest]).scores
        assert (scores["gap"] == 0).all() and (scores["width"] == 5).all()


def test_tuning_follows_the_time_of_a_time_series_split():
    def is_ordered(model, train, test):
        return (train.data.order == train.rows).all()

    results = compare(X, Y, [LDA()], split=TimeSeriesSplit(2), metrics=[is_ordered])
    assert results.scores["is_ordered"].tolist() == [1, 1]


def test_a_named_column_gives_the_split():
    rows = FRAME.assign(p=["train", "test", "train"] * 30)
    scores = compare(rows, Y, [LDA()], split={"kind": "fixed", "column": "p"}).scores
    assert scores[["n_train", "n_test"]].to_numpy().tolist() == [[60, 30]]


def test_listed_positions_count_the_rows_as_given():
    y = np.r_[["rare"] * 2, Y[2:]]
    results = compare(X, y, {"m": LDA()}, split=[(range(40), range(40, 60))], min_class_size=5)
    assert results.predictions("data", "m")["truth"].tolist() == list(y[40:60] == "control")
    assert "use 58 of the 88 rows" in results.notes[-1]


def squares(rows):
    return np.hstack([rows, rows**2])


def test_features_are_a_function_and_a_saved_model_keeps_text_labels():
    y = CODES.astype(str)
    results = compare(X, y, {"m": LDA()}, split=FOLDS, features=squares, save_model="m")
    expected = cross_validate(LDA(), squares(X), y, cv=FOLDS)["test_score"]
    np.testing.assert_allclose(results.scores["accuracy"], expected)
    results.save("out")
    model = samefold.load_model("out/models/data.samefold", trust=f"{__name__}.squares")
    assert model.predict(X).tolist() == LDA().fit(squares(X), y).predict(squares(X)).tolist()


def test_overlapping_test_sets_count_as_repeats():
    results = compare(X, Y, [LDA()], split=ShuffleSplit(3, test_size=0.5))
    assert results.scores["repeat"].tolist() == [0, 1, 2]


def test_a_grid_may_hold_objects():
    pipeline = make_pipeline(StandardScaler(), SVC())
    grid = {"svc": [SVC(C=1e-6), LDA()]}
    results = compare(X, Y, {"mine": pipeline}, grids={"mine": grid})
    assert results.scores["params"].str.contains("LinearDiscriminantAnalysis").all()


def test_a_built_in_method_takes_steps_and_fixed_parameters():
    def seen(model, train, test):
        return {"width": train.X.shape[1], "neighbours": model.n_neighbors}

    steps = [{"estimator": PCA, "params": {"whiten": True}}]
    params = {"n_neighbors": 2, "pca__n_components": 3}
    method = {"estimator": "knn", "steps": steps, "params": params}
    scores = compare(X, Y, {"mine": method}, metrics=[seen]).scores
    assert set(scores["width"]) == {3} and set(scores["neighbours"]) == {2}


def test_a_grids_single_value_holds_where_nothing_can_be_tuned():
    grid = {"kernel": ["linear"], "C": [1, 2]}
    results = compare(
        X, Y, {"m": SVC()}, grids={"m": grid}, split={"kind": "per_class", "train": 1}
    )
    assert results.scores["params"].tolist() == ['{"kernel": "linear"}']


def test_a_studys_other_keys_are_keywords():
    def width(model, train, test):
        return train.X.shape[1]

    def widths(results):
        found = [results.kept("data", "lda", name, 0, 0)["width"] for name in results.conditions]
        return Table("widths", pd.DataFrame({"width": np.array(found)}), "Widths.")

    results = compare(
        X,
        Y,
        ["lda", "majority"],
        views={"left": 2, "right": 3},
        view_subsets=["all", "left"],
        noise=[{"kind": "none"}, {"kind": "label", "level": 0.2}],
        claims=[{"method": "lda", "beats": "majority"}],
        keep=[width],
        figures=[widths],
    )
    assert sorted(results.table("widths")["width"].astype(int)) == [2, 2, 5, 5]
    assert len(results.table("claims")) == 1


def test_a_failure_is_a_row_and_a_warning_and_text_stays_text():
    with pytest.warns(UserWarning, match="3 fits of 'bad' failed"):
        results = compare(X, Y, {"bad": Broken(), "<i>": LDA()})
    assert results.ranking["method"].tolist() == ["<i>", "bad"]
    html = results._repr_html_()
    assert "&lt;i&gt;" in html and "&lt;no&gt;" in html and "<i>" not in html


def test_the_sessions_random_state_is_left_alone():
    np.random.seed(5)
    compare(X, Y, [LDA()])
    assert np.random.random() == np.random.RandomState(5).random()


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"y": Y[:-1]}, "X has 90 rows"),
        ({"X": FRAME, "y": pd.Series(Y)[::-1]}, "different orders"),
        ({"X": FRAME, "order": pd.Series(range(90))[::-1]}, "different orders"),
        ({"features": lambda rows: rows - rows.mean(axis=0)}, "learns from other samples"),
        ({"seed": None}, "whole number"),
        ({"grids": [{"C": [1]}]}, "dictionary"),
        ({"claims": [{"method": "mine", "beats": "mine", "datasets": ["x"]}]}, "claims"),
        ({"methods": ["rbf_smv"]}, "rbf_svm"),
        ({"methods": ["no_such_module.Mine"]}, "Cannot import"),
        ({"methods": [{"estimator": "lda", "steps": [SVC()]}]}, "no `fit_transform`"),
        ({"methods": [{"estimator": "knn", "params": {"k": 1}}]}, "no parameter 'k'"),
        ({"methods": [StandardScaler()]}, "no `predict`"),
        ({"grids": {"mine": {"c": [1]}}}, "no parameter 'c'"),
        ({"grids": {"other": {"C": [1]}}}, "no method"),
        ({"metric": "rocauc"}, "roc_auc"),
        ({"metric": lambda model, train, test: 0}, "which way is better"),
        ({"metrics": [{"function": lambda y: 0, "needs": "labels"}]}, "lambda"),
        ({"positive": "ill"}, "not a class"),
        ({"sale": "none"}, "scale"),
        ({"split": FOLDS, "groups": np.arange(90) // 3}, "both sides"),
    ],
)
def test_bad_arguments_are_refused(keywords, message):
    with pytest.raises(InputError, match=message):
        compare(**{"X": X, "y": Y, "methods": {"mine": SVC()}} | keywords)


def test_saved_results_and_models_open_again():
    Path("out").mkdir()
    Path("out/notes.txt").write_text("mine")
    results = compare(FRAME, CODES, {"lda": LDA(), "svm": SVC()}, save_model="lda")
    assert results.save("out").is_file()
    assert Path("out/notes.txt").read_text() == "mine"

    loaded = samefold.load_results("out")
    pd.testing.assert_frame_equal(loaded.ranking, results.ranking)
    assert loaded.answer == results.answer
    scored_at_once = compare(FRAME, CODES, {"lda": LDA(), "svm": SVC()}, metrics=["roc_auc"])
    pd.testing.assert_frame_equal(loaded.table("roc_auc"), scored_at_once.table("roc_auc"))

    model = samefold.load_model("out/models/data.samefold")
    encoded = pd.get_dummies(FRAME, dummy_na=True)
    expected = LDA().fit(encoded, CODES)
    shuffled = FRAME[FRAME.columns[::-1]]
    np.testing.assert_array_equal(model.predict(shuffled), expected.predict(encoded))
    np.testing.assert_allclose(model.predict_proba(shuffled), expected.predict_proba(encoded))
