import subprocess
import sys

import numpy as np
import pytest
from scipy.stats import gmean
from sklearn import metrics as reference

from samefold.metrics.built_in import BUILT_IN
from samefold.metrics.metric import Counts, count_classes

NAMES = np.array(["ash", "birch", "cedar", "elm"])


def predictions(n_classes, seed):
    """Scores are coarse, so that there are ties."""
    rng = np.random.default_rng(seed)
    truth = rng.permutation(np.arange(90) ** 2 // 7 % n_classes)
    weights = rng.integers(1, 4, (90, n_classes)) + 1.0 * np.eye(n_classes)[truth]
    probabilities = weights / weights.sum(axis=1, keepdims=True)
    return truth, probabilities.argmax(axis=1), probabilities


def expected_scores(truth, predicted, probabilities, positive):
    names = NAMES[: probabilities.shape[1]]
    y, called = names[truth], names[predicted]
    classes = range(len(names)) if positive is None else [positive]
    options = {"average": "macro"} if positive is None else {"pos_label": names[positive]}
    if positive is None:
        auc = reference.roc_auc_score(y, probabilities, multi_class="ovr")
        brier = ((probabilities - np.eye(len(names))[truth]) ** 2).sum(axis=1).mean()
    else:
        auc = reference.roc_auc_score(y == names[positive], probabilities[:, positive])
        brier = reference.brier_score_loss(y, probabilities[:, positive], **options)
    return {
        "accuracy": reference.accuracy_score(y, called),
        "balanced_accuracy": reference.balanced_accuracy_score(y, called),
        "macro_f1": reference.f1_score(y, called, average="macro"),
        "f1": reference.f1_score(y, called, **options),
        "precision": reference.precision_score(y, called, zero_division=0, **options),
        "sensitivity": reference.recall_score(y, called, **options),
        "specificity": np.mean(
            [reference.recall_score(truth != c, predicted != c) for c in classes]
        ),
        "g_mean": gmean(reference.recall_score(y, called, average=None)),
        "mcc": reference.matthews_corrcoef(y, called),
        "kappa": reference.cohen_kappa_score(y, called),
        "roc_auc": auc,
        "pr_auc": np.mean(
            [reference.average_precision_score(truth == c, probabilities[:, c]) for c in classes]
        ),
        "log_loss": reference.log_loss(y, probabilities),
        "brier": brier,
    }


@pytest.mark.parametrize("constant", [False, True])
@pytest.mark.parametrize(("n_classes", "positive"), [(2, 0), (2, 1), (4, None)])
def test_every_metric_equals_scikit_learns(n_classes, positive, constant):
    truth, predicted, probabilities = predictions(n_classes, seed=n_classes)
    if constant:
        predicted = np.zeros_like(truth)
        probabilities = np.eye(n_classes)[predicted]
    found = {
        name: metric.score(
            truth, predicted if metric.needs == "labels" else probabilities, n_classes, positive
        )
        for name, metric in BUILT_IN.items()
    }
    assert found == pytest.approx(expected_scores(truth, predicted, probabilities, positive))


def test_label_metrics_take_stacks_of_weighted_counts():
    each = [count_classes(*predictions(4, seed)[:2], 4) for seed in range(3)]
    stack = Counts(*np.stack(each, axis=1) / 7)
    for metric in BUILT_IN.values():
        if metric.of_counts:
            singly = [float(metric.of_counts(counts, None)) for counts in each]
            assert metric.of_counts(stack, None) == pytest.approx(singly)


@pytest.mark.parametrize("name", ["sensitivity", "roc_auc", "pr_auc"])
def test_test_rows_without_the_positive_class_give_no_score(name):
    truth, metric = np.zeros(4, int), BUILT_IN[name]
    output = truth if metric.needs == "labels" else np.ones((4, 2))
    assert np.isnan(metric.score(truth, output, 2, positive=1))


def test_the_table_loads_without_numpy():
    code = "import sys, samefold.metrics.built_in; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
