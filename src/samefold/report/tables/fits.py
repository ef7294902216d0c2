"""Tables of what was chosen in the fits, and of how long they took."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator

import pandas as pd

from samefold.evaluation.scoring import STAGES, Series
from samefold.report.items import Table
from samefold.report.statistics.analysis import Analysis, Scope
from samefold.report.tables.scores import place


def parameter_table(analysis: Analysis) -> Iterator[Table]:
    results = analysis.results
    chosen: dict[Series, Counter[str]] = defaultdict(Counter)
    for fit in results.scores.itertuples():
        if fit.status == "ok" and results.study.methods[fit.method].grid:
            chosen[Series(fit.dataset, fit.condition, fit.method)][fit.params] += 1
    rows = [
        place(analysis, Scope((dataset,), (condition,)))
        | {
            "Method": results.label(method),
            "Setting": _setting(params),
            "Chosen in": f"{count} of {counts.total()}",
        }
        for (dataset, condition, method), counts in chosen.items()
        for params, count in counts.most_common(1)
    ]
    if rows:
        caption = "The hyperparameters chosen most often on inner folds, and in how many fits."
        yield Table("parameters", pd.DataFrame(rows), caption)


def time_table(analysis: Analysis) -> Iterator[Table]:
    results = analysis.results
    if results.timings.empty:
        return
    columns = [f"{stage}_seconds" for stage in STAGES]
    medians = results.timings.groupby(["dataset", "method"], sort=False)[columns].median()
    rows = [
        [
            dataset,
            results.label(method),
            _milliseconds(tune) if results.study.methods[method].grid else "–",
            *map(_milliseconds, others),
        ]
        for (dataset, method), tune, *others in medians.itertuples()
    ]
    header = ["Dataset", "Method", *(f"{stage.capitalize()} (ms)" for stage in STAGES)]
    caption = "Median wall time per split: the grid search, the final fit, and all its predictions."
    yield Table("times", pd.DataFrame(rows, columns=header), caption)


def _setting(params: str) -> str:
    parts = [
        f"{name} = {value:.4g}" if isinstance(value, float) else f"{name} = {value}"
        for name, value in json.loads(params).items()
    ]
    return ", ".join(parts) or "defaults"


def _milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:.{0 if seconds >= 0.1 else 1 if seconds >= 0.01 else 2}f}"
