"""Estimators get what they expect: groups, signs, scales and dense or sparse rows."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.feature_selection import RFECV
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

import samefold
from samefold.datasets.dataset import Dataset
from samefold.evaluation.fitting import load_fitter
from samefold.evaluation.model import Model
from samefold.evaluation.recipe import Part, Recipe
from samefold.planning.build import build_plan
from samefold.settings.conditions import Seeds, conditions_of
from samefold.settings.data import DatasetSettings
from samefold.settings.fits import fit_settings
from samefold.settings.loading import load_configuration
from samefold.settings.studies import StudySettings

RANDOM = np.random.default_rng(0)
Y = np.arange(60) % 2
X = RANDOM.normal(size=(60, 4)) + 2 * Y[:, None]
GROUPS = np.arange(60) // 6
shared_groups = []


class GroupWatcher(ClassifierMixin, BaseEstimator):
    """Every column holds the group."""

    def __init__(self, unused=0):
        self.unused = unused

    def fit(self, X, y):
        self.classes_, self.coef_, self.groups_ = np.unique(y), np.ones(X.shape[1]), set(X[:, 0])
        return self

    def predict(self, X):
        shared_groups.append(self.groups_ & set(X[:, 0]))
        return np.zeros(len(X), int)


class MixinAlone(ClassifierMixin):
    def fit(self, X, y):
        self.middle_ = np.median(X)

    def predict(self, X):
        return (np.median(X, axis=1) > self.middle_).astype(int)


def scores(X, method, **keywords):
    results = samefold.compare(X, Y, {"it": method}, split=3, jobs=1, progress=False, **keywords)
    assert (results.scores["status"] == "ok").all()
    return results.scores


@pytest.mark.parametrize(
    "search",
    [
        GridSearchCV(GroupWatcher(), {"unused": [0, 1]}),
        GridSearchCV(GroupWatcher(), {"unused": [0, 1]}, cv=GroupKFold(3)),
        make_pipeline(RFECV(GroupWatcher(), cv=3), LogisticRegression()),
    ],
)
def test_a_search_keeps_groups_apart(search):
    shared_groups.clear()
    data = Dataset(np.column_stack([GROUPS, GROUPS]) * 1.0, Y, groups=GROUPS.astype(str))
    Model().fit(Recipe(Part(search), scale="none"), {}, data, 0, {})
    assert shared_groups and not any(shared_groups)


def test_counts_reach_an_estimator_that_takes_no_negatives():
    counts = RANDOM.poisson(np.where(Y[:, None], [9, 9, 2, 2], [2, 2, 9, 9]))
    assert scores(counts, MultinomialNB())["accuracy"].mean() > 0.95


@pytest.mark.parametrize("unit", [1e160, 1e-170])
@pytest.mark.parametrize("container", [np.array, sparse.csr_array])
def test_extreme_units_change_nothing(unit, container):
    usual, extreme = (scores(container(rows), LogisticRegression()) for rows in (X, X * unit))
    assert extreme["accuracy"].tolist() == usual["accuracy"].tolist()


def test_a_class_with_the_mixin_alone_gets_dense_rows():
    assert scores(sparse.csr_array(X), MixinAlone())["accuracy"].mean() > 0.8


@pytest.mark.parametrize("method", ["rbf_svm", "linear_svm", "logistic"])
def test_a_bad_value_is_passed_over_for_our_estimators_too(method):
    found = scores(X, method, grids={"it": {"C": [-1, 1]}})
    assert set(found["params"]) == {'{"C": 1}'}
    assert found["message"].str.contains("1 of 2 settings failed").all()


def test_the_studys_metric_tunes():
    def share_of_zeros(truth, predicted):
        return np.mean(predicted == 0)

    grids = {"it": {"class_weight": [{0: 1, 1: 1}, {0: 1e4, 1: 1}]}}
    metric = {"function": share_of_zeros, "needs": "labels", "better": "higher"}
    for keywords, weight in (({}, "1,"), ({"metric": metric, "positive": 1}, "10000")):
        chosen = scores(X, LogisticRegression(), grids=grids, **keywords)["params"]
        assert chosen.str.contains(f'"0": {weight}').all()


def test_only_a_metric_that_tunes_changes_the_fits(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def fits(**keys):
        study = {"datasets": ["iris"], "methods": ["knn", "lda"]} | keys
        Path("s.yaml").write_text(json.dumps({"studies": {"s": study}}))
        jobs = build_plan(load_configuration([Path("s.yaml")])).of_rule("fit_block")
        return {job.title.split()[1]: job.outputs for job in jobs}

    own = {"function": "sklearn.metrics.jaccard_score", "needs": "labels", "better": "higher"}
    plain, by_auc = fits(), fits(metric="roc_auc")
    assert fits(metrics=["roc_auc", "brier", own]) == plain
    assert by_auc["lda"] == plain["lda"] and by_auc["knn"] != plain["knn"]


def test_a_square_mat_file_is_scaled_alike_for_all_methods():
    data = Dataset(RANDOM.random((60, 16)), Y, column_major=True)
    study = StudySettings(datasets=["d"], methods=["lda", "rmmdlge"])
    for name in study.methods:
        settings = fit_settings(
            study,
            DatasetSettings(path="d"),
            load_configuration().settings.methods[name],
            method_name=name,
            condition=conditions_of(study)[0],
            seeds=Seeds(0, "d"),
            may_take_criterion=False,
        )
        assert load_fitter(settings, data).recipe.scale == "standard"
