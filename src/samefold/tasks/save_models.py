import json
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from samefold.datasets.store import load_dataset
from samefold.evaluation.fitting import empty_record, failed_record, load_method, seed_globals
from samefold.evaluation.inputs import make_inputs
from samefold.evaluation.model import Model
from samefold.evaluation.records import Record, load_block
from samefold.evaluation.saved_model import SUFFIX, describe_layout, load_model, save_model
from samefold.evaluation.splits import Split
from samefold.evaluation.supervision import Limits, supervise
from samefold.evaluation.tuning import tune
from samefold.files import remove, slug
from samefold.ownership import publishing

CHECKED_ROWS = 50
# Without a `timeout`, a refit counts as hanging once it takes this much longer than a split did.
PATIENCE, LEAST_SECONDS = 20, 120


def save_models(
    folder: str,
    condition: str,
    candidates: dict[str, dict[str, Any]],
    sources: dict[str, dict[str, Any]],
) -> dict[str, Any]:
    """`candidates` has a fit job's task for each dataset and method."""
    summary = json.loads(Path(folder, "tables", "summary.json").read_bytes())
    rankings = {r["dataset"]: r["rows"] for r in summary["rankings"] if r["condition"] == condition}
    entries = []
    with publishing(Path(folder), "save_models") as staging:
        out = staging / "models"
        out.mkdir()
        for dataset, tasks in candidates.items():
            complete = [row["method"] for row in rankings[dataset] if row["complete"]]
            leader = next((method for method in complete if method in tasks), None)
            about: dict[str, Any] = {"dataset": dataset, "method": leader}
            entry: dict[str, Any] = about | {"file": None, "error": None, "trust": []}
            if leader is None:
                entries.append(entry | {"error": "no candidate finished all its fits"})
                continue
            file = out / f"{slug(dataset)}{SUFFIX}"
            if file.exists():
                file = file.with_stem(f"{file.stem}-{len(entries) + 1}")
            record = _refit(tasks[leader], sources[dataset], about, file)
            if record.status == "ok":
                entries.append(entry | {"file": file.name, "trust": record.params["trust"]})
            else:
                remove(file)
                entries.append(entry | {"error": record.message})
        (out / "models.json").write_text(json.dumps(entries, indent=1))
    return {"unsaved": {entry["dataset"]: entry["error"] for entry in entries if entry["error"]}}


def _refit(
    task: dict[str, Any], source: dict[str, Any], about: dict[str, str], file: Path
) -> Record:
    whole = load_dataset(Path(task["data"]))
    about_data = {
        "layout": describe_layout(load_dataset(Path(source["prepared"]))),
        "features": source["features"],
        "views": task["views"],
    }

    def fit(split: Split) -> Record:
        stage, seed = "refitting on all rows", task["method_seed"]
        try:
            recipe, data = load_method(task["recipe"], whole, task["views"])
            seed_globals(seed)
            params, _ = tune(recipe, data, seed, task["split_seed"])
            inputs = make_inputs(recipe, data, task["split_seed"])
            model = Model().fit(recipe, params, data, seed, inputs)
            stage = "saving"
            facts = {"params": params, "takes_images": recipe.takes_images()}
            trust = save_model(file, model, about | facts | about_data)
            stage = "loading it again"
            _require_same(load_model(file, trust).model, model, data.X[:CHECKED_ROWS])
        except (Exception, SystemExit) as error:
            traceback.print_exc()
            record = failed_record(split, error)
            record.message = f"{stage} failed: {record.message}"
            return record
        return empty_record(split, params={"trust": trust})

    def begin() -> Callable[[Split], Record]:
        return fit

    everything = Split(0, 0, np.arange(len(whole.y)), np.arange(0))
    return supervise(begin, [everything], _limits(task, len(whole.y)))[0]


def _require_same(loaded: Model, fitted: Model, X: Any) -> None:
    predictions = []
    for model in (loaded, fitted):
        seed_globals(0)
        predictions.append(model.predict_codes(X))
    if not np.array_equal(predictions[0], predictions[1]):
        raise ValueError("it predicts differently from the fitted model")


def _limits(task: dict[str, Any], n_rows: int) -> Limits:
    """A split's limits, with more time for the greater number of rows."""
    records = load_block(Path(task["output"]))
    slowest = max(sum(record.seconds.values()) for record in records)
    seconds = task["limits"]["timeout"] or max(LEAST_SECONDS, PATIENCE * slowest)
    growth = (n_rows / records[0].n_train) ** 2
    return Limits(round(seconds * growth + 1), task["limits"]["memory_gb"])
