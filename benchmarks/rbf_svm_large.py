"""The RBF SVM's time and memory on many rows, against one fit of scikit-learn's SVC."""

import argparse
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
from common import accuracy_of, make_fitter, print_table
from sklearn.datasets import make_classification
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from samefold.datasets.dataset import Dataset
from samefold.evaluation.splits import Split
from samefold.methods.baselines.rbf_svm import GaussianSVM

TEST_ROWS = 5000
MODELS = {"svc": SVC(C=10, cache_size=1000), "fit": GaussianSVM(C=10)}
LABELS = {
    "svc": "SVC, C = 10, 1 GB cache",
    "fit": "GaussianSVM, C = 10",
    "tuned": "rbf_svm, tuned (37 fits)",
}


def run(case, n, n_classes):
    X, y = make_classification(
        n + TEST_ROWS, 20, n_informative=10, n_classes=n_classes, flip_y=0.02, random_state=0
    )
    X = (X - X[:n].mean(axis=0)) / X[:n].std(axis=0)
    fitter = make_fitter("rbf_svm", Dataset(X, y))
    with threadpool_limits(1):
        start = time.process_time()
        if case == "tuned":
            split = Split(0, 0, np.arange(n), np.arange(n, len(y)))
            accuracy = accuracy_of(fitter.run(split))
        else:
            accuracy = MODELS[case].fit(X[:n], y[:n]).score(X[n:], y[n:])
        seconds = time.process_time() - start
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024  # Linux counts in kB
    return [LABELS[case], f"{seconds:.1f}", f"{megabytes:.0f}", f"{100 * accuracy:.2f}"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=50_000)
    parser.add_argument("--classes", type=int, default=2)
    parser.add_argument("--cases", nargs="+", choices=list(LABELS), default=list(LABELS))
    options = parser.parse_args()
    print(f"{options.rows:,} simulated rows, 20 columns, {options.classes} classes, one thread\n")
    # A new process for each case, so that each has its own peak.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        jobs = [pool.submit(run, case, options.rows, options.classes) for case in options.cases]
        print_table(["", "CPU seconds", "Peak MB", "Accuracy (%)"], (job.result() for job in jobs))
