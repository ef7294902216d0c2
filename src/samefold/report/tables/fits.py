"""Tables of what was chosen in the fits, and of how long they took."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from math import floor, log10

import pandas as pd

from samefold.evaluation.scoring import STAGES, Series
from samefold.report.items import Table
from samefold.report.statistics.analysis import Analysis, Scope
from samefold.report.tables.entries import constants_as_note, place, sentences


def parameter_table(analysis: Analysis) -> Iterator[Table]:
    results = analysis.results
    chosen: dict[Series, Counter[str]] = defaultdict(Counter)
    for fit in results.scores.itertuples():
        if fit.status == "ok" and results.study.methods[fit.method].grid:
            chosen[Series(fit.dataset, fit.condition, fit.method)][fit.params] += 1
    numbers = pd.DataFrame(
        place(analysis, Scope((dataset,), (condition,)))
        | {
            "Method": results.label(method),
            "Setting": _setting(params),
            "Chosen in": count,
            "Fits": counts.total(),
        }
        for (dataset, condition, method), counts in chosen.items()
        for params, count in counts.most_common(1)
    )
    if numbers.empty:
        return
    cells, constants = constants_as_note(numbers.drop(columns="Fits"), ["Dataset"])
    cells["Chosen in"] = numbers["Chosen in"].astype(str) + " of " + numbers["Fits"].astype(str)
    note = sentences("Each fit chose its setting on inner folds of its training rows.", constants)
    caption = "The hyperparameters chosen most often."
    yield Table("parameters", cells, caption, note=note, numbers=numbers)


def time_table(analysis: Analysis) -> Iterator[Table]:
    results, timings = analysis.results, analysis.results.timings
    if timings.empty:
        return
    timings = timings.assign(train_seconds=timings["tune_seconds"] + timings["fit_seconds"])
    columns = {f"{stage}_seconds": f"{stage.capitalize()} (ms)" for stage in (*STAGES, "train")}
    medians = timings.groupby(["dataset", "method"], sort=False)[list(columns)].median()

    names, entries = [], []
    for stage, column in {"Training": "train_seconds", "Prediction": "predict_seconds"}.items():
        seconds = medians[column].to_dict()
        unit, scale = ("s", 1) if medians[column].median() >= 1 else ("ms", 1000)
        least = max(scale * medians[column].min(), 0.01)
        digits = min(max(1 - floor(log10(least)), 0), 2)
        for dataset in results.datasets:
            values = [seconds.get((dataset, method)) for method in results.methods]
            names.append([f"{stage} ({unit})", dataset])
            entries.append(["–" if v is None else f"{scale * v:,.{digits}f}" for v in values])
    labels = [results.label(method) for method in results.methods]
    if len(results.datasets) == 1:
        rows = [list(row) for row in zip(labels, *entries, strict=True)]
        header = ["Method", *(stage for stage, _ in names)]
    else:
        rows = [name + row for name, row in zip(names, entries, strict=True)]
        header = ["Stage", "Dataset", *labels]

    numbers = (1000 * medians).rename(columns=columns).rename_axis(["Dataset", "Method"])
    numbers = numbers.reset_index()
    numbers["Method"] = numbers["Method"].map(results.label)
    yield Table(
        "times",
        pd.DataFrame(rows, columns=header),
        "Median wall time per split.",
        note="Training includes the search for hyperparameters. Prediction is of all test rows.",
        numbers=numbers,
    )


def _setting(params: str) -> str:
    parts = [
        f"{name} = {value:.4g}" if isinstance(value, float) else f"{name} = {value}"
        for name, value in json.loads(params).items()
    ]
    return ", ".join(parts) or "defaults"
