import importlib
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import sem

from samefold.evaluation.influence import Population, evidence_of
from samefold.evaluation.predictions import Predictions
from samefold.metrics.built_in import BUILT_IN
from samefold.report.statistics.design import make_design
from samefold.report.statistics.variance import Errors, errors_of, spread_of_pairs


def evidence(name, truth, output, split):
    row = np.arange(len(truth))
    tests = Predictions(split, split, row, truth, output, output if output.ndim == 2 else None)
    return evidence_of(BUILT_IN[name], tests, Population(2, 1, row, "fixed"))


def compare(name, truth, outputs, design):
    found = [evidence(name, truth, output, design.split) for output in outputs]
    values, moves = map(np.array, zip(*found, strict=True))
    errors = errors_of(spread_of_pairs(values, moves, design), design)
    return Errors(*(matrix[0, 1] for matrix in errors))


def one_test_set(n_rows, seeds=1, groups=None):
    split, row = np.divmod(np.arange(seeds * n_rows), n_rows)
    return make_design("fixed", split, row, n_train=1000, n_test=n_rows, groups=groups)


def guesses(n_rows, seed=0):
    truth, *outputs = np.random.default_rng(seed).integers(2, size=(3, n_rows))
    return truth, np.array(outputs)


def test_auc_on_one_test_set_has_delongs_error():
    rng = np.random.default_rng(0)
    truth = (rng.random(120) < 0.25).astype(int)
    scores = (truth + rng.normal(size=120) + rng.normal(size=(2, 120))).round(1)
    wins = [np.sign(s[truth == 1, None] - s[truth == 0]) / 2 for s in scores]
    gains = wins[0] - wins[1]
    delong = np.hypot(sem(gains.mean(axis=0)), sem(gains.mean(axis=1)))
    found = compare("roc_auc", truth, np.stack([-scores, scores], axis=2), one_test_set(120))
    assert found.error == pytest.approx(delong)
    assert found.freedom == pytest.approx(119)


def test_accuracy_on_one_test_set_has_the_paired_t_tests_error():
    truth, outputs = guesses(80)
    gains = (outputs[0] == truth).astype(int) - (outputs[1] == truth)
    found = compare("accuracy", truth, outputs, one_test_set(80))
    assert found.error == found.least == pytest.approx(sem(gains))


def test_copies_in_a_group_and_seeds_that_change_nothing_add_no_evidence():
    truth, outputs = guesses(40)
    alone = compare("accuracy", truth, outputs, one_test_set(40))
    for design in (one_test_set(120, groups=np.arange(120) % 40), one_test_set(40, seeds=3)):
        found = compare("accuracy", np.tile(truth, 3), np.tile(outputs, 3), design)
        assert found == pytest.approx(alone)


def test_more_seeds_help_only_a_method_that_they_change():
    truth, outputs = np.zeros(400, int), guesses(400)[1]
    found = compare("accuracy", truth, outputs, one_test_set(100, seeds=4))
    assert found.least < found.error / 2


def test_identical_methods_are_given_one_rows_doubt():
    truth, outputs = guesses(50)
    found = compare("macro_f1", truth, outputs[[0, 0]], one_test_set(50))
    assert found.error == pytest.approx(1 / 50)


def test_one_group_allows_no_test():
    design = one_test_set(30, groups=np.zeros(30, int))
    assert np.isnan(compare("accuracy", *guesses(30), design).error)


def test_ordered_rows_count_in_stretches_within_their_folds():
    row = np.concatenate([s + np.random.default_rng(s).permutation(450) for s in (0, 450)])
    design = make_design("ordered", row // 450, row, n_train=450, n_test=450)
    assert np.array_equal(design.unit, row // 45)


@pytest.fixture
def benchmark(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return importlib.import_module("error_rates")


def test_the_benchmark_takes_samefolds_influences(benchmark):
    rng = np.random.default_rng(0)
    truth, scores = np.arange(40) % 2, rng.normal(size=(1, 40)).round(1)
    compiled = importlib.import_module("simulation.learners").accuracy_and_auc
    _, found = compiled(scores, truth, np.array([0, 20, 40]))
    outputs = {"accuracy": (scores[0] > 0).astype(int), "roc_auc": np.outer(scores, [-1, 1])}
    for moves, (name, output) in zip(found, outputs.items(), strict=True):
        assert moves[0] == pytest.approx(evidence(name, truth, output, np.arange(40) // 20)[1])


def test_error_rates_and_power_on_a_few_trials(benchmark):
    schemes = ["5 folds × 2", "half × 4", "5 per class × 10", "groups, 5 folds × 2"]
    problem = importlib.import_module("simulation.problems").TUNING["plain"]
    for name, outcome in benchmark.simulate(problem, schemes, [1, 1, 2.5], range(200)).items():
        ours, _ = benchmark.false_alarms(outcome)[..., 0].mean(axis=1)
        assert 0.005 < ours.mean() < 0.05, name
        if name == "half × 4":
            ours, peer = benchmark.gaps_found(outcome)[0].mean(axis=(1, 2))
            assert ours > 4 * peer > 0
