"""Confusion matrices."""

from collections.abc import Iterator, Sequence
from functools import partial
from math import ceil
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from samefold.report.figures.cells import colour_cells, write_cells
from samefold.report.figures.drawing import MOST_PANELS, Drawing, condition_note, page_name
from samefold.report.figures.mosaic import FRAME, Mosaic, even_pages, tile_pages
from samefold.report.figures.sheet import Sheet, grid_shape
from samefold.report.figures.text import line_height, shortened, text_width
from samefold.report.rankings import Rankings
from samefold.report.results import StudyResults
from samefold.report.statistics.analysis import Scope
from samefold.report.style import figure_size, tallest_figure

MOST_ANNOTATED = 10  # classes
# In inches.
LONGEST_NAME, CELL, SMALLEST_CELL, LARGEST_SIDE = 0.85, 0.3, 0.19, 3
HEADINGS = ("Predicted class", "True class")
TICKS = "xtick.labelsize"


class Matrix(NamedTuple):
    dataset: str
    method: str
    title: str
    classes: list[str]
    counts: np.ndarray

    def shares(self) -> np.ndarray:
        return 100 * self.counts / np.maximum(self.counts.sum(axis=1, keepdims=True), 1)


def confusion_plots(rankings: Rankings) -> Iterator[Drawing]:
    results = rankings.results
    matrices = [_matrix(results, dataset, method) for dataset, method in _chosen(rankings)]
    if not matrices:
        return
    whose = "the best method"
    if len(matrices) > len(results.datasets):
        whose += " and the reference or runner-up"
    caption = f"Confusion of {whose}{condition_note(rankings)}, over all splits, "
    if len(matrices) > MOST_PANELS:
        caption += "from white for none of a true class to dark for all of it."
        pages, draw = tile_pages(matrices), _draw_tiles
    else:
        caption += "in per cent of each true class."
        pages, draw = _pages(matrices), _draw
    for page, some in enumerate(pages):
        rows = [
            (m.dataset, m.method, m.classes[true], m.classes[called], m.counts[true, called])
            for m in some
            for true, called in np.argwhere(m.counts)
        ]
        numbers = pd.DataFrame(rows, columns=["dataset", "method", "true", "predicted", "count"])
        yield Drawing(page_name("confusion", page), partial(draw, some), caption, numbers)


def _chosen(rankings: Rankings) -> list[tuple[str, str]]:
    """Pick each dataset's best method, and a second if there is one dataset of few classes."""
    results, panels = rankings.results, []
    for dataset in results.datasets:
        ranking = rankings.of(rankings.main, Scope((dataset,), (results.conditions[0],)))
        methods = [*ranking.order[:1], ranking.reference, *ranking.order] if ranking.order else []
        two = len(results.datasets) == 1 and len(results.classes(dataset)) <= 2 * MOST_ANNOTATED
        panels += [(dataset, method) for method in dict.fromkeys(methods)][: 1 + two]
    return panels


def _matrix(results: StudyResults, dataset: str, method: str) -> Matrix:
    classes, outputs = results.classes(dataset), results.outputs(dataset, method)
    n = len(classes)
    counts = np.bincount(outputs.truth.astype(np.int64) * n + outputs.predicted, minlength=n * n)
    title = results.label(method)
    if len(results.datasets) > 1:
        title = f"{dataset}: {title}"
    return Matrix(dataset, method, title, classes, counts.reshape(n, n))


def _sizes(matrices: Sequence[Matrix]) -> tuple[float, float]:
    """Return the room that class names take, and the least width of a panel with them."""
    names = min(LONGEST_NAME, max(text_width(c, TICKS) for m in matrices for c in m.classes))
    most = max(len(matrix.classes) for matrix in matrices)
    return names, names + 0.3 + max(0.95, SMALLEST_CELL * min(most, MOST_ANNOTATED))


def _pages(matrices: Sequence[Matrix]) -> Iterator[Sequence[Matrix]]:
    n_columns = grid_shape(len(matrices), _sizes(matrices)[1])[1]
    row_height = min(figure_size(2)[0] / n_columns, LARGEST_SIDE + LONGEST_NAME) + 0.3
    return even_pages(matrices, n_columns * max(1, int(tallest_figure() / row_height)), n_columns)


def _draw(matrices: Sequence[Matrix]) -> Figure:
    names, narrowest = _sizes(matrices)
    most = max(len(matrix.classes) for matrix in matrices)
    sheet = Sheet([m.title for m in matrices], narrowest=narrowest)
    room = (sheet.width - 0.2 - 0.7 * (most > MOST_ANNOTATED)) / sheet.n_columns - names - 0.22
    side = min(room, LARGEST_SIDE, max(1.1, most * CELL))
    for axes, matrix in zip(sheet.panels, matrices, strict=True):
        shares = matrix.shares()
        cells = colour_cells(axes, shares, Normalize(0, 100))
        axes.invert_yaxis()
        _name_classes(axes, matrix.classes, side)
        if len(shares) <= MOST_ANNOTATED:
            write_cells(axes, cells, np.where(shares >= 0.5, shares, np.nan), ".0f")
    if most > MOST_ANNOTATED:
        sheet.add_colour_bar(cells, "Share of the true class (%)")
    sheet.finish(*HEADINGS, height=side, widest=1.2 * side)
    return sheet.figure


def _name_classes(axes: Axes, classes: list[str], side: float) -> None:
    """Label every class, or as many as have room."""
    step = ceil(len(classes) * line_height(TICKS) / side)
    ticks = range(0, len(classes), step)
    labels = [shortened(name, LONGEST_NAME, TICKS) for name in classes[::step]]
    crowded = max(text_width(label, TICKS) for label in labels) + 0.07 > side * step / len(classes)
    axes.set_xticks(ticks, labels, rotation=90 * crowded)
    axes.set_yticks(ticks, labels)


def _draw_tiles(matrices: Sequence[Matrix]) -> Figure:
    mosaic = Mosaic([matrix.dataset for matrix in matrices])
    squares, shares = [], []
    for corner, matrix in zip(mosaic.corners, matrices, strict=True):
        n, (true, called) = len(matrix.classes), np.nonzero(matrix.counts)
        origins = np.column_stack([called, n - 1 - true])
        squares.append(corner + (origins[:, None] + FRAME) / n)
        shares.append(matrix.shares()[true, called])
    cells = PolyCollection(list(np.vstack(squares)), array=np.hstack(shares), zorder=0)
    cells.set(norm=Normalize(0, 100), linewidth=0)
    mosaic.axes.add_collection(cells, autolim=False)
    mosaic.finish(*HEADINGS)
    return mosaic.sheet.figure
