"""A grid of panels with its titles, labels and legend.

The margins follow from the widths of the text. Matplotlib's own layout would cost as much as
drawing the figure.
"""

from collections.abc import Iterable, Sequence
from math import ceil, cos, radians, sin
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import AutoLocator, ScalarFormatter

from samefold.report.figures.drawing import Look
from samefold.report.figures.text import (
    font_size,
    line_height,
    shortened,
    text_height,
    text_width,
    wrapped,
)
from samefold.report.style import figure_size

# In inches.
EDGE, GAP, TICK, LABEL_PAD = 0.03, 0.14, 0.08, 0.06
NARROWEST_PANEL, TICK_ROOM = 1.5, {"x": 0.45, "y": 0.28}
COLOUR_BAR, COLOUR_BAR_ROOM = 0.09, 0.7
LONGEST_LEGEND_LABEL = 2.0
LEGEND, TITLE = "legend.fontsize", "axes.titlesize"
Box = tuple[float, float, float, float]  # left, bottom, right and top, as shares of the figure


def grid_shape(n_panels: int, narrowest: float = NARROWEST_PANEL) -> tuple[int, int]:
    """Return the rows and columns for panels across the page."""
    n_rows = ceil(n_panels / max(1, int(figure_size(2)[0] / narrowest)))
    return n_rows, ceil(n_panels / n_rows)


class Sheet:
    def __init__(
        self, titles: Sequence[str], wide: bool = False, narrowest: float = NARROWEST_PANEL
    ) -> None:
        self.titles = titles
        self.n_rows, self.n_columns = grid_shape(len(titles), narrowest)
        wide = wide or (self.n_columns > 1 and self.n_columns * narrowest > figure_size(1)[0])
        self.figure = blank_figure(2 if wide else 1)
        self.width = self.figure.get_figwidth()
        grid = self.figure.add_gridspec(self.n_rows, self.n_columns)
        self.panels = [self.figure.add_subplot(grid[i]) for i in range(len(titles))]
        self.first_column = self.panels[:: self.n_columns]
        self.last_row = self.panels[-self.n_columns :]  # those with none below them
        self._legend_height = 0.0
        self._colours: tuple[ScalarMappable, str] | None = None

    def add_legend(self, looks: Iterable[Look]) -> None:
        looks = list(looks)
        labels = [shortened(look.label, LONGEST_LEGEND_LABEL, LEGEND) for look in looks]
        handle = 1 if all(look.style.get("linestyle") == "none" for look in looks) else 2.2
        em = font_size(LEGEND) / 72
        widths = np.array([text_width(label, LEGEND) + (handle + 1.5) * em for label in labels])
        for n_rows in range(1, len(looks) + 1):
            n_columns = ceil(len(looks) / n_rows)
            if sum(column.max() for column in np.array_split(widths, n_columns)) <= self.width:
                break
        self.figure.legend(
            [Line2D([], [], **look.style) for look in looks],
            labels,
            loc="upper center",
            ncols=n_columns,
            handlelength=handle,
            handletextpad=0.4,
            columnspacing=1,
            labelspacing=0.25,
            borderpad=0,
            borderaxespad=0.3,
        )
        self._legend_height = n_rows * 1.3 * em + LABEL_PAD

    def add_colour_bar(self, colours: ScalarMappable, label: str) -> None:
        self._colours = colours, label

    def share_tick_labels(self) -> None:
        """Label the outer panels alone, as all have the same scales."""
        for axes in self.panels:
            axes.tick_params(labelleft=axes in self.first_column, labelbottom=axes in self.last_row)

    def finish(
        self, x: str, y: str, *, height: float = 0, aspect: float = 0.75, widest: float = np.inf
    ) -> None:
        """Place everything. A panel is `height` inches high, or else `aspect` times its width."""
        rough = self.width / self.n_columns - 0.4
        for axes in self.panels:
            _count_ticks(axes.xaxis, rough)
            _count_ticks(axes.yaxis, height or aspect * rough)
        y = wrapped(y, max(self.n_rows * (height or aspect * rough), 1.3))
        beside = {axes: _tick_room(axes.yaxis) for axes in self.panels}
        inner = [room for axes, room in beside.items() if axes not in self.first_column]
        overhang = max(_overhang(axes.xaxis) for axes in self.panels)
        left = EDGE + max(overhang, *(beside[axes] for axes in self.first_column))
        left += text_height(y) + LABEL_PAD * bool(y)
        right = EDGE + (COLOUR_BAR_ROOM if self._colours else overhang)
        x_gap = max(GAP + max(inner, default=0), 2 * overhang + LABEL_PAD)
        width = (self.width - left - right - x_gap * (self.n_columns - 1)) / self.n_columns
        spare = self.n_columns * max(width - widest, 0) / 2  # at either side
        left, right, width = left + spare, right + spare, min(width, widest)
        height = height or aspect * width

        titles = [wrapped(title, width + GAP / 2, TITLE) for title in self.titles]
        above = max(text_height(title, TITLE) for title in titles) + LABEL_PAD
        below = {axes: _tick_room(axes.xaxis) for axes in self.panels}
        rows = [self.panels[i : i + self.n_columns] for i in range(0, len(titles), self.n_columns)]
        # Under the panels of the last rows there is room anyway.
        y_gaps = [
            above + LABEL_PAD + max(below[axes] for axes in row if axes not in self.last_row)
            for row in rows[:-1]
        ]
        x = wrapped(x, self.width - 2 * EDGE)
        bottom = EDGE + max(below[axes] for axes in rows[-1]) + text_height(x) + LABEL_PAD * bool(x)
        top = EDGE + self._legend_height + above
        total = top + bottom + self.n_rows * height + sum(y_gaps)

        self.figure.set_figheight(total)
        box = (left / self.width, bottom / total, 1 - right / self.width, 1 - top / total)
        for i, row in enumerate(rows):
            y_start = total - top - (i + 1) * height - sum(y_gaps[:i])
            for j, axes in enumerate(row):
                place = np.array([left + j * (width + x_gap), y_start, width, height])
                axes.set_position(tuple(place / [self.width, total, self.width, total]))
        for axes, title in zip(self.panels, titles, strict=True):
            axes.set_title(title, y=1, pad=4)  # with a fixed height, nothing is measured again
            _thin_ticks(axes.xaxis, width)
            _thin_ticks(axes.yaxis, height)
        self._label(x, y, box, EDGE + spare)
        if self._colours:
            self._draw_colour_bar(*self._colours, box)

    def _label(self, x: str, y: str, box: Box, margin: float) -> None:
        """The first panel's labels stand for all."""
        (left, bottom, right, top), axes = box, self.panels[0]
        on_page, total = self.figure.transFigure, self.figure.get_figheight()
        middle = min((left + right) / 2, 1 - (text_width(x) / 2 + EDGE) / self.width)
        for panel in self.panels:  # which spares matplotlib from placing the empty labels
            panel.xaxis.set_label_coords(middle, EDGE / total, on_page)
            panel.yaxis.set_label_coords(margin / self.width, (bottom + top) / 2, on_page)
        axes.set_xlabel(x, va="bottom")
        axes.set_ylabel(y, va="top")

    def _draw_colour_bar(self, colours: ScalarMappable, label: str, box: Box) -> None:
        _, bottom, right, top = box
        length = min(top - bottom, 2.2 / self.figure.get_figheight())
        place = (right + TICK / self.width, top - length, COLOUR_BAR / self.width, length)
        bar = self.figure.colorbar(colours, cax=self.figure.add_axes(place))
        bar.set_label(label, size=font_size("ytick.labelsize"))
        bar.ax.locator_params(nbins=5)
        bar.outline.set_linewidth(0.4)


def blank_figure(columns: int) -> Figure:
    """Make a figure that no layout engine will arrange."""
    return Figure(figure_size(columns), layout="none")  # type: ignore[arg-type]


def frame(axes: Axes) -> None:
    axes.spines[:].set(visible=True, color="0.6")


def _count_ticks(axis: Axis, length: float) -> None:
    if isinstance(locator := axis.get_major_locator(), AutoLocator):
        n_bins = int(np.clip(length / TICK_ROOM[_name(axis)], 3, 7))
        locator.set_params(nbins=n_bins, steps=[1, 2, 5, 10])
    if isinstance(formatter := axis.get_major_formatter(), ScalarFormatter):
        formatter.set_useOffset(False)


def _name(axis: Axis) -> str:
    return axis.axis_name  # type: ignore[attr-defined]


def _ticks(axis: Axis) -> list[tuple[float, float, str]]:
    """List the labelled ticks in view: the value, the share of the axis before it, the label."""
    values = axis.get_majorticklocs()
    if not len(values) or not axis.get_major_ticks(1)[0].label1.get_visible():
        return []
    labels = axis.get_major_formatter().format_ticks(list(values))
    low, high, *places = axis.get_transform().transform([*axis.get_view_interval(), *values])
    shares = (np.array(places) - low) / (high - low)
    ticks = zip(values, shares, labels, strict=True)
    return [tick for tick in ticks if -1e-9 <= tick[1] <= 1 + 1e-9]


def _extent(axis: Axis, label: str) -> tuple[float, float]:
    """Return the room that a tick's label takes along its axis, and away from it."""
    kind = f"{_name(axis)}tick.labelsize"
    width, height = text_width(label, kind), line_height(kind)
    if _name(axis) == "y":
        return 0.85 * height, width
    angle = radians(axis.get_major_ticks(1)[0].label1.get_rotation())
    along = 0.85 * height / sin(angle) if angle else width + LABEL_PAD
    return along, width * sin(angle) + height * cos(angle)


def _tick_room(axis: Axis) -> float:
    return max((_extent(axis, label)[1] + TICK for _, _, label in _ticks(axis)), default=0)


def _overhang(axis: Axis) -> float:
    """Return how far the labels at an axis's ends may stick out."""
    near_ends = [label for _, share, label in _ticks(axis) if not 0.1 < share < 0.9]
    return max((_extent(axis, label)[0] / 2 for label in near_ends), default=EDGE)


def _thin_ticks(axis: Axis, length: float) -> None:
    """Keep the ticks whose labels have room."""
    ticks = sorted(_ticks(axis), key=lambda tick: -tick[1])
    kept: list[Any] = []
    free = np.inf
    for value, share, label in ticks:
        half = _extent(axis, label)[0] / 2
        if share * length + half <= free:
            kept.append((value, label))
            free = share * length - half
    if len(kept) < len(ticks):
        values, labels = zip(*kept, strict=True)
        axis.set_ticks(values, labels)
