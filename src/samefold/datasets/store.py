"""A Dataset in an HDF5 file."""

from pathlib import Path

from samefold.datasets.dataset import Dataset
from samefold.storage import load_arrays, load_description, save_arrays

SPARSE_PARTS = ("data", "indices", "indptr")
OPTIONAL_ARRAYS = ("groups", "is_test", "order")


def save_dataset(path: Path, dataset: Dataset) -> dict[str, int]:
    """Return its size, from which later jobs' requests are estimated."""
    arrays = {"y": dataset.y}
    if dataset.is_sparse:
        rows = dataset.X.tocsr()
        arrays |= {part: getattr(rows, part) for part in SPARSE_PARTS}
    else:
        arrays["X"] = dataset.X
    for name in OPTIONAL_ARRAYS:
        if getattr(dataset, name) is not None:
            arrays[name] = getattr(dataset, name)
    arrays |= {f"extras/{i}": values for i, values in enumerate(dataset.extras.values())}
    description = {
        "summary": dataset.summary(),
        "views": {name: int(width) for name, width in dataset.views.items()},
        "columns": dataset.columns,
        "categories": {int(column): names for column, names in dataset.categories.items()},
        "column_major": dataset.column_major,
        "extras": list(dataset.extras),
        "reading": dataset.reading,
        "unordered": dataset.unordered,
        "vouched": [int(column) for column in dataset.vouched],
    }
    save_arrays(path, arrays, description)
    return {"n_rows": len(dataset.y), "n_values": int(dataset.X.size)}


def load_dataset(path: Path) -> Dataset:
    arrays, description = load_arrays(path), load_description(path)
    summary = description["summary"]
    if summary["sparse"]:
        from scipy.sparse import csr_array  # slow to import, and seldom needed

        shape = (summary["n_samples"], sum(summary["n_features"]))
        arrays["X"] = csr_array(tuple(arrays[part] for part in SPARSE_PARTS), shape=shape)
    return Dataset(
        X=arrays["X"],
        y=arrays["y"],
        views=description["views"],
        columns=tuple(description["columns"]),
        categories={int(c): tuple(names) for c, names in description["categories"].items()},
        image_shape=summary["image_shape"] and tuple(summary["image_shape"]),
        column_major=description["column_major"],
        groups=arrays.get("groups"),
        extras={name: arrays[f"extras/{i}"] for i, name in enumerate(description["extras"])},
        label_name=summary["label"],
        notes=tuple(summary["notes"]),
        reading=description["reading"],
        is_test=arrays.get("is_test"),
        order=arrays.get("order"),
        unordered=description.get("unordered", False),
        vouched=tuple(description.get("vouched", ())),
    )
