"""The usual scores of predicted class codes, as scikit-learn defines them."""

import numpy as np


def score(truth: np.ndarray, predicted: np.ndarray) -> dict[str, float]:
    n_classes = max(truth.max(), predicted.max()) + 1
    actual = np.bincount(truth, minlength=n_classes)
    called = np.bincount(predicted, minlength=n_classes)
    right = np.bincount(truth[truth == predicted], minlength=n_classes)
    present, involved = actual > 0, actual + called > 0
    return {
        "accuracy": float(right.sum() / len(truth)),
        "balanced_accuracy": float(np.mean(right[present] / actual[present])),
        "macro_f1": float(np.mean(2 * right[involved] / (actual + called)[involved])),
    }
