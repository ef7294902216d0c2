"""1,200 Reuters stories in five languages, as weights of 2,000 words each."""

from pathlib import Path

from scipy import sparse
from scipy.io import loadmat

from samefold.datasets.dataset import Dataset


def load(folder: Path) -> Dataset:
    """The file stores the views densely, though 98% are zeros, and does not name the languages."""
    variables = loadmat(folder / "Reuters-1200.mat")
    views = [sparse.csr_array(view) for view in variables["X"].ravel()]
    widths = {f"language{number}": view.shape[1] for number, view in enumerate(views, 1)}
    return Dataset(sparse.hstack(views, format="csr"), variables["y"].ravel(), views=widths)
