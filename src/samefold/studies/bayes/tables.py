"""The paper's Table 2, and our variants beside their originals."""

import json
from collections.abc import Iterator

import pandas as pd

from samefold.report.items import Table
from samefold.report.results import StudyResults

MISSING = "–"


def best_dimensions(results: StudyResults) -> Iterator[Table]:
    accuracies = _mean_accuracies(results)
    dimensions = pd.DataFrame("", accuracies.index, accuracies.columns)
    means = _means(results.sweeps, ["method", "dataset", "setting"]).dropna()
    for method, dataset, setting in means.groupby(["method", "dataset"]).idxmax():
        accuracies.loc[method, dataset] = means[method, dataset, setting]
        dimensions.loc[method, dataset] = f" ({json.loads(setting)['n_components']})"
    cells = accuracies.map("{:.1f}".format, na_action="ignore").fillna(MISSING) + dimensions
    cells.insert(0, "Method", [results.label(method) for method in cells.index])
    rows, columns = accuracies.round(1).eq(accuracies.round(1).max()).to_numpy().nonzero()
    bold = frozenset(zip(rows.tolist(), (columns + 1).tolist(), strict=True))
    caption = (
        "Mean accuracy (%) at the best latent dimension, in brackets, as in the paper's Table 2. "
        "The dimension is chosen on the test rows, which flatters the methods that have one. "
        "The highest mean is bold."
    )
    yield Table("best_dimensions", cells, caption, bold)


def ensemble_gains(results: StudyResults) -> Iterator[Table]:
    accuracies = _mean_accuracies(results)
    gains = {
        results.label(method): accuracies.loc[method] - accuracies.loc[f"{method}_paper"]
        for method in results.methods
        if f"{method}_paper" in results.methods
    }
    if not gains:
        return
    table = pd.DataFrame(gains).T
    table["Mean"] = table.mean(axis=1, skipna=False)
    cells = table.map("{:+.1f}".format, na_action="ignore").fillna(MISSING)
    caption = "The points of mean accuracy that each of our variants gains over the printed method."
    yield Table("ensemble_gains", cells.reset_index(names="Method"), caption)


def _mean_accuracies(results: StudyResults) -> pd.DataFrame:
    means = _means(results.scores, ["method", "dataset"])
    return means.unstack().loc[results.methods, results.datasets]


def _means(scores: pd.DataFrame, keys: list[str]) -> pd.Series:
    """Return mean accuracies in per cent; none where a fit failed."""
    fits = scores.groupby(keys, sort=False)["accuracy"]
    return 100 * fits.mean().where(fits.count() == fits.size())
