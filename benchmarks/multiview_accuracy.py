"""UMGLSRM against LinearSVC on text, both with their defaults, on the same half splits.

python benchmarks/multiview_accuracy.py [3-sources.mat]

The optional file is data/3-sources.mat in the GitHub repository zskong/Multi-view-data.
"""

import sys
from collections.abc import Iterator

import numpy as np
from common import downloaded, print_table
from scipy import sparse
from scipy.io import loadmat
from sklearn.svm import LinearSVC

from samefold import UMGLSRM
from samefold.datasets.dataset import Dataset
from samefold.datasets.sources import reuters
from samefold.features.matrices import canonical
from samefold.features.scaling import Scaler
from samefold.methods.folds import per_class

REPEATS = 5


def three_sources(path: str) -> Dataset:
    variables = loadmat(path)
    views = [sparse.csr_array(view) for view in variables["X"].ravel()]
    widths = {f"source{number}": view.shape[1] for number, view in enumerate(views, 1)}
    return Dataset(sparse.hstack(views, format="csr"), variables["Y"].ravel(), views=widths)


def accuracies(data: Dataset, weighted_views: list[int] | None, seed: int) -> list[float]:
    y = data.class_codes()
    train, test = per_class(y, 0.5, seed)
    X = canonical(Scaler("tfidf", weighted_views).fit(data.X[train]).transform(data.X))
    models = [UMGLSRM(data.widths), UMGLSRM(data.widths, correct_imbalance=False), LinearSVC()]
    return [100 * model.fit(X[train], y[train]).score(X[test], y[test]) for model in models]


def rows(name: str, data: Dataset) -> Iterator[list[str]]:
    for weighting, views in {"each view": data.widths, "joined views": None}.items():
        found = np.array([accuracies(data, views, seed) for seed in range(REPEATS)])
        gains = found[:, 0] - found[:, -1]
        gain = f"{gains.mean():+.1f} ± {gains.std(ddof=1) / np.sqrt(REPEATS):.1f}"
        yield [name, weighting, *(f"{mean:.1f}" for mean in found.mean(axis=0)), gain]


if __name__ == "__main__":
    datasets = {"3-Sources": three_sources(sys.argv[1])} if len(sys.argv) > 1 else {}
    datasets["Reuters"] = reuters.load(downloaded("reuters1200"))
    print_table(
        ["Data", "TF-IDF of", "UMGLSRM", "Uncorrected", "LinearSVC", "UMGLSRM − LinearSVC"],
        (row for name, data in datasets.items() for row in rows(name, data)),
    )
