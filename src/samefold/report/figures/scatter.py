"""The reference's score against each rival's, with a point for each dataset."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import pandas as pd
from matplotlib.figure import Figure

from samefold.report.figures.drawing import MOST_PANELS, Drawing, Look, page_name, point_looks
from samefold.report.figures.mosaic import even_pages
from samefold.report.figures.ranks import FEWEST_DATASETS
from samefold.report.figures.sheet import Sheet, frame
from samefold.report.rankings import Rankings


class Point(NamedTuple):
    dataset: str
    method: str
    score: float
    reference_score: float
    significant: bool


def scatter_plots(rankings: Rankings) -> Iterator[Drawing]:
    results, metric, reference = rankings.results, rankings.main, rankings.overall.reference
    rivals = [method for method in rankings.overall.means if method != reference]
    if len(results.datasets) < FEWEST_DATASETS or not rivals:
        return
    label, side = results.label(reference), "above" if metric.direction > 0 else "below"
    caption = (
        f"{metric.heading} of {label} against each other method's, with a point for each dataset. "
        f"{label} is the better {side} the line. A hollow marker means that the difference is not "
        "significant."
    )
    headings = f"{metric.heading} of the other method", f"{metric.heading} of {label}"
    for page, some in enumerate(even_pages(rivals, MOST_PANELS)):
        points = [
            Point(
                dataset=ranking.scope.datasets[0],
                method=rival,
                score=metric.scale * ranking.means[rival],
                reference_score=metric.scale * ranking.means[reference],
                significant=bool(ranking.standing(reference, rival)),
            )
            for rival in some
            for ranking in rankings.by_dataset(metric)
        ]
        draw = partial(_draw, points, point_looks(rankings, some), headings)
        yield Drawing(page_name("scatter", page), draw, caption, pd.DataFrame(points))


def _draw(points: list[Point], looks: dict[str, Look], headings: tuple[str, str]) -> Figure:
    sheet = Sheet([look.label for look in looks.values()], narrowest=1.15)
    scores = [score for point in points for score in (point.score, point.reference_score)]
    margin = 0.05 * (max(scores) - min(scores)) or 0.5
    limits = min(scores) - margin, max(scores) + margin
    for axes, (method, look) in zip(sheet.panels, looks.items(), strict=True):
        axes.plot(limits, limits, "-", marker="", color="0.55", linewidth=0.6)
        for significant, face in ((False, "none"), (True, look.style["color"])):
            own = [p for p in points if (p.method, p.significant) == (method, significant)]
            x, y = [p.score for p in own], [p.reference_score for p in own]
            axes.plot(x, y, "o", color=look.style["color"], markerfacecolor=face, mew=0.7, ls="")
        axes.set(xlim=limits, ylim=limits)
        axes.yaxis.set_major_locator(axes.xaxis.get_major_locator())
        frame(axes)
    sheet.share_tick_labels()
    sheet.finish(*headings, aspect=1, widest=2.4)
    return sheet.figure
