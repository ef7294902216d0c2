"""Taking new rows through the steps that a saved model's training data went through."""

from dataclasses import replace
from pathlib import Path

from scipy.sparse import csr_array

from samefold.datasets.dataset import Dataset
from samefold.datasets.extraction import extract
from samefold.datasets.prepare import require_finite
from samefold.errors import InputError
from samefold.evaluation.saved_model import Layout, ModelDescription
from samefold.settings.base import Code


def prepare_rows(dataset: Dataset, description: ModelDescription) -> Dataset:
    """Check rows that were read like the training data, and return them as the model takes them."""
    layout = description.layout
    _require_match(dataset, layout)
    require_finite(dataset)
    X = dataset.X
    if layout.sparse != dataset.is_sparse:
        X = csr_array(X) if layout.sparse else X.toarray()
    dataset = replace(dataset, X=X, views=layout.views)
    if description.own_features:
        function = Code(path=description.own_features, folder=str(Path.cwd())).load()
        dataset = extract(dataset, function)
    elif description.features:
        dataset = extract(dataset, description.features)
    if description.takes_images:
        dataset = dataset.as_square_images()
    return dataset.select_views(description.views)


def _require_match(dataset: Dataset, layout: Layout) -> None:
    found, needed = dataset.image_shape, layout.image_shape
    if found and needed and found != needed:
        raise InputError(
            f"the images are {found[0]}×{found[1]}, and the model needs {needed[0]}×{needed[1]}. "
            f"If they show the same view, use `resize: [{needed[0]}, {needed[1]}]`"
        )
    trained = list(layout.views.values()) or [layout.width]
    widths = trained if dataset.views and layout.views else [layout.width]
    if widths not in (dataset.widths, [sum(dataset.widths)]):
        found_text, needed_text = (" + ".join(map(str, w)) for w in (dataset.widths, trained))
        raise InputError(f"there are {found_text} features, and the model needs {needed_text}")
    if (dataset.X.dtype.kind == "c") != layout.complex:
        raise InputError(f"the model needs {'complex' if layout.complex else 'real'} numbers")
