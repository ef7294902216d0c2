from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import jaccard_score

from samefold.metrics.built_in import BUILT_IN, TABLE
from samefold.metrics.metric import Metric
from samefold.report.statistics import influence
from samefold.report.statistics.design import make_design
from samefold.report.statistics.variance import spread_of_pairs


def predictions(metric, n_classes, n_rows, seed=0):
    rng = np.random.default_rng(seed)
    truth = np.arange(n_rows) % n_classes
    weights = rng.integers(1, 8, (n_rows, n_classes)) + 2 * np.eye(n_classes)[truth]  # with ties
    output = weights / weights.sum(axis=1, keepdims=True)
    if metric.needs == "labels":
        output = output.argmax(axis=1)
    return influence.Tests(truth, output, n_classes, 1 if n_classes == 2 else None)


def by_leaving_out(metric, tests, design):
    def score(rows):
        return metric.score(tests.truth[rows], tests.output[rows], *tests[2:])

    found = []
    for test, split in enumerate(design.split):
        rows = np.flatnonzero(design.split == split)
        found.append((score(rows) - score(rows[rows != test])) * (1 - 1 / len(rows)))
    return np.array(found)


def two_splits(n_rows):
    rows = np.arange(n_rows)
    return make_design("random", (rows >= 0.4 * n_rows).astype(int), rows, n_rows / 2)


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("metric", TABLE, ids=lambda metric: metric.name)
def test_influence_is_the_jackknifes(metric, n_classes, monkeypatch):
    monkeypatch.setattr(influence, "BATCH", 10)
    tests, design = predictions(metric, n_classes, 150), two_splits(150)
    expected = by_leaving_out(metric, tests, design)
    share = 0.03 if metric.name == "roc_auc" else 1e-9  # DeLong scales a little differently
    found = influence.influences(metric, tests, influence.design_for(metric, design))
    assert found == pytest.approx(expected, abs=share * np.abs(expected).max())


def test_a_declared_function_of_labels():
    def jaccard(truth, predicted, positive):
        return jaccard_score(truth, predicted, average="macro")

    metric = Metric("jaccard", "Jaccard", of_rows=jaccard)
    tests, design = predictions(metric, 3, 30), two_splits(30)
    found = influence.influences(metric, tests, design)
    assert found == pytest.approx(by_leaving_out(metric, tests, design))


def test_a_declared_function_of_scores_gets_the_closed_forms_error():
    auc = BUILT_IN["roc_auc"]
    declared = replace(auc, of_rows=lambda *arguments: auc.of_rows(*arguments))
    folds = np.concatenate([np.random.default_rng(s).permutation(600) for s in range(2)])
    design = make_design("random", np.arange(1200) // 120, folds, 480)
    ratios = []
    for seed in range(4):
        tests = predictions(auc, 2, 600, seed)
        tests = tests._replace(truth=tests.truth[folds], output=tests.output[folds])
        values = [auc.score(tests.truth[s], tests.output[s], 2, 1) for s in design.slices]
        errors = []
        for metric in (auc, declared):
            used = influence.design_for(metric, design)
            moves = influence.influences(metric, tests, used)
            spread = spread_of_pairs(np.outer([1, 0], values), np.outer([1, 0], moves), used)
            errors.append(np.sqrt(spread.units[0, 1]))
        assert used.n_units == influence.N_BUCKETS
        ratios.append(errors[1] / errors[0])
    assert np.mean(ratios) == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize("name", ["sensitivity", "roc_auc", "pr_auc"])
def test_a_splits_only_positive_row_carries_its_deviation(name):
    metric = BUILT_IN[name]
    tests = predictions(metric, 2, 60)._replace(truth=(np.arange(60) % 10 == 0).astype(int))
    design = make_design("random", np.arange(60) // 10, np.arange(60), 50)
    moves = influence.influences(metric, tests, design)
    assert np.array_equal(np.isnan(moves), tests.truth == 1)
    values = np.array([metric.score(tests.truth[s], tests.output[s], 2, 1) for s in design.slices])
    spread = spread_of_pairs(np.outer([1, 0], values), np.array([moves, np.zeros(60)]), design)
    assert spread.units[0, 1] >= values.var() / 6 > 0
