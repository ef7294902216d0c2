"""Confusion matrices."""

from collections.abc import Iterator
from math import ceil

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.image import AxesImage

from samefold.report.figures.layout import panel_pages, set_labels, set_title, shortened, text_line
from samefold.report.items import Plot
from samefold.report.results import StudyResults
from samefold.report.statistics.analysis import Analysis, Scope
from samefold.report.statistics.ranking import Ranking

MOST_ANNOTATED = 10  # classes
LONGEST_NAME = 18
PAGE_SHARE = 0.9  # of the width, for matrices and their labels


def confusion_plots(analysis: Analysis) -> Iterator[Plot]:
    results = analysis.results
    if not (panels := _chosen(analysis)):
        return
    names = {d: [shortened(name, LONGEST_NAME) for name in results.classes(d)] for d, _ in panels}
    most = max(map(len, names.values()))
    margin = 0.25 + text_line() * 0.42 * max(len(name) for some in names.values() for name in some)
    n_columns = min(len(panels), 2 if most > 7 else 3 if most > 3 or margin > 0.7 else 4)
    wide = n_columns > 1 or most > MOST_ANNOTATED
    room = PAGE_SHARE * mpl.rcParams["figure.figsize"][0] * (2 if wide else 1) / n_columns - margin
    side = min(room, max(1.4, most * 0.3))
    upright = {
        d: len(max(n, key=len)) * text_line() * 0.46 > room / len(n) for d, n in names.items()
    }
    height = side + 2 * text_line() + (margin if any(upright.values()) else 0.25)
    whose = "the best method"
    if len(panels) > len(names):
        whose += " and the reference or runner-up"
    if len(results.conditions) > 1:
        whose += f" ({results.conditions[0]})"
    caption = f"Confusion of {whose}, over all splits, in per cent of each true class."
    pages = panel_pages("confusion", panels, n_columns, height, 2 * text_line(), wide)
    for stem, figure, placed in pages:
        numbers = []
        for axes, (dataset, method) in placed:
            counts, classes = _counts(results, dataset, method), results.classes(dataset)
            image = _draw_matrix(axes, counts)
            _name_classes(axes, names[dataset], side, upright[dataset])
            set_title(axes, f"{dataset}: {results.label(method)}", n_columns * margin)
            numbers += [
                (dataset, method, classes[true], classes[called], counts[true, called])
                for true, called in np.argwhere(counts)
            ]
        if most > MOST_ANNOTATED:
            figure.colorbar(image, ax=figure.axes, shrink=min(0.8, 2 / figure.get_figheight()))
        set_labels(figure, placed, "Predicted class", "True class")
        columns = ["dataset", "method", "true", "predicted", "count"]
        yield Plot(stem, figure, caption, pd.DataFrame(numbers, columns=columns))


def _chosen(analysis: Analysis) -> list[tuple[str, str]]:
    """Pick each dataset's best method, and a second if there is one dataset of few classes."""
    results, panels = analysis.results, []
    for dataset in results.datasets:
        ranking = Ranking(analysis, analysis.metric, Scope((dataset,), (results.conditions[0],)))
        methods = [*ranking.order[:1], ranking.reference, *ranking.order] if ranking.order else []
        two = len(results.datasets) == 1 and len(results.classes(dataset)) <= 2 * MOST_ANNOTATED
        panels += [(dataset, method) for method in dict.fromkeys(methods)][: 1 + two]
    return panels


def _counts(results: StudyResults, dataset: str, method: str) -> np.ndarray:
    n, predictions = len(results.classes(dataset)), results.predictions(dataset, method)
    pairs = predictions["truth"].to_numpy(np.int64) * n + predictions["predicted"].to_numpy()
    return np.bincount(pairs, minlength=n * n).reshape(n, n)


def _name_classes(axes: Axes, classes: list[str], side: float, upright: bool) -> None:
    """Label every class, or as many as have room."""
    step = ceil(len(classes) * text_line() * 0.9 / side)
    ticks, labels = range(0, len(classes), step), classes[::step]
    axes.set_xticks(ticks, labels, rotation=90 if upright else 0)
    axes.set_yticks(ticks, labels)
    axes.tick_params(length=2 if len(classes) > MOST_ANNOTATED else 0)


def _draw_matrix(axes: Axes, counts: np.ndarray) -> AxesImage:
    shares = 100 * counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    image = axes.imshow(shares, vmin=0, vmax=100, interpolation="none", aspect="auto")
    axes.spines[:].set(visible=True, color="0.7")
    for true, called in np.argwhere((shares >= 0.5) & (len(counts) <= MOST_ANNOTATED)):
        share = shares[true, called]
        dark = np.dot(image.cmap(share / 100)[:3], [0.3, 0.6, 0.1]) < 0.5
        text = axes.text(called, true, f"{share:.0f}", ha="center", va="center", size="small")
        text.set(color="white" if dark else "black", in_layout=False)
    return image
