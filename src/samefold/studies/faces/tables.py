"""The paper's tables of highest recognition rates, which choose a dimension on the test rows."""

import json
from collections.abc import Iterator

import numpy as np
import pandas as pd

from samefold.files import slug
from samefold.report.items import Table
from samefold.report.results import StudyResults

CAUTION = "The dimension is chosen on the test rows, so these rates are too high for new images."


def highest_rates(results: StudyResults) -> Iterator[Table]:
    """Yield a table for each condition, and one of what each noise takes from the clean rates."""
    peaks = _peaks(results)
    rates = {}
    for condition in peaks["condition"].unique():
        found = peaks[peaks["condition"] == condition]
        rates[condition] = _by_method(results, found, "rate")
        dimensions = _by_method(results, found, "dimension")
        cells = rates[condition].map("{:.2f}".format) + dimensions.map(" ({:.0f})".format)
        caption = (
            f"Highest mean recognition rate (%) over dimensions, and its dimension "
            f"({condition}). {CAUTION}"
        )
        yield _table(results, f"highest_rates_{slug(condition)}", cells, rates[condition], caption)

    described = results.study.conditions
    clean = {described[c].train_size: rates[c] for c in rates if described[c].noise == "none"}
    for condition, noisy in rates.items():
        if described[condition].noise == "none" or described[condition].train_size not in clean:
            continue
        losses = clean[described[condition].train_size] - noisy
        caption = (
            f"Points that the highest mean recognition rate loses to noise ({condition}). "
            "Both dimensions are chosen on the test rows."
        )
        name = f"highest_rates_loss_{slug(condition)}"
        yield _table(results, name, losses.map("{:.2f}".format), -losses, caption)


def _peaks(results: StudyResults) -> pd.DataFrame:
    """Return each curve's highest point, among the dimensions that were scored on every split."""
    curve = ["condition", "dataset", "method"]
    fits = results.sweeps.groupby([*curve, "setting"], sort=False)["accuracy"]
    means = fits.mean().where(fits.count() == fits.size())
    points = (100 * means).round(9).dropna().rename("rate").reset_index()
    points["dimension"] = [json.loads(setting)["n_components"] for setting in points["setting"]]
    return points.loc[points.groupby(curve, sort=False)["rate"].idxmax()]


def _by_method(results: StudyResults, peaks: pd.DataFrame, column: str) -> pd.DataFrame:
    table = peaks.pivot_table(column, index="method", columns="dataset")
    return table.reindex(index=results.methods, columns=results.datasets)


def _table(
    results: StudyResults, name: str, cells: pd.DataFrame, merits: pd.DataFrame, caption: str
) -> Table:
    """Label the rows, and make each dataset's best bold."""
    shown = cells.where(merits.notna(), "")
    shown.insert(0, "Method", [results.label(method) for method in shown.index])
    best = np.argwhere(merits == merits.max())
    return Table(name, shown, caption, frozenset((int(r), int(c) + 1) for r, c in best))
