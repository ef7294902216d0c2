"""How the tuned SVMs and logistic regression grow from 50 to 500 classes.

The classes are simulated: Gaussian clouds that overlap. Each time is that of tuning, fitting and
predicting one half split, on one thread.
"""

import argparse

import numpy as np
from baselines_speed import HALF, timed
from common import accuracy_of, make_fitter, print_table
from threadpoolctl import threadpool_limits

from samefold.datasets.dataset import Dataset
from samefold.evaluation.splits import make_splits

METHODS = ["linear_svm", "logistic", "rbf_svm"]
SIZES = [(50, 500), (50, 5000), (500, 5000)]  # classes and rows


def clouds(n_classes, n_rows, width):
    rng = np.random.default_rng(0)
    y = np.arange(n_rows) % n_classes
    centres = rng.normal(0, 6 / np.sqrt(width), (n_classes, width))
    return Dataset(centres[y] + rng.normal(size=(n_rows, width)), y)


def measure(method, data):
    fitter, (split,) = make_fitter(method, data, scale="standard"), make_splits(data, HALF, 0)
    seconds, record = timed(lambda: fitter.run(split))
    return f"{seconds:.2f} s ({100 * accuracy_of(record):.1f}%)"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=METHODS)
    parser.add_argument("--width", type=int, default=64)
    options = parser.parse_args()
    measure("rbf_svm", clouds(70, 420, 2))  # compiles
    tables = [clouds(*size, options.width) for size in SIZES]
    header = ["Method", *(f"{classes} classes, {rows:,} rows" for classes, rows in SIZES)]
    print_table(header, ([m, *(measure(m, data) for data in tables)] for m in options.methods))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
