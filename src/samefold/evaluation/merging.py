"""A study's records in the files that users keep. `report.results` reads them."""

import csv
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np

from samefold.evaluation.records import Record, pack_arrays
from samefold.files import replacing, write_text
from samefold.storage import FORMAT_VERSION, save_arrays

CELL = ("dataset", "condition", "method")
FIT = (*CELL, "repeat", "fold")
USUAL = ("accuracy", "balanced_accuracy", "macro_f1")
STAGES = ("tune", "fit", "predict")


def cell_group(*names: str) -> str:
    """The group of predictions.h5 for a dataset, condition and method."""
    return "".join(f"{'%2E' if name == '.' else quote(name, safe=' ,+')}/" for name in names)


def save_results(
    folder: Path,
    description: dict[str, Any],
    cells: dict[tuple[str, ...], list[Record]],
    groups: dict[str, np.ndarray] | None = None,
) -> None:
    """`groups` holds each row's group, for the datasets that have them."""
    fits = [
        (dict(zip(FIT, (*cell, record.repeat, record.fold), strict=True)), record)
        for cell, records in cells.items()
        for record in records
    ]
    extra = sorted({name for _, record in fits for name in record.scores} - set(USUAL))
    _write_csv(
        folder / "scores.csv",
        [*FIT, "status", *USUAL, *extra, "params", "message", "n_train", "n_test"],
        (
            {name: round(value, 10) for name, value in record.scores.items()}
            | fit
            | {key: getattr(record, key) for key in ("status", "message", "n_train", "n_test")}
            | {"params": _as_json(record.params)}
            for fit, record in fits
        ),
    )
    _write_csv(
        folder / "timings.csv",
        [*FIT, *(f"{stage}_seconds" for stage in STAGES), "n_test"],
        (
            fit
            | {f"{stage}_seconds": f"{record.seconds[stage]:.6g}" for stage in STAGES}
            | {"n_test": record.n_test}
            for fit, record in fits
            if record.status == "ok"
        ),
    )
    _write_csv(
        folder / "sweeps.csv",
        [*FIT, "setting", *USUAL],
        (
            fit
            | {name: round(point[name], 10) for name in USUAL if name in point}
            | {"setting": _as_json(point["setting"])}
            for fit, record in fits
            for point in record.sweep
        ),
    )
    arrays = {
        cell_group(*cell) + name: array
        for cell, records in cells.items()
        for name, array in pack_arrays(records).items()
    }
    for dataset, names in (groups or {}).items():
        arrays[cell_group(dataset) + "groups"] = np.unique(names, return_inverse=True)[1]
    classes = {name: list(data["class_counts"]) for name, data in description["datasets"].items()}
    save_arrays(folder / "predictions.h5", arrays, {"classes": classes})
    described = {"format_version": FORMAT_VERSION, **description, "metrics": [*USUAL, *extra]}
    write_text(folder / "study.json", json.dumps(described, indent=1, ensure_ascii=False) + "\n")


def _as_json(setting: dict[str, Any]) -> str:
    return json.dumps(setting, sort_keys=True, ensure_ascii=False)


def _write_csv(path: Path, columns: Sequence[str], rows: Iterable[dict[str, Any]]) -> None:
    with replacing(path) as partial, partial.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
