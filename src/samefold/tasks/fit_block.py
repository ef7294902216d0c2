import errno
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from samefold.datasets.store import load_dataset
from samefold.evaluation.fitting import OUT_OF_MEMORY, Fitter, load_method
from samefold.evaluation.records import Record, load_block, save_block
from samefold.evaluation.splits import Split, load_splits
from samefold.evaluation.supervision import Limits, supervise
from samefold.importing import Reference, resolve
from samefold.storage import load_arrays


def fit_block(
    data: str,
    splits: str,
    start: int,
    stop: int,
    views: list[str | int],
    recipe: dict[str, Any],
    inputs: dict[str, str],
    metrics: list[Reference],
    keep: list[Reference],
    probabilities: bool,
    method_seed: int,
    split_seed: int,
    limits: dict[str, Any],
    output: str,
) -> dict[str, Any]:
    whole = load_dataset(Path(data))
    whole.select_views(views)  # an unknown view is the study's error, not a method's
    stored = {keyword: load_arrays(Path(file)) for keyword, file in inputs.items()}

    def begin() -> Callable[[Split], Record]:
        method, dataset = load_method(recipe, whole, views)
        for reference in [*metrics, *keep]:
            resolve(reference)
        fitter = Fitter(method, dataset, method_seed, split_seed, metrics, keep, probabilities)
        return lambda split: fitter.run(split, _inputs_of(split, stored))

    # A block that is tried again keeps what did not run out of time or memory.
    earlier = Path(f"{output}.earlier")
    kept = [r for r in load_block(earlier) if not r.retryable] if earlier.exists() else []
    done = {(record.repeat, record.fold) for record in kept}
    pending = [split for split in load_splits(Path(splits), start, stop) if split[:2] not in done]
    records = kept + supervise(begin, pending, Limits(**limits))
    if any(os.strerror(errno.ENOSPC) in record.message for record in records):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    if _may_ask_for_more() and any(r.message.startswith(OUT_OF_MEMORY) for r in records):
        save_block(earlier, records)
        raise MemoryError("it needs more memory than its cluster job was given")
    save_block(Path(output), sorted(records, key=lambda record: (record.repeat, record.fold)))
    earlier.unlink(missing_ok=True)
    return {"retryable": any(record.retryable for record in records), "limits": limits}


def _may_ask_for_more() -> bool:
    """On a cluster, a job that fails is submitted again with larger requests."""
    return int(os.environ.get("SAMEFOLD_ATTEMPT", 1)) <= int(os.environ.get("SAMEFOLD_RETRIES", 0))


def _inputs_of(split: Split, stored: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """Universum pairs belong to one split; block geometry serves all."""
    return {
        keyword: arrays.get(f"{split.repeat}/{split.fold}", arrays)
        for keyword, arrays in stored.items()
        if arrays
    }
