"""The paper's tables of time and complexity, and what UMGLSRM chose."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from samefold.report.items import Table
from samefold.report.results import StudyResults

SPLIT = ["dataset", "condition", "repeat", "fold"]
TIMES = {"Fit": "fit_seconds", "Tune and fit": "total", "Predict": "predict_seconds"}
RADII = {"rademacher_unit": "1", "rademacher_fitted": "fitted"}


def relative_times(results: StudyResults) -> Iterator[Table]:
    times = results.timings.assign(total=lambda t: t["tune_seconds"] + t["fit_seconds"])
    paired = times.merge(times[times["method"] == "mvml"], on=SPLIT, suffixes=("", "_mvml"))
    rows = [
        {"Dataset": dataset, "Method": results.label(method)}
        | {name: f"{fits[c].sum() / fits[f'{c}_mvml'].sum():.2f}" for name, c in TIMES.items()}
        for dataset in results.datasets
        for method in results.methods
        if len(fits := _of(paired, dataset, method)) and not results.study.methods[method].inputs
    ]
    caption = (
        "Time as a multiple of MVML's on the same splits, summed over training sizes. A fit "
        "includes scaling and making the Universum, as in the paper. Methods that take their "
        "Universum from a rule are left out."
    )
    if rows:
        yield Table("time_relative_to_mvml", pd.DataFrame(rows), caption)


def chosen_regions(results: StudyResults) -> Iterator[Table]:
    if "regions" not in results.scores:
        return
    fits = results.scores.dropna(subset="regions")
    counts = sorted(fits["regions"].unique())
    rows = [
        {"Dataset": dataset, "Method": results.label(method), "Condition": condition}
        | {f"{count:.0f} regions": int((cell["regions"] == count).sum()) for count in counts}
        for dataset in results.datasets
        for method in results.methods
        for condition, cell in _of(fits, dataset, method).groupby("condition", sort=False)
    ]
    caption = (
        "Splits in which each number of regions was chosen. With none, there are no local models."
    )
    yield Table("chosen_regions", pd.DataFrame(rows), caption)


def rademacher_table(results: StudyResults) -> Iterator[Table]:
    if not set(RADII) <= set(results.scores):
        return
    rows: list[list[str]] = []
    bold = set()
    for (dataset, condition), fits in results.scores.groupby(SPLIT[:2], sort=False):
        for metric, radius in RADII.items():
            means = fits.groupby("method")[metric].mean(skipna=False).reindex(results.methods)
            bold |= {(len(rows), 3 + int(i)) for i in np.flatnonzero(means == means.min())}
            values = ["–" if np.isnan(mean) else f"{mean:.4f}" for mean in means]
            rows.append([dataset, condition, radius, *values])
    header = ["Dataset", "Condition", "Radius", *map(results.label, results.methods)]
    caption = (
        "Empirical Rademacher complexity, as a mean over pairs of classes and splits; the lowest "
        "is bold. At radius 1, any added penalty lowers it. The fitted radius is the one that the "
        "trained model needs. Neither form proves better accuracy."
    )
    yield Table(
        "rademacher_complexity", pd.DataFrame(rows, columns=header), caption, frozenset(bold)
    )


def _of(scores: pd.DataFrame, dataset: str, method: str) -> pd.DataFrame:
    return scores[(scores["dataset"] == dataset) & (scores["method"] == method)]
