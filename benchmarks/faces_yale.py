"""The default RMMDLGE against the tuned comparators on Yale, at three sizes, clean and noisy.

It also gives Fisherfaces' accuracy. Name sizes to run only those: `faces_yale.py 32 64`.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from common import accuracy_of, downloaded, make_fitter, print_table
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_limits

from samefold.datasets.dataset import Dataset
from samefold.datasets.download import download
from samefold.datasets.readers.read import read_dataset
from samefold.evaluation.fitting import Fitter
from samefold.evaluation.splits import make_splits
from samefold.features.noise import add_noise
from samefold.settings.loading import workflow_folder

# The other comparators of the study `faces` trail these on Yale.
COMPARATORS = ["fisherfaces", "mmc", "slpp", "mfa", "dlpp", "mmda", "lda", "linear_svm"]
NOISES = {
    "Clean": None,
    "Gaussian 0.07": ("gaussian", 0.07),
    "Gaussian 0.1": ("gaussian", 0.1),
    "Salt and pepper 0.1": ("salt_pepper", 0.1),
}
TRAINING_IMAGES = (3, 5)
N_SPLITS = 6
YALE_64 = "Yale_64x64.mat"
YALE_64_SHA256 = "315433db65209b636ea80f55f921662d6173a5757c9e99ec8b3daea6da2a8233"
YALE_64_URL = (
    "https://raw.githubusercontent.com/BrentGlassman/Data-Science-Projects/"
    "549ce5b25f842a35510e45df761e940f6cd21b84/"
)


def read_yale(side: int) -> Dataset:
    if side == 64:  # no study uses this size
        folder = workflow_folder() / "data" / "raw" / "yale64"
        download(folder, [[YALE_64, YALE_64_SHA256, YALE_64]], YALE_64_URL, None)
        file = folder / YALE_64
    else:
        file = downloaded({32: "yale", 100: "yale100"}[side]) / "Yale.mat"
    return read_dataset(file, image_shape=(side, side))


def accuracies(fitters: dict[str, Fitter], data: Dataset, n_train: int) -> dict[str, np.ndarray]:
    """Each method's accuracy, in per cent, on the same splits."""
    splits = make_splits(data, {"kind": "per_class", "train": n_train, "repeats": N_SPLITS}, 0)
    found = {
        method: [accuracy_of(replace(fitter, dataset=data).run(split)) for split in splits]
        for method, fitter in fitters.items()
    }
    peer = make_pipeline(
        PCA(svd_solver="full"), LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto")
    )
    X, y = data.X, data.class_codes()
    found["PCA, shrunk LDA"] = [
        peer.fit(X[made.train], y[made.train]).score(X[made.test], y[made.test]) for made in splits
    ]
    return {method: 100 * np.array(values) for method, values in found.items()}


def summary(found: dict[str, np.ndarray]) -> list[str]:
    """The best comparator is picked on the test rows, which favours it."""
    ours = found["rmmdlge"]
    best = max((method for method in found if method != "rmmdlge"), key=lambda m: found[m].mean())
    leads = ours - found[best]
    return [
        f"{ours.mean():.1f}",
        f"{found[best].mean():.1f} ({best})",
        f"{leads.mean():+.1f} ± {leads.std(ddof=1):.1f}",
        f"{found['fisherfaces'].mean():.1f}",
    ]


def rows(side: int) -> Iterator[list[str]]:
    clean = read_yale(side)
    fitters = {method: make_fitter(method, clean) for method in ["rmmdlge", *COMPARATORS]}
    for name, noise in NOISES.items():
        data = clean
        if noise:
            data = replace(clean, X=add_noise(clean.X, *noise, random_state=0, images=True))
        for n_train in TRAINING_IMAGES:
            found = accuracies(fitters, data, n_train)
            yield [f"{side}×{side}", name, str(n_train), *summary(found)]


def main() -> None:
    sides = [int(side) for side in sys.argv[1:]] or [32, 64, 100]
    header = ["Size", "Noise", "Images", "`rmmdlge`", "Best comparator", "Lead", "`fisherfaces`"]
    with threadpool_limits(1):
        print_table(header, (row for side in sides for row in rows(side)))


if __name__ == "__main__":
    main()
