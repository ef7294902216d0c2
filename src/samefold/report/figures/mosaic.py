"""Small tiles for many datasets. They share one Axes, since each Axes costs 40 ms."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import TypeVar

import numpy as np
from matplotlib.collections import LineCollection

from samefold.report.figures.sheet import Sheet
from samefold.report.figures.text import line_height, shortened
from samefold.report.style import figure_size, tallest_figure

Item = TypeVar("Item")
TILE = 0.85  # inches, with its margin
PITCH = 1.14  # from tile to tile, in sides of a tile
SMALL = "xtick.labelsize"
FRAME = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])


def even_pages(items: Sequence[Item], most: int, multiple: int = 1) -> Iterator[Sequence[Item]]:
    size = multiple * ceil(len(items) / ceil(len(items) / most) / multiple)
    return (items[start : start + size] for start in range(0, len(items), size))


def tile_pages(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    n_rows = int((tallest_figure() - 0.9) / (TILE + line_height(SMALL)))
    return even_pages(items, _n_columns() * max(n_rows, 1), _n_columns())


def _n_columns() -> int:
    return max(1, int((figure_size(2)[0] - 0.2) / TILE))


class Mosaic:
    """Each tile is a unit square, whose lower left corner is at its entry of `corners`."""

    def __init__(self, titles: Sequence[str]) -> None:
        self.sheet = Sheet([""], wide=True)
        [self.axes] = self.sheet.panels
        n_columns = _n_columns()
        side = (self.sheet.width - 0.3) / n_columns / PITCH
        drop = PITCH + line_height(SMALL) / side
        rows, columns = np.divmod(np.arange(len(titles)), n_columns)
        self.corners = np.column_stack([PITCH * columns, -drop * rows])
        frames = LineCollection(list(self.corners[:, None] + FRAME), colors="0.6", linewidths=0.5)
        self.axes.add_collection(frames, autolim=False)
        for (x, y), title in zip(self.corners, titles, strict=True):
            text = shortened(title, side * (PITCH - 0.04), SMALL)
            self.axes.text(x + 0.5, y + 1.06, text, ha="center", size="small")
        self._limits = (-0.07, PITCH * n_columns - 0.07), (-drop * rows[-1] - 0.03, drop - 0.1)

    def finish(self, x: str, y: str) -> None:
        across, up = self._limits
        self.axes.set(xlim=across, ylim=up, xticks=[], yticks=[], frame_on=False)
        self.sheet.finish(x, y, aspect=np.ptp(up) / np.ptp(across))
