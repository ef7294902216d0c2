from dataclasses import replace
from pathlib import Path

from samefold.datasets.store import load_dataset, save_dataset
from samefold.errors import InputError
from samefold.features.image_views import VIEWS, image_views


def extract_image_views(data: str, output: str) -> dict[str, int]:
    dataset = load_dataset(Path(data)).as_square_images()
    if not dataset.image_shape:
        raise InputError("`features: image_views` needs images; give their size as `image_shape`.")
    X = image_views(dataset.X.toarray() if dataset.is_sparse else dataset.X, dataset.image_shape)
    described = replace(dataset, X=X, views=VIEWS, columns=(), image_shape=None, column_major=False)
    return save_dataset(Path(output), described)
