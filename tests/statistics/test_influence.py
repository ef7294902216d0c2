from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import jaccard_score

from samefold.evaluation import influence
from samefold.evaluation.influence import Population, buckets_of, evidence_of
from samefold.evaluation.predictions import Predictions
from samefold.metrics.built_in import BUILT_IN, TABLE
from samefold.metrics.metric import Metric
from samefold.report.statistics.design import make_design
from samefold.report.statistics.variance import spread_of_pairs


def predictions(n_classes, fold, seed=0):
    rng, row = np.random.default_rng(seed), np.arange(len(fold))
    truth = row % n_classes
    weights = rng.integers(1, 8, (len(row), n_classes)) + 2 * np.eye(n_classes)[truth]  # with ties
    shares = weights / weights.sum(axis=1, keepdims=True)
    return Predictions(0 * fold, fold, row, truth, shares.argmax(axis=1), probabilities=shares)


def population(n_classes, n_rows):
    return Population(n_classes, 1 if n_classes == 2 else None, np.arange(n_rows), "kfold")


def by_leaving_out(metric, tests, n_classes):
    def score(rows):
        return tests.take(rows).score(metric, *population(n_classes, 0)[:2])

    found = []
    for test, fold in enumerate(tests.fold):
        rows = np.flatnonzero(tests.fold == fold)
        found.append((score(rows) - score(rows[rows != test])) * (1 - 1 / len(rows)))
    return np.array(found)


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("metric", TABLE, ids=lambda metric: metric.name)
def test_influence_is_the_jackknifes(metric, n_classes, monkeypatch):
    monkeypatch.setattr(influence, "BATCH", 10)
    tests = predictions(n_classes, np.repeat([0, 1], [60, 90]))
    expected = by_leaving_out(metric, tests, n_classes)
    share = 0.03 if metric.name == "roc_auc" else 1e-9  # DeLong scales a little differently
    found = evidence_of(metric, tests, population(n_classes, 150)).influence
    assert found == pytest.approx(expected, abs=share * np.abs(expected).max())


def test_a_declared_function_of_labels():
    def jaccard(truth, predicted, positive):
        return jaccard_score(truth, predicted, average="macro")

    metric = Metric("jaccard", "Jaccard", of_rows=jaccard)
    tests = predictions(3, np.repeat([0, 1], [12, 18]))
    found = evidence_of(metric, tests, population(3, 30)).influence
    assert found == pytest.approx(by_leaving_out(metric, tests, 3))


def error_from_rows(metric, tests, groups=None):
    values, moves = evidence_of(metric, tests, population(2, len(tests.row)))
    design = make_design("random", tests.fold, tests.row, n_train=4, n_test=1, groups=groups)
    spread = spread_of_pairs(np.outer([1, 0], values), np.outer([1, 0], moves), design)
    return np.sqrt(spread.units[0, 1])


def test_a_declared_function_of_scores_gets_the_closed_forms_error():
    auc = BUILT_IN["roc_auc"]
    declared = replace(auc, of_rows=lambda *arguments: auc.of_rows(*arguments))
    trials = [predictions(2, np.arange(600) // 120, seed) for seed in range(6)]
    buckets = buckets_of(np.arange(600))
    ratios = [error_from_rows(declared, t, buckets) / error_from_rows(auc, t) for t in trials]
    assert np.mean(ratios) == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize("name", ["sensitivity", "roc_auc", "pr_auc"])
def test_a_splits_only_positive_row_carries_its_deviation(name):
    tests = replace(predictions(2, np.arange(60) // 10), truth=1 * (np.arange(60) % 10 < 1))
    values = [split.score(BUILT_IN[name], 2, 1) for split in tests.by_split()]
    assert error_from_rows(BUILT_IN[name], tests) ** 2 >= np.var(values) / 6 > 0
