from dataclasses import replace
from pathlib import Path

from samefold.datasets.store import load_dataset, save_dataset
from samefold.errors import InputError
from samefold.features import noise
from samefold.limits import require_memory


def add_noise(data: str, kind: str, level: float, seed: int, output: str) -> dict[str, int]:
    dataset = load_dataset(Path(data))
    require_memory(32 * dataset.X.shape[0] * dataset.X.shape[1], "adding noise to every value")
    X = dataset.X.toarray() if dataset.is_sparse else dataset.X
    numeric = [column for column in range(X.shape[1]) if column not in dataset.categories]
    if not numeric:
        raise InputError("noise is added to numbers, and every column is categorical")
    images = dataset.image_shape is not None
    changed = noise.add_noise(X[:, numeric], kind, level, random_state=seed, images=images)
    noisy = X.astype(changed.dtype)
    noisy[:, numeric] = changed
    return save_dataset(Path(output), replace(dataset, X=noisy))
