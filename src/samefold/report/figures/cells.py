"""A matrix as coloured cells, centred on whole numbers."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize

from samefold.report.figures.sheet import frame

MOST_VECTOR_CELLS = 900  # more are drawn as an image


def colour_cells(
    axes: Axes, values: np.ndarray, norm: Normalize, colours: str | None = None
) -> ScalarMappable:
    """The first row is the lowest."""
    frame(axes)
    axes.tick_params(length=0)
    if values.size > MOST_VECTOR_CELLS:
        return axes.imshow(
            values, colours, norm, aspect="auto", interpolation="none", origin="lower"
        )
    up, across = (np.arange(n + 1) - 0.5 for n in values.shape)
    return axes.pcolormesh(across, up, values, norm=norm, cmap=colours, ec="face", lw=0.1)


def write_cells(axes: Axes, cells: ScalarMappable, values: np.ndarray, form: str) -> None:
    """Write each value that is not NaN."""
    is_dark = cells.to_rgba(values)[..., :3] @ [0.3, 0.6, 0.1] < 0.5
    for row, column in np.argwhere(~np.isnan(values)):
        colour = "white" if is_dark[row, column] else "black"
        text = format(values[row, column], form)
        axes.text(column, row, text, ha="center", va="center", size="small", color=colour)
