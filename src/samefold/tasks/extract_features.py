from pathlib import Path

from samefold.datasets.extraction import extract
from samefold.datasets.store import load_dataset
from samefold.planning.job import Outcome
from samefold.settings.base import Code
from samefold.tasks.storing import store_dataset


def extract_features(data: Path, features: Code | str, output: Path) -> Outcome:
    function = features if isinstance(features, str) else features.load()
    return store_dataset(output, extract(load_dataset(data), function))
