"""Scores and paired differences: a panel for each dataset, a row for each method."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from samefold.report.figures.layout import (
    panel_pages,
    point_style,
    set_title,
    shortened,
    text_line,
)
from samefold.report.items import Plot
from samefold.report.results import StudyResults
from samefold.report.statistics.analysis import Analysis
from samefold.report.statistics.ranking import Ranking
from samefold.report.wording import counted


@dataclass(frozen=True)
class Row:
    method: str
    value: float
    low: float
    high: float
    significant: bool | None = None  # these two are set for a difference
    reference: str | None = None

    def times(self, scale: int) -> "Row":
        return replace(self, value=self.value * scale, low=self.low * scale, high=self.high * scale)


def score_plots(analysis: Analysis) -> Iterator[Plot]:
    metric, panels = analysis.metric, {}
    for scope in analysis.whole.by_dataset():
        panels[scope.datasets[0]] = [
            Row(method, mean, low=mean - deviation, high=mean + deviation)
            for method, mean in Ranking(analysis, metric, scope).means.items()
            for deviation in [analysis.deviation(metric, scope, method)]
        ]
    spread = f"Mean and standard deviation over {counted(analysis.n_splits, 'split')}"
    caption = f"{spread if analysis.n_splits > 1 else 'Scores on one split'}{_pooling(analysis)}."
    if any(len(rows) < len(analysis.results.methods) for rows in panels.values()):
        caption += " A method is left out where any of its fits gave no score."
    yield from _dot_plots(analysis, "scores", panels, {}, metric.heading, caption)


def difference_plots(analysis: Analysis) -> Iterator[Plot]:
    metric, panels, references = analysis.metric, {}, {}
    for scope in analysis.whole.by_dataset():
        ranking, dataset = Ranking(analysis, metric, scope), scope.datasets[0]
        if ranking.against_reference:
            references[dataset] = ranking.reference
            panels[dataset] = [
                Row(
                    method,
                    difference.estimate.mean,
                    low=difference.interval[0],
                    high=difference.interval[1],
                    significant=difference.significant,
                    reference=ranking.reference,
                )
                for method, difference in ranking.against_reference.items()
            ]
    heading = f"Difference in {metric.label}"
    if metric.percent:
        heading += " (points)"
    common = set(references.values())
    if len(common) == 1:
        against = f"against {shortened(analysis.results.label(common.pop()))}"
        heading, references = heading + (", " if len(panels) > 1 else "\n") + against, {}
    caption = (
        f"Paired differences from the reference{_pooling(analysis)}, with Holm-adjusted 95% "
        "intervals. A hollow marker means that the difference is not significant."
    )
    yield from _dot_plots(analysis, "differences", panels, references, heading, caption)


def _pooling(analysis: Analysis) -> str:
    n = len(analysis.results.conditions)
    return f", after averaging over the {n} conditions" if n > 1 else ""


def _dot_plots(
    analysis: Analysis,
    name: str,
    panels: dict[str, list[Row]],
    references: dict[str, str],  # by dataset, where they differ
    heading: str,
    caption: str,
) -> Iterator[Plot]:
    results, scale = analysis.results, analysis.metric.scale
    drawn = {row.method for rows in panels.values() for row in rows} | {*references.values()}
    if not drawn:
        return
    methods = [method for method in results.methods if method in drawn]
    labels = [shortened(results.label(method)) for method in methods]
    margin = max(map(len, labels)) * text_line() * 0.45 + 0.2
    height = (len(methods) + 4.5) * text_line()
    datasets = [dataset for dataset, rows in panels.items() if rows]
    for stem, figure, placed in panel_pages(
        name, datasets, 4, height, (2 + heading.count("\n")) * text_line()
    ):
        numbers = []
        for axes, dataset in placed:
            for row in panels[dataset]:
                row = row.times(scale)
                _draw_row(axes, results, row, methods.index(row.method))
                numbers.append({"dataset": dataset, **asdict(row)})
            if name == "differences":
                axes.axvline(0, color="0.3", linewidth=0.6, zorder=1)
            if dataset in references:
                _mark_reference(axes, methods.index(references[dataset]))
            _name_rows(axes, labels)
            set_title(axes, dataset, margin)
        if len(placed) == 1 and margin < 1:
            placed[0][0].set_xlabel(heading)
        else:  # long names leave a lone panel too narrow for it
            figure.supxlabel(heading)
        frame = pd.DataFrame(numbers)
        if name != "differences":
            frame = frame.drop(columns=["significant", "reference"])
        yield Plot(stem, figure, caption, frame)


def _draw_row(axes: Axes, results: StudyResults, row: Row, position: int) -> None:
    style = point_style(results, row.method)
    axes.plot([row.low, row.high], [position] * 2, "-", marker="", color=style["color"])
    if row.significant is False:
        style["markerfacecolor"] = "white"
    axes.plot(row.value, position, **style)


def _mark_reference(axes: Axes, position: int) -> None:
    style: dict[str, Any] = {"va": "center", "size": "small", "color": "0.4", "style": "italic"}
    axes.text(0.04, position, "reference", transform=axes.get_yaxis_transform(), **style)


def _name_rows(axes: Axes, labels: list[str]) -> None:
    place: Any = axes.get_subplotspec()
    # Ticks are the costliest part of a figure, so only the first column has any.
    shown = labels if place.is_first_col() else []
    axes.set_yticks(range(len(shown)), shown)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.locator_params(axis="x", nbins=max(3, 7 - place.get_gridspec().ncols))
    axes.margins(x=0.1)
    axes.ticklabel_format(axis="x", useOffset=False)
    across = axes.get_yaxis_transform()
    guides = [[(0, row), (1, row)] for row in range(len(labels))]
    lines = LineCollection(guides, colors="0.92", linewidths=0.5, transform=across, zorder=0)
    axes.add_collection(lines, autolim=False)
