"""`samefold inspect`, and reading a file as the command's options say."""

import json
from collections import defaultdict
from hashlib import blake2b
from pathlib import Path
from typing import Any

from samefold.cli.flags import in_flag_terms
from samefold.datasets.dataset import Dataset
from samefold.datasets.prepare import finish_dataset
from samefold.datasets.readers.read import read_dataset
from samefold.errors import InputError
from samefold.settings.data import DatasetSettings
from samefold.settings.parsing import validate

MOST_CLASSES_SHOWN = 20


def checked_settings(data: Path, given: dict[str, Any]) -> DatasetSettings:
    try:
        return validate(DatasetSettings, given | {"path": data}, Path("option"))
    except InputError as error:
        _, place, problem = str(error).splitlines()[0].split(": ", 2)
        raise InputError(f"`{place.partition('.')[0]}`: {problem}") from None


def load_data(data: Path, settings: DatasetSettings) -> Dataset:
    finish = settings.model_dump(include={"views", "resize", "min_class_size", "max_rows"})
    return finish_dataset(read_dataset(data, **settings.read_options()), data, **finish)


def inspect_data(data: Path, given: dict[str, Any], as_json: bool) -> None:
    dataset = load_data(data, checked_settings(data, given))
    duplicates, conflicting = count_duplicates(dataset)
    notes = [in_flag_terms(note) for note in dataset.notes]
    summary = dataset.summary()
    if as_json:
        counts = {"duplicate_rows": duplicates, "conflicting_duplicates": conflicting}
        facts = summary | counts | {"columns": dataset.columns, "notes": notes}
        print(json.dumps(facts, indent=1))
        return

    classes = [f"{label}: {count}" for label, count in dataset.class_counts.items()]
    more = ", ..." * (len(classes) > MOST_CLASSES_SHOWN)
    rows = {
        "Samples": len(dataset.y),
        "Features": describe_features(dataset),
        "Label": dataset.label_name,
        "Classes": f"{len(classes)} ({', '.join(classes[:MOST_CLASSES_SHOWN])}{more})",
        "Groups": summary["n_groups"] or None,
        "Test rows": summary["n_test"] or None,
        "Points in time": summary["n_times"] or None,
        "Missing values": dataset.n_missing,
        "Duplicate rows": f"{duplicates}"
        + f" ({conflicting} with another label)" * (conflicting > 0),
    }
    print(data)
    for name, value in rows.items():
        if value is not None:
            print(f"  {name:16}{value}")
    print("", *notes, sep="\n")


def describe_features(dataset: Dataset) -> str:
    if shape := dataset.image_shape:
        return f"{shape[0]}×{shape[1]} {'colour' if len(shape) == 3 else 'grey'} pixels"
    widths = f"{' + '.join(map(str, dataset.widths))} columns"
    kinds = {
        f"{len(dataset.views)} views": len(dataset.views) > 1,
        f"{len(dataset.categories)} categorical": dataset.categories,
        "sparse": dataset.is_sparse,
        "complex": dataset.X.dtype.kind == "c",
    }
    remarks = ", ".join(kind for kind, holds in kinds.items() if holds)
    return f"{widths} ({remarks})" if remarks else widths


def count_duplicates(dataset: Dataset) -> tuple[int, int]:
    """Rows whose features repeat an earlier row's; and those among them with another label."""
    X, labels = dataset.X, defaultdict(list)
    for row, label in enumerate(dataset.y.tolist()):
        if dataset.is_sparse:
            stored = slice(X.indptr[row], X.indptr[row + 1])
            content = X.indices[stored].tobytes() + X.data[stored].tobytes()
        else:
            content = (X[row] + 0.0).tobytes()  # adding turns -0 into 0
        labels[blake2b(content).digest()].append(label)
    conflicting = sum(label != alike[0] for alike in labels.values() for label in alike)
    return len(dataset.y) - len(labels), conflicting
