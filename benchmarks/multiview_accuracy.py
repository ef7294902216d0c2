"""Accuracy by labelled rows per class, with every method scaled and tuned as in the study."""

from dataclasses import replace

import numpy as np
from common import accuracy_of, downloaded, evaluate, print_table

from samefold.datasets.dataset import Dataset
from samefold.datasets.sources import corel, mfeat, reuters
from samefold.features.image_views import VIEWS, image_views

METHODS = ("umglsrm", "mvu", "mvml", "usvm", "pairwise_svm", "rbf_svm")
SIZES = (5, 10, 20, 35, 0.5)
REPEATS = 10


def corel_views() -> Dataset:
    images = corel.load(downloaded("corel1000"))
    X = image_views(images.X, images.image_shape)
    return replace(images, X=X, views=VIEWS, image_shape=None)


def row(name: str, dataset: Dataset, scale: str, size: float) -> list[str]:
    split = {"kind": "per_class", "train": size, "repeats": REPEATS}
    accuracy = {
        method: 100
        * np.array([accuracy_of(r) for r in evaluate(method, dataset, split, scale=scale)])
        for method in METHODS
    }
    gains = accuracy["umglsrm"] - accuracy["mvu"]
    gain = f"{gains.mean():+.2f} ± {gains.std(ddof=1) / np.sqrt(REPEATS):.2f}"
    means = [f"{values.mean():.2f}" for values in accuracy.values()]
    return [name, "half" if size < 1 else str(size), *means, gain]


if __name__ == "__main__":
    datasets = [
        ("Mfeat", mfeat.load(downloaded("mvlearn")), "views"),
        ("Reuters", reuters.load(downloaded("reuters1200")), "tfidf"),
        ("Corel", corel_views(), "views"),
    ]
    print_table(
        ["Data", "Rows per class", *METHODS, "umglsrm − mvu"],
        (row(*dataset, size) for dataset in datasets for size in SIZES),
    )
