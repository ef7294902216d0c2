"""ROC curves, in a study that has the metric roc_auc."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from samefold.metrics.built_in import counts_above_thresholds
from samefold.report.figures.layout import (
    add_legend,
    legend_shape,
    panel_pages,
    set_labels,
    set_title,
)
from samefold.report.items import Plot
from samefold.report.results import StudyResults
from samefold.report.statistics.analysis import Analysis, Scope
from samefold.report.statistics.ranking import Ranking
from samefold.report.style import method_style

FALSE_RATES = np.linspace(0, 1, 201)
MARKER_SPACING = 0.25  # as a share of the axes' diagonal


def roc_plots(analysis: Analysis) -> Iterator[Plot]:
    results, condition = analysis.results, analysis.results.conditions[0]
    if "roc_auc" not in analysis.metrics or "roc_auc" in results.study.own_metrics:
        return
    scored = {
        dataset: Ranking(
            analysis, analysis.metrics["roc_auc"], Scope((dataset,), (condition,))
        ).means
        for dataset in results.datasets
    }
    datasets = [dataset for dataset in results.datasets if scored[dataset]]
    methods = [m for m in results.methods if any(m in means for means in scored.values())]
    if not datasets:
        return
    wide = len(datasets) > 1 or len(methods) > 8
    n_columns, legend_height = legend_shape(results, methods, wide)
    height = 2.2 if len(datasets) > 2 else 2.8
    for stem, figure, placed in panel_pages("roc", datasets, 3, height, legend_height + 0.1, wide):
        numbers = []
        for axes, dataset in placed:
            axes.plot([0, 1], [0, 1], ":", marker="", color="0.6", linewidth=0.6)
            for method in scored[dataset]:
                true_rates = _mean_curve(results, dataset, method)
                style = method_style(results, method)
                style["markevery"] = (0.03 * (1 + methods.index(method)), MARKER_SPACING)
                axes.plot(np.r_[0, FALSE_RATES], np.r_[0, true_rates], **style)
                curve = {"false_positive_rate": FALSE_RATES, "true_positive_rate": true_rates}
                numbers.append(pd.DataFrame({"dataset": dataset, "method": method, **curve}))
            axes.set(xlim=(-0.02, 1), ylim=(0, 1.02))
            set_title(axes, dataset)
        set_labels(figure, placed, "False positive rate", "True positive rate")
        add_legend(figure, results, methods, n_columns, lines=True)
        yield Plot(stem, figure, _caption(results, datasets), pd.concat(numbers))


def _mean_curve(results: StudyResults, dataset: str, method: str) -> np.ndarray:
    """Average the true positive rate at each of FALSE_RATES, over splits and classes."""
    positive, curves = results.positive(dataset), []
    for split in results.outputs(dataset, method).by_split():
        scores, of_classes = split.output("scores"), []
        for code in np.unique(split.truth) if positive is None else [positive]:
            true, false = counts_above_thresholds(split.truth == code, scores[:, code])
            of_classes.append(np.interp(FALSE_RATES, false / false[-1], true / true[-1]))
        curves.append(np.mean(of_classes, axis=0))
    return np.mean(curves, axis=0)


def _caption(results: StudyResults, datasets: list[str]) -> str:
    caption = "ROC curves, averaged over splits at each false positive rate"
    if any(results.positive(dataset) is None for dataset in datasets):
        caption += ", and over each class against the rest"
    if len(results.conditions) > 1:
        caption += f" ({results.conditions[0]})"
    return f"{caption}."
