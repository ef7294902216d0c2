"""UMGLSRM's time on half of Mfeat, and its memory on large sparse views."""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
from common import cpu_seconds, downloaded, print_table
from scipy import sparse
from sklearn.multiclass import OneVsOneClassifier
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

from samefold import UMGLSRM, UniversumSVC
from samefold.datasets.sources import mfeat
from samefold.features.scaling import Scaler
from samefold.methods.folds import per_class

DOCUMENTS, WORDS, LANGUAGES, TOPICS, LENGTH = 20_000, 20_000, 5, 6, 60


def time_on_mfeat() -> None:
    data = mfeat.load(downloaded("mvlearn"))
    y, views = data.class_codes(), data.widths
    train, test = per_class(y, 0.5, seed=0)
    X = Scaler("views", views).fit(data.X[train]).transform(data.X)
    models = {
        "scikit-learn's LinearSVC, one versus one": OneVsOneClassifier(LinearSVC()),
        "MVML": UMGLSRM(views, n_regions=0, mu=0),
        "MVU": UMGLSRM(views, n_regions=0),
        "UMGLSRM, 3 regions": UMGLSRM(views, n_regions=3),
        "UMGLSRM, choosing among 0, 3 and 8 regions": UMGLSRM(views),
        "USVM": UniversumSVC(views),
        "USVM, RBF": UniversumSVC(views, kernel="rbf", C=10),
    }
    seconds = [
        cpu_seconds(lambda m=model: m.fit(X[train], y[train]).predict(X[test]), runs=5)
        for model in models.values()
    ]
    print("Fit and prediction on half of Mfeat, with the Universum; one thread, best of five.\n")
    print_table(
        ["Model", "CPU seconds", "÷ LinearSVC", "÷ MVML", "Accuracy (%)"],
        (
            [name, f"{s:.3f}", f"{s / seconds[0]:.2f}", f"{s / seconds[1]:.2f}", f"{100 * a:.1f}"]
            for (name, model), s in zip(models.items(), seconds, strict=True)
            for a in [model.score(X[test], y[test])]
        ),
    )


def simulated_documents(n: int, seed: int) -> tuple[sparse.csr_array, np.ndarray]:
    """Word counts with Zipf-like frequencies. One word in ten comes from the topic's own list."""
    rng = np.random.default_rng(seed)
    y, views = np.arange(n) % TOPICS, []
    rows = np.arange(n, dtype=np.int32).repeat(LENGTH)
    for _ in range(LANGUAGES):
        # The 50 commonest words are left out, as stop words are.
        words = (50 * (WORDS / 50 + 1) ** rng.random(len(rows)) - 50).astype(np.int32)
        topical = rng.random(len(rows)) < 0.1
        words[topical] = (words + 1000 * (y[rows] + 1))[topical] % WORDS
        views.append(sparse.csr_array((np.ones(len(rows)), (rows, words)), (n, WORDS)))
    return sparse.hstack(views, format="csr"), y


def fit_large(n_regions: object) -> list[str]:
    X, y = simulated_documents(DOCUMENTS, seed=0)
    start = time.process_time()
    with threadpool_limits(1):
        model = UMGLSRM([WORDS] * LANGUAGES, n_regions=n_regions).fit(X, y)
    seconds = time.process_time() - start
    accuracy = model.score(*simulated_documents(2000, seed=1))
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    return [str(n_regions), f"{seconds:.0f}", f"{peak / 1e9:.2f}", f"{100 * accuracy:.1f}"]


def measure_memory() -> None:
    print(f"Five simulated views of {DOCUMENTS:,} documents by {WORDS:,} words, in six classes.\n")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh_processes:
        print_table(
            ["Regions", "CPU seconds to fit", "Peak memory of the process (GB)", "Accuracy (%)"],
            fresh_processes.map(fit_large, [UMGLSRM().n_regions]),
        )


if __name__ == "__main__":
    with threadpool_limits(1):
        time_on_mfeat()
    measure_memory()
