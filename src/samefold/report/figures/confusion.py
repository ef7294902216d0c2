"""Confusion matrices."""

from collections.abc import Iterator
from math import ceil

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.image import AxesImage

from samefold.report.figures.layout import panel_pages, set_title, shortened, text_line
from samefold.report.items import Plot
from samefold.report.results import StudyResults
from samefold.report.statistics.analysis import Analysis, Scope
from samefold.report.statistics.ranking import Ranking

MOST_ANNOTATED = 10  # classes
MOST_TICKS = 20


def confusion_plots(analysis: Analysis) -> Iterator[Plot]:
    """The best method on each dataset; with one dataset, the best two."""
    results = analysis.results
    condition, per_dataset = results.conditions[0], 2 if len(results.datasets) == 1 else 1
    panels = [
        (dataset, method)
        for dataset in results.datasets
        for method in Ranking(analysis, analysis.metric, Scope((dataset,), (condition,))).order[
            :per_dataset
        ]
    ]
    if not panels:
        return
    names = [[shortened(name, 14) for name in results.classes(dataset)] for dataset, _ in panels]
    most, longest = max(map(len, names)), max(len(name) for some in names for name in some)
    n_columns = 2 if most > 7 else 3 if most > 3 or longest > 8 else 4
    side = min(most * 0.3 + 0.4, 5.6 / min(n_columns, max(2, len(panels))) - 0.04 * longest - 0.2)
    height = side + (4 + 0.4 * longest * (most > 2)) * text_line()
    whose = "methods" if per_dataset > 1 else "method on each dataset"
    caption = (
        f"Confusion matrices of the best {whose}"
        f"{f' ({condition})' * (len(results.conditions) > 1)}, over all splits, "
        "in per cent of each true class."
    )
    for stem, figure, placed in panel_pages("confusion", panels, n_columns, height, text_line()):
        numbers = []
        for axes, (dataset, method) in placed:
            counts, classes = _counts(results, dataset, method), results.classes(dataset)
            image = _draw_matrix(axes, counts, [shortened(name, 14) for name in classes], side)
            set_title(axes, f"{dataset}: {results.label(method)}")
            numbers += [
                (dataset, method, classes[true], classes[called], counts[true, called])
                for true, called in np.argwhere(counts)
            ]
        figure.supxlabel("Predicted class")
        figure.supylabel("True class")
        if most > MOST_ANNOTATED:
            figure.colorbar(image, ax=figure.axes, shrink=min(0.8, 2 / figure.get_figheight()))
        columns = ["dataset", "method", "true", "predicted", "count"]
        yield Plot(stem, figure, caption, pd.DataFrame(numbers, columns=columns))


def _counts(results: StudyResults, dataset: str, method: str) -> np.ndarray:
    n, predictions = len(results.classes(dataset)), results.predictions(dataset, method)
    pairs = predictions["truth"].to_numpy(np.int64) * n + predictions["predicted"].to_numpy()
    return np.bincount(pairs, minlength=n * n).reshape(n, n)


def _draw_matrix(axes: Axes, counts: np.ndarray, classes: list[str], side: float) -> AxesImage:
    n = len(classes)
    shares = 100 * counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    image = axes.imshow(shares, vmin=0, vmax=100, interpolation="none", aspect="auto")
    step = ceil(n / min(MOST_TICKS, side / text_line()))
    ticks, labels = range(0, n, step), classes[::step]
    upright = max(map(len, labels)) * text_line() * 0.5 > side / len(labels)
    axes.set_xticks(ticks, labels, rotation=90 * upright)
    axes.set_yticks(ticks, labels)
    axes.tick_params(length=2 * (step > 1))
    axes.spines[:].set(visible=True, color="0.7")
    for true, called in np.argwhere((shares >= 0.5) & (n <= MOST_ANNOTATED)):
        share = shares[true, called]
        dark = np.dot(image.cmap(share / 100)[:3], [0.3, 0.6, 0.1]) < 0.5
        style = {"color": "white" if dark else "black", "size": "small", "in_layout": False}
        axes.text(called, true, f"{share:.0f}", ha="center", va="center", **style)
    return image
