from pathlib import Path

from samefold.datasets.store import load_dataset
from samefold.evaluation.noise import with_noise
from samefold.planning.job import Outcome
from samefold.settings.studies import Noise
from samefold.tasks.storing import store_dataset


def add_noise(data: Path, noise: Noise, seed: int, output: Path) -> Outcome:
    return store_dataset(output, with_noise(load_dataset(data), noise, seed))
