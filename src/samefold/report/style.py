"""Sizes, colours and markers, all taken from the style file in force."""

from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure

from samefold.report.results import StudyResults


def new_figure(columns: int = 1, height: float | None = None) -> Figure:
    """Make a figure one or two journal columns wide; `height` is in inches."""
    width, usual_height = mpl.rcParams["figure.figsize"]
    return Figure(figsize=(width * columns + 0.2 * (columns - 1), height or usual_height))


def method_style(results: StudyResults, method: str) -> dict[str, Any]:
    """Return the colour, marker and line style of a method, as keywords for `Axes.plot`."""
    styles = list(mpl.rcParams["axes.prop_cycle"])
    return dict(styles[results.study.styles[method] % len(styles)])
