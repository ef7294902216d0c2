"""Panels, legends and labels that the usual figures share."""

import textwrap
from collections.abc import Iterator, Sequence
from math import ceil
from typing import Any, TypeVar

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from samefold.report.results import StudyResults
from samefold.report.style import method_style, new_figure

Item = TypeVar("Item")
TALLEST = 8.6  # inches: a journal page, less a caption
CHARACTER_WIDTH = 0.62  # of the font size
LEGEND_SIZE = 0.9  # likewise


def text_line() -> float:
    """The height of a line of text, in inches."""
    return float(mpl.rcParams["font.size"]) * 1.25 / 72


def characters_in(inches: float) -> int:
    return max(4, int(inches * 72 / (CHARACTER_WIDTH * mpl.rcParams["font.size"])))


def shortened(text: str, length: int = 28) -> str:
    """Cut in the middle, because similar names tend to differ at either end."""
    if len(text) <= length:
        return text
    return f"{text[: length // 2]}…{text[-((length - 1) // 2) :]}"


def panel_pages(
    name: str,
    items: Sequence[Item],
    most_columns: int,
    panel_height: float,
    extra_height: float = 0,
    wide: bool = False,
) -> Iterator[tuple[str, Figure, list[tuple[Axes, Item]]]]:
    """A panel for each item, in as few figures as fit a page, each with its name."""
    n_rows = ceil(len(items) / most_columns)
    n_columns = ceil(len(items) / n_rows)
    n_pages = ceil(n_rows / max(1, int((TALLEST - extra_height) / panel_height)))
    per_page = ceil(n_rows / n_pages) * n_columns
    for page, start in enumerate(range(0, len(items), per_page), 1):
        shown = items[start : start + per_page]
        rows = ceil(len(shown) / n_columns)
        figure = new_figure(2 if wide or n_columns > 1 else 1, rows * panel_height + extra_height)
        grid = figure.add_gridspec(rows, n_columns)
        panels = [(figure.add_subplot(grid[i]), item) for i, item in enumerate(shown)]
        yield (name if page == 1 else f"{name}_{page}"), figure, panels


def set_title(axes: Axes, title: str, margin: float = 0.5) -> None:
    """Wrapped to the panel. `margin` is the figure's width that labels take, in inches."""
    figure, n_columns = axes.figure, axes.get_gridspec().ncols  # type: ignore[union-attr]
    length = characters_in((figure.bbox.width / figure.dpi - margin) / n_columns - 0.1)
    # A fixed height spares matplotlib from measuring the axes again at every draw.
    axes.set_title(textwrap.fill(shortened(title, 3 * length), length), y=1)


def set_labels(figure: Figure, panels: Sequence[tuple[Axes, Any]], x: str, y: str) -> None:
    if len(panels) == 1:
        panels[0][0].set(xlabel=x, ylabel=y)
    else:
        figure.supxlabel(x)
        figure.supylabel(y)


def point_style(results: StudyResults, method: str) -> dict[str, Any]:
    return {"marker": "o"} | method_style(results, method) | {"linestyle": "none"}


def legend_shape(results: StudyResults, methods: Sequence[str], wide: bool) -> tuple[int, float]:
    """The legend's number of columns, and its height in inches."""
    lengths = np.array([len(shortened(results.label(method))) + 6 for method in methods])
    room = characters_in(mpl.rcParams["figure.figsize"][0] * (2 if wide else 1) / LEGEND_SIZE)
    for n_rows in range(1, len(methods) + 1):
        n_columns = ceil(len(methods) / n_rows)
        if sum(column.max() for column in np.array_split(lengths, n_columns)) <= room:
            break
    return n_columns, n_rows * text_line() * 1.1 + 0.1


def add_legend(
    figure: Figure, results: StudyResults, methods: Sequence[str], n_columns: int, lines: bool
) -> None:
    style = method_style if lines else point_style
    figure.legend(
        [Line2D([], [], **style(results, method)) for method in methods],
        [shortened(results.label(method)) for method in methods],
        loc="outside upper center",
        ncols=n_columns,
        columnspacing=1.2,
        handlelength=2.4 if lines else 1,
    )
