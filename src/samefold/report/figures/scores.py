"""Scores and paired differences as dots with bars.

Few datasets get a panel each, with a row for each method. Many get a row each.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from samefold.report.figures.drawing import MOST_PANELS, Drawing, Look, page_name, point_looks
from samefold.report.figures.mosaic import even_pages
from samefold.report.figures.sheet import Sheet, grid_shape
from samefold.report.figures.text import line_height, shortened, text_width
from samefold.report.rankings import Rankings, splits_phrase
from samefold.report.style import figure_size, tallest_figure

TICKS = "ytick.labelsize"
LONGEST_NAME, PANEL_MARGINS, NARROWEST_PANEL = 1.5, 0.55, 1.05  # inches


class Dot(NamedTuple):
    dataset: str
    method: str
    value: float
    low: float
    high: float
    significant: bool | None = None  # these two are set for a difference
    reference: str | None = None


def score_plots(rankings: Rankings) -> Iterator[Drawing]:
    analysis, metric, dots = rankings.analysis, rankings.main, []
    for ranking in rankings.by_dataset(metric):
        for method, mean in ranking.means.items():
            spread = analysis.deviation(metric, ranking.scope, method)
            values = metric.scale * np.array([mean, mean - spread, mean + spread])
            dots.append(Dot(ranking.scope.datasets[0], method, *values.tolist()))
    if not dots:
        return
    looks = point_looks(rankings, [dot.method for dot in dots])
    datasets = _datasets(dots)
    has_panels = len(datasets) <= MOST_PANELS
    caption = f"Mean {metric.label}"
    if analysis.pooled or analysis.n_splits == 1:
        caption = "Scores on " + ("all splits together" if analysis.pooled else "one split")
    elif has_panels:
        caption = f"Mean and standard deviation over {splits_phrase(analysis)}"
    caption += f"{_pooling(rankings)}."
    if len(dots) < len(datasets) * len(rankings.results.methods):
        caption += " A method is left out where any of its fits gave no score."
    draw = _draw_by_dataset if has_panels else _draw_overlaid
    pages = _pages_of_panels(dots, looks) if has_panels else _pages_of_rows(dots)
    for page, some in enumerate(pages):
        numbers = pd.DataFrame(some).drop(columns=["significant", "reference"])
        yield Drawing(
            page_name("scores", page), partial(draw, some, looks, metric.heading), caption, numbers
        )


def difference_plots(rankings: Rankings) -> Iterator[Drawing]:
    metric, dots = rankings.main, []
    for ranking in rankings.by_dataset(metric):
        for method, gap in ranking.against_reference.items():
            value, low, high = (metric.scale * v for v in (gap.estimate.mean, *gap.interval))
            dataset = ranking.scope.datasets[0]
            dots.append(Dot(dataset, method, value, low, high, gap.significant, ranking.reference))
    if not dots:
        return
    references = {dot.reference or "" for dot in dots}
    reference = "the best" if len(references) > 1 else rankings.results.label(min(references))
    unit = " (points)" if metric.percent else ""
    heading = f"Difference in {metric.label} from {reference}{unit}"
    caption = (
        f"Paired differences from the reference{_pooling(rankings)}, with Holm-adjusted 95% "
        "intervals. A hollow marker means that the difference is not significant."
    )
    looks = point_looks(rankings, [dot.method for dot in dots])
    pages, draw = _pages_of_panels(dots, looks), _draw_by_dataset
    if len(_datasets(dots)) > MOST_PANELS:
        pages, draw = _pages_of_methods(dots, list(looks)), _draw_by_method
    for page, some in enumerate(pages):
        shown = point_looks(rankings, [dot.method for dot in some])
        name = page_name("differences", page)
        yield Drawing(name, partial(draw, some, shown, heading), caption, pd.DataFrame(some))


def _pooling(rankings: Rankings) -> str:
    n = len(rankings.results.conditions)
    return f", after averaging over the {n} conditions" if n > 1 else ""


def _datasets(dots: Sequence[Dot]) -> list[str]:
    return list(dict.fromkeys(dot.dataset for dot in dots))


def _narrowest(labels: Sequence[str]) -> float:
    """Return the least share of the page's width for a panel, when names take their part."""
    page, names = figure_size(2)[0], min(LONGEST_NAME, max(text_width(t, TICKS) for t in labels))
    return page / max(1, min(4, int((page - names) / (NARROWEST_PANEL + 0.15))))


def _pages_of_panels(dots: Sequence[Dot], looks: dict[str, Look]) -> Iterator[list[Dot]]:
    datasets = _datasets(dots)
    _, n_columns = grid_shape(len(datasets), _narrowest([look.label for look in looks.values()]))
    height = (len(looks) + 0.6) * line_height(TICKS) + PANEL_MARGINS
    n_rows = max(1, int((tallest_figure() - 0.3) / height))
    for some in even_pages(datasets, n_rows * n_columns, n_columns):
        yield [dot for dot in dots if dot.dataset in some]


def _pages_of_methods(dots: Sequence[Dot], methods: list[str]) -> Iterator[list[Dot]]:
    across = max(1, int((figure_size(2)[0] - LONGEST_NAME) / (0.7 * NARROWEST_PANEL)))
    for some in even_pages(methods, across):
        yield from _pages_of_rows([dot for dot in dots if dot.method in some])


def _pages_of_rows(dots: Sequence[Dot]) -> Iterator[list[Dot]]:
    for some in even_pages(_datasets(dots), int((tallest_figure() - 1) / line_height(TICKS))):
        yield [dot for dot in dots if dot.dataset in some]


def _draw_by_dataset(dots: Sequence[Dot], looks: dict[str, Look], heading: str) -> Figure:
    datasets, labels = _datasets(dots), [look.label for look in looks.values()]
    sheet = Sheet(datasets, narrowest=_narrowest(labels))
    for dot in dots:
        axes = sheet.panels[datasets.index(dot.dataset)]
        _draw_dots(axes, [dot], [list(looks).index(dot.method)], looks[dot.method])
    return _finish(sheet, labels, heading, has_zero=dots[0].reference is not None)


def _draw_by_method(dots: Sequence[Dot], looks: dict[str, Look], heading: str) -> Figure:
    datasets = _datasets(dots)
    sheet = Sheet([look.label for look in looks.values()], wide=len(looks) > 1, narrowest=0.1)
    for axes, (method, look) in zip(sheet.panels, looks.items(), strict=True):
        own = [dot for dot in dots if dot.method == method]
        _draw_dots(axes, own, [datasets.index(dot.dataset) for dot in own], look)
    return _finish(sheet, datasets, heading, has_zero=True)


def _draw_overlaid(dots: Sequence[Dot], looks: dict[str, Look], heading: str) -> Figure:
    datasets, sheet = _datasets(dots), Sheet([""], wide=True)
    for method, look in looks.items():
        own = [dot for dot in dots if dot.method == method]
        rows = [datasets.index(dot.dataset) for dot in own]
        sheet.panels[0].plot([dot.value for dot in own], rows, alpha=0.8, mew=0, **look.style)
    sheet.add_legend(looks.values())
    return _finish(sheet, datasets, heading, has_zero=False)


def _draw_dots(axes: Axes, dots: Sequence[Dot], rows: Sequence[int], look: Look) -> None:
    """One line holds all the bars, and one each the filled and the hollow markers."""
    ends = np.ravel([(dot.low, dot.high, np.nan) for dot in dots])
    axes.plot(ends, np.repeat(rows, 3), "-", marker="", color=look.style["color"], lw=0.9)
    for hollow in (False, True):
        pairs = zip(dots, rows, strict=True)
        if points := [(d.value, row) for d, row in pairs if (d.significant is False) == hollow]:
            face: dict[str, Any] = {"markerfacecolor": "white"} if hollow else {}
            axes.plot(*zip(*points, strict=True), **look.style | face)


def _finish(sheet: Sheet, names: Sequence[str], heading: str, has_zero: bool) -> Figure:
    labels = [shortened(name, LONGEST_NAME, TICKS) for name in names]
    guides = np.tile([0, 1, np.nan], len(names)), np.repeat(range(len(names)), 3)
    style: dict[str, Any] = {"marker": "", "linestyle": "-", "linewidth": 0.5, "zorder": 0}
    for axes in sheet.panels:
        across = axes.get_yaxis_transform()
        colour = mpl.rcParams["grid.color"]
        axes.add_artist(Line2D(*guides, color=colour, transform=across, **style))
        if has_zero:
            axes.axvline(0, color="0.3", **style)
        # Ticks are the costliest part of a figure, so only the first column has any.
        shown = labels if axes in sheet.first_column else []
        axes.set_yticks(range(len(shown)), shown)
        axes.tick_params(axis="y", length=0)
        axes.set(ylim=(len(names) - 0.2, -0.8), xmargin=0.08)
    sheet.finish(heading, "", height=(len(names) + 0.6) * line_height(TICKS))
    return sheet.figure
