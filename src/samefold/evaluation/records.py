"""What one fit leaves behind, and a block of such records in a file."""

import re
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import numpy as np

from samefold.storage import load_arrays, load_description, save_arrays

PER_SAMPLE = ("row", "truth", "predicted", "probabilities")
LONGEST_MESSAGE = 300


@dataclass
class Record:
    repeat: int
    fold: int
    n_train: int
    n_test: int
    status: str = "ok"  # or failed, timeout
    message: str = ""
    retryable: bool = False  # it ran out of time or memory, which may not happen again
    scores: dict[str, float] = field(default_factory=dict)
    params: dict[str, Any] = field(default_factory=dict)  # as chosen from the grid
    seconds: dict[str, float] = field(default_factory=dict)  # tune, fit, predict
    sweep: list[dict[str, Any]] = field(default_factory=list)  # each a setting and its scores
    samples: dict[str, np.ndarray] = field(default_factory=dict)  # PER_SAMPLE
    kept: dict[str, np.ndarray] = field(default_factory=dict)


def clean_message(text: str) -> str:
    """One line without paths or addresses, so that it is the same on every machine."""
    text = re.sub(r"""(?<=['"])(?:/[^/'"\n]+)*/(?=[^/'"\n]+['"])""", "", text)
    text = re.sub(r"(?<![\w:/.)])(?:/[^\s/'\"]+)+/", "", text.replace(f"{Path.cwd()}/", ""))
    text = " ".join(re.sub(r" at 0x[0-9a-f]+", "", text).split())
    return text if len(text) <= LONGEST_MESSAGE else f"{text[:LONGEST_MESSAGE]}…"


def pack_arrays(records: list[Record]) -> dict[str, np.ndarray]:
    """Per-sample arrays joined end to end, and kept arrays under their split's name."""
    scored = [record for record in records if record.samples]
    arrays = {
        name: np.concatenate([record.samples[name] for record in scored])
        for name in (scored[0].samples if scored else ())
    }
    sizes = [record.n_test for record in scored]
    arrays["repeat"] = np.repeat(np.array([record.repeat for record in scored], np.int32), sizes)
    arrays["fold"] = np.repeat(np.array([record.fold for record in scored], np.int32), sizes)
    for record in records:
        arrays |= {kept_group(record.repeat, record.fold) + k: v for k, v in record.kept.items()}
    return arrays


def kept_group(repeat: int, fold: int) -> str:
    return f"kept/{repeat}/{fold}/"


def save_block(path: Path, records: list[Record]) -> None:
    plain = [entry.name for entry in fields(Record) if entry.name not in ("samples", "kept")]
    description = [{name: getattr(record, name) for name in plain} for record in records]
    save_arrays(path, pack_arrays(records), description)


def load_block(path: Path) -> list[Record]:
    arrays, start = load_arrays(path), 0
    records = [Record(**description) for description in load_description(path)]
    for record in records:
        if record.status == "ok":
            rows = slice(start, start := start + record.n_test)
            record.samples = {name: arrays[name][rows] for name in PER_SAMPLE if name in arrays}
        prefix = kept_group(record.repeat, record.fold)
        record.kept = {k.removeprefix(prefix): v for k, v in arrays.items() if k.startswith(prefix)}
    return records
