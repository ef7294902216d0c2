"""The hybrid SVM's prediction and training time, against what a user would pick instead.

All train on the same standardised 70% of each table, on one thread. Both RBF SVMs use the setting
that `rbf_svm` chooses on those rows, and Nystroem's features use its gamma. Slow predictors are
timed on as many of the 100,000 rows as take them about 0.3 s, and their times are scaled.
"""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np
from common import cpu_seconds, evaluate, keel_table, print_table
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.kernel_approximation import Nystroem
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC
from threadpoolctl import threadpool_limits

from samefold import HybridLinearSVC, LinearSVMTree
from samefold.evaluation.splits import make_splits
from samefold.methods.baselines.rbf_svm import GaussianSVM

DATASETS = ("banana", "ring", "phoneme", "magic", "spambase")
SPLIT = {"kind": "holdout", "train": 0.7}
ROWS = 100_000
SECONDS_PER_TIMING = 0.3
OURS = "HybridLinearSVC"


def contestants(tuned: dict[str, Any], X: np.ndarray) -> dict[str, Any]:
    gamma = tuned["gamma_factor"] / (X.shape[1] * X.var())
    features = Nystroem(gamma=gamma, n_components=300, random_state=0)
    return {
        OURS: HybridLinearSVC(random_state=0),
        "SVC": SVC(C=tuned["C"], gamma=gamma),
        "rbf_svm": GaussianSVM(**tuned),
        "Nystroem (300) + LinearSVC": make_pipeline(features, LinearSVC(C=tuned["C"], tol=1e-3)),
        "HistGradientBoosting": HistGradientBoostingClassifier(random_state=0),
        "LinearSVMTree": LinearSVMTree(random_state=0),
        "LinearSVC": LinearSVC(),
    }


def prediction_times(model: Any, many: np.ndarray) -> list[float]:
    """Milliseconds for all of `many`, and microseconds for one row."""
    per_row = cpu_seconds(lambda: model.predict(many[:500]), runs=2) / 500
    timed = many[: max(500, int(SECONDS_PER_TIMING / per_row))]
    batch = cpu_seconds(lambda: model.predict(timed), runs=3) * len(many) / len(timed)
    single = cpu_seconds(lambda: [model.predict(row[None]) for row in many[:30]], runs=3) / 30
    return [1e3 * batch, 1e6 * single]


def measure(name: str) -> Iterator[tuple[str, list[float]]]:
    data = keel_table(name)
    split, y = make_splits(data, SPLIT, 0)[0], data.class_codes()
    X = StandardScaler().fit(data.X[split.train]).transform(data.X)
    many = X[np.resize(split.test, ROWS)]
    rbf = evaluate("rbf_svm", data, SPLIT)[0]
    for method, model in contestants(rbf.params, X[split.train]).items():
        start = time.process_time()
        model.fit(X[split.train], y[split.train])
        fit = time.process_time() - start
        accuracy = 100 * model.score(X[split.test], y[split.test])
        yield method, [*prediction_times(model, many), fit, accuracy]


if __name__ == "__main__":
    with threadpool_limits(1):
        for estimator in (HybridLinearSVC(), LinearSVMTree(), GaussianSVM()):  # compile
            estimator.fit(np.arange(40.0).reshape(20, 2), np.arange(20) // 10)
        measured = [dict(measure(name)) for name in DATASETS]
    by_method = {method: np.array([own[method] for own in measured]) for method in measured[0]}
    titles = [f"Predict {ROWS:,} rows (ms)", "Predict one row (µs)", "Fit (s)"]
    for column, (title, digits) in enumerate(zip(titles, (1, 1, 2), strict=True)):
        print_table(
            [title, *DATASETS, "Median ratio to the hybrid"],
            (
                [
                    method,
                    *(f"{value:,.{digits}f}" for value in values[:, column]),
                    f"{np.median(values[:, column] / by_method[OURS][:, column]):.2f}",
                ]
                for method, values in by_method.items()
            ),
        )
    print_table(
        ["Accuracy (%)", *DATASETS, "Mean"],
        (
            [method, *(f"{value:.1f}" for value in [*values[:, 3], values[:, 3].mean()])]
            for method, values in by_method.items()
        ),
    )
    print("The hybrid's fit includes choosing its settings; the other fits are of one setting.")
