"""Results that release 0.1.0 stored. Never make these files anew: they stand for users' folders."""

from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import matthews_corrcoef, roc_auc_score

import samefold

FOLDER = Path(__file__).with_name("format_1")


def mean_over_folds(results, score):
    return np.mean([score(rows) for _, rows in results.predictions("t", "lda").groupby("fold")])


def shown_for_lda(table):
    return float(table.set_index("Method").loc["LDA"].iloc[0].split()[0].replace("−", "-"))


def test_they_rank_and_give_the_metrics_that_their_outputs_allow():
    results = samefold.load_results(FOLDER)
    assert results.ranking["mean"].tolist() == pytest.approx([0.6111] * 2, abs=1e-4)
    assert results.answer
    assert shown_for_lda(results.table("training_accuracy")) == pytest.approx(0.6944)

    mcc = mean_over_folds(results, lambda rows: matthews_corrcoef(rows["truth"], rows["predicted"]))
    assert shown_for_lda(results.table("mcc")) == pytest.approx(mcc, abs=1e-3)
    outputs = results.outputs("t", "lda", "clean").by_split()
    auc = np.mean([roc_auc_score(part.truth, part.probabilities[:, 1]) for part in outputs])
    assert shown_for_lda(results.table("roc_auc")) == pytest.approx(100 * auc, abs=0.01)
