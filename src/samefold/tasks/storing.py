"""Storing a dataset for later jobs."""

from pathlib import Path

from samefold.datasets.dataset import Dataset
from samefold.datasets.store import save_dataset
from samefold.planning.job import Outcome


def store_dataset(output: Path, dataset: Dataset) -> Outcome:
    """The outcome has its size, from which later jobs' requests are estimated."""
    save_dataset(output, dataset)
    return Outcome(n_rows=len(dataset.y), n_values=int(dataset.X.size))
