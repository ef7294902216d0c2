"""Sizes, colours and markers, taken from the layout and the style file in force."""

from contextvars import ContextVar
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure

from samefold.report.layouts import POINTS_PER_INCH, Layout
from samefold.report.results import StudyResults

LAYOUT: ContextVar[Layout | None] = ContextVar("layout", default=None)
# In inches.
GUTTER, USUAL_PAGE, CAPTION = 0.2, 9.3, 0.8


def figure_size(columns: int) -> tuple[float, float]:
    """Return the width and the usual height of a figure, in inches."""
    width, height = mpl.rcParams["figure.figsize"]
    if layout := LAYOUT.get():
        return (layout.page if columns > 1 else layout.figure) / POINTS_PER_INCH, height
    return width * columns + GUTTER * (columns - 1), height


def tallest_figure() -> float:
    layout = LAYOUT.get()
    return (layout.height / POINTS_PER_INCH if layout else USUAL_PAGE) - CAPTION


def new_figure(columns: int = 1, height: float | None = None) -> Figure:
    """Make a figure one or two journal columns wide; `height` is in inches."""
    width, usual_height = figure_size(columns)
    return Figure(figsize=(width, height or usual_height))


def method_style(results: StudyResults, method: str) -> dict[str, Any]:
    """Return the colour, marker and line style of a method, as keywords for `Axes.plot`."""
    styles = list(mpl.rcParams["axes.prop_cycle"])
    return dict(styles[results.study.styles[method] % len(styles)])
