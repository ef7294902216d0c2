"""What one fit leaves behind, and a block of such records in a file."""

import errno
import re
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np

from samefold.evaluation.predictions import ARRAY_NAMES, Predictions, join_predictions
from samefold.evaluation.splits import Split
from samefold.storage import load_arrays, load_description, save_arrays

LONGEST_MESSAGE = 300
OUT_OF_MEMORY = "out of memory"
NO_LABEL = -1
ARRAY_FIELDS = ("predictions", "sweep_labels", "loss_curve", "kept", "further")


@dataclass
class Record:
    repeat: int
    fold: int
    n_train: int
    n_test: int
    status: Literal["ok", "failed", "timeout"] = "ok"
    message: str = ""
    retryable: bool = False  # it ran out of time or memory, which may not happen again
    params: dict[str, Any] = field(default_factory=dict)  # as chosen from the grid
    seconds: dict[str, float] = field(default_factory=dict)  # tune, fit, predict
    converged: bool = True  # false if the final fit warned that it had not
    scale: str = ""  # set where the method could not take the study's scaling
    resamplers: list[str] = field(default_factory=list)  # the classes of such steps
    libraries: dict[str, str] = field(default_factory=dict)  # name: version
    log: str = ""  # relative to the study's folder
    # What each function that needs the model returned, under `function_key`: a number or several.
    model_scores: dict[str, float | dict[str, float]] = field(default_factory=dict)
    # Why such a function, or the "scores" or "probabilities", gave nothing.
    errors: dict[str, str] = field(default_factory=dict)
    sweep: list[dict[str, Any]] = field(default_factory=list)
    predictions: Predictions | None = None
    sweep_labels: np.ndarray | None = None  # a row for each of `sweep`; NO_LABEL if it failed
    loss_curve: np.ndarray | None = None
    kept: dict[str, np.ndarray] = field(default_factory=dict)
    further: list["Record"] = field(default_factory=list)  # of this fit, on other test data

    def on_test_data(self, position: int) -> "Record":
        """Return the record for one version of the test rows. A failure holds for all."""
        return (
            self.further[position - 1] if position and self.further else replace(self, further=[])
        )


def empty_record(split: Split, **outcome: Any) -> Record:
    return Record(
        repeat=split.repeat,
        fold=split.fold,
        n_train=len(split.train),
        n_test=len(split.test),
        **outcome,
    )


def failed_record(split: Split, error: BaseException) -> Record:
    retryable = isinstance(error, MemoryError)
    return empty_record(split, status="failed", message=error_text(error), retryable=retryable)


def error_text(error: BaseException) -> str:
    kind = OUT_OF_MEMORY if isinstance(error, MemoryError) else type(error).__name__
    return clean_message(f"{kind}: {error}".removesuffix(": "))


def raise_if_disk_full(error: BaseException) -> None:
    """Raise an error that is the run's, and not the fault of the code that met it."""
    seen: list[BaseException] = []
    cause: BaseException | None = error
    while cause and cause not in seen:
        if isinstance(cause, OSError) and cause.errno in (errno.ENOSPC, errno.EDQUOT):
            raise cause
        seen.append(cause)
        cause = cause.__cause__ or cause.__context__


def clean_message(text: str) -> str:
    """Make one line without paths or addresses, so that it is the same on every machine."""
    text = re.sub(r"""(?<=['"])(?:/[^/'"\n]+)*/(?=[^/'"\n]+['"])""", "", text)
    text = re.sub(r"(?<![\w:/.)])(?:/[^\s/'\"]+)+/", "", text.replace(f"{Path.cwd()}/", ""))
    text = " ".join(re.sub(r" at 0x[0-9a-f]+", "", text).split())
    return text if len(text) <= LONGEST_MESSAGE else f"{text[:LONGEST_MESSAGE]}…"


def pack_arrays(records: list[Record]) -> dict[str, np.ndarray]:
    """Join the predictions end to end, and put other arrays under their split's name."""
    arrays = join_predictions([r.predictions for r in records if r.predictions]).arrays()
    for record in records:
        prefix = kept_group(record.repeat, record.fold)
        arrays |= {prefix + name: array for name, array in record.kept.items()}
        if record.loss_curve is not None:
            arrays[loss_curve_name(record.repeat, record.fold)] = record.loss_curve
    return arrays


def kept_group(repeat: int, fold: int) -> str:
    return f"kept/{repeat}/{fold}/"


def loss_curve_name(repeat: int, fold: int) -> str:
    return f"loss_curve/{repeat}/{fold}"


def save_block(path: Path, records: list[Record]) -> None:
    """Arrays for further versions of the test rows go into groups of their own."""
    plain = [entry.name for entry in fields(Record) if entry.name not in ARRAY_FIELDS]
    arrays: dict[str, np.ndarray] = {}
    description = []
    for position in range(1 + max((len(record.further) for record in records), default=0)):
        version = [record.on_test_data(position) for record in records]
        description.append([{name: getattr(record, name) for name in plain} for record in version])
        swept = {_sweep_name(r): r.sweep_labels for r in version if r.sweep_labels is not None}
        arrays |= {f"{position}/{k}": v for k, v in (pack_arrays(version) | swept).items()}
    save_arrays(path, arrays, description)


def load_block(path: Path) -> list[Record]:
    versions = [
        _unpack(load_arrays(path, f"{position}/"), descriptions)
        for position, descriptions in enumerate(load_description(path))
    ]
    return [replace(first, further=further) for first, *further in zip(*versions, strict=True)]


def _unpack(arrays: dict[str, np.ndarray], descriptions: list[dict[str, Any]]) -> list[Record]:
    joined = Predictions(**{name: arrays[name] for name in ARRAY_NAMES if name in arrays})
    by_split = {(part.repeat[0], part.fold[0]): part for part in joined.by_split()}
    records = [Record(**description) for description in descriptions]
    for record in records:
        record.predictions = by_split.get((record.repeat, record.fold))
        record.sweep_labels = arrays.get(_sweep_name(record))
        record.loss_curve = arrays.get(loss_curve_name(record.repeat, record.fold))
        prefix = kept_group(record.repeat, record.fold)
        record.kept = {k.removeprefix(prefix): v for k, v in arrays.items() if k.startswith(prefix)}
    return records


def _sweep_name(record: Record) -> str:
    return f"sweep/{record.repeat}/{record.fold}"
