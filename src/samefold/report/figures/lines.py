"""Panels with a line for each method."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from samefold.report.figures.drawing import (
    MOST_EQUALS,
    MOST_IN_ONE_COLUMN,
    MOST_PANELS,
    Drawing,
    Look,
    page_name,
    stress_note,
)
from samefold.report.figures.mosaic import Mosaic, tile_pages
from samefold.report.figures.sheet import Sheet
from samefold.report.figures.text import shortened, text_width

MOST_MARKERS = 12  # on one line; a longer one has a few, at even distances
Line = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Scale:
    """The x axis of a panel."""

    ticks: dict[float, str] | None = None
    is_log: bool = False
    has_names: bool = False


@dataclass(frozen=True)
class Panel:
    title: str
    lines: dict[str, Line]  # by method
    guide: Line | None = None  # what chance, or perfection, would give
    scale: Scale = Scale()


def line_drawings(
    name: str,
    panels: Sequence[Panel],
    looks: dict[str, Look],
    headings: tuple[str, str],
    caption: str,
    numbers: pd.DataFrame,
    unit_square: bool = False,
) -> Iterator[Drawing]:
    """Too many panels become tiles. `numbers` has the panels' titles in its column `dataset`."""
    caption += stress_note(looks)
    if len(panels) <= MOST_PANELS:
        yield Drawing(name, partial(_draw, panels, looks, headings, unit_square), caption, numbers)
        return
    caption += " Each tile's axes " + ("run from 0 to 1." if unit_square else "span its lines.")
    for page, some in enumerate(tile_pages(panels)):
        shown = numbers[numbers["dataset"].isin([panel.title for panel in some])]
        draw = partial(_draw_tiles, some, looks, headings, unit_square)
        yield Drawing(page_name(name, page), draw, caption, shown)


def _draw(
    panels: Sequence[Panel], looks: dict[str, Look], headings: tuple[str, str], unit_square: bool
) -> Figure:
    wide = len(panels) > 1 and (len(looks) > MOST_EQUALS or unit_square)
    wide |= len(looks) > MOST_IN_ONE_COLUMN and not unit_square
    sheet = Sheet([panel.title for panel in panels], wide)
    for axes, panel in zip(sheet.panels, panels, strict=True):
        if panel.guide:
            _draw_guide(axes, panel.guide)
        for method, (x, y) in panel.lines.items():
            spacing = (0.03 * (1 + list(looks).index(method)), 0.3)
            markers = None if len(x) <= MOST_MARKERS else spacing
            axes.plot(x, y, markevery=markers, **looks[method].style)
        if unit_square:
            ticks = np.linspace(0, 1, 6 if len(panels) < 3 else 3)
            axes.set(xlim=(-0.025, 1.025), ylim=(-0.025, 1.025), xticks=ticks, yticks=ticks)
        else:
            axes.grid(axis="y")
            _set_scale(axes, panel.scale, sheet.width / sheet.n_columns - 0.6)
    if unit_square:
        sheet.share_tick_labels()
    sheet.add_legend(looks.values())
    aspect = 0.9 if unit_square else 0.72
    sheet.finish(
        *headings,
        height=min(2.4 if unit_square else 2.1, aspect * (sheet.width / sheet.n_columns - 0.35)),
    )
    return sheet.figure


def _draw_tiles(
    panels: Sequence[Panel], looks: dict[str, Look], headings: tuple[str, str], unit_square: bool
) -> Figure:
    mosaic = Mosaic([panel.title for panel in panels])
    looks = {method: _for_tiles(look) for method, look in looks.items()}
    pieces: dict[str | None, list[np.ndarray]] = {}
    for corner, panel in zip(mosaic.corners, panels, strict=True):
        points = {m: np.column_stack(line).astype(float) for m, line in panel.lines.items()}
        low, span = np.zeros(2), np.ones(2)
        if not unit_square:
            every = np.vstack(list(points.values()))
            low = np.nanmin(every, axis=0)
            span = np.maximum(np.nanmax(every, axis=0) - low, 1e-12)
        guide = {None: np.column_stack(panel.guide)} if panel.guide else {}
        for method, line in [*guide.items(), *points.items()]:
            gap = np.full((1, 2), np.nan)
            pieces.setdefault(method, []).extend([corner + (line - low) / span, gap])
    for method, held in pieces.items():
        x, y = np.vstack(held).T
        if method is None:
            _draw_guide(mosaic.axes, (x, y))
        else:
            mosaic.axes.plot(x, y, **looks[method].style)
    mosaic.sheet.add_legend(looks.values())
    mosaic.finish(*headings)
    return mosaic.sheet.figure


def _for_tiles(look: Look) -> Look:
    width = 0.7 * look.style.get("linewidth", 1)
    return Look(look.label, look.style | {"marker": "", "linewidth": width})


def _draw_guide(axes: Axes, guide: Line) -> None:
    axes.plot(*guide, ":", marker="", color="0.55", linewidth=0.6, zorder=1)


def _set_scale(axes: Axes, scale: Scale, width: float) -> None:
    if scale.is_log:
        axes.set_xscale("log")
        axes.minorticks_off()
        axes.xaxis.set_major_formatter("{x:g}")
    if scale.ticks:
        labels = [shortened(label, 0.9, "xtick.labelsize") for label in scale.ticks.values()]
        crowded = max(map(text_width, labels)) > width / len(labels)
        upright: dict[str, Any] = {"rotation": 90} if scale.has_names and crowded else {}
        axes.set_xticks(list(scale.ticks), labels, **upright)
    if scale.has_names:
        axes.set_xlim(-0.5, len(scale.ticks or ()) - 0.5)


def line_numbers(panels: Sequence[Panel], x: str, y: str) -> pd.DataFrame:
    names = [(panel.title, method) for panel in panels for method in panel.lines]
    lines = [line for panel in panels for line in panel.lines.values()]
    repeated = np.repeat(np.array(names, object), [len(line[0]) for line in lines], axis=0)
    numbers = pd.DataFrame(repeated, columns=["dataset", "method"])
    numbers[x], numbers[y] = np.hstack([np.vstack(line) for line in lines])
    return numbers
