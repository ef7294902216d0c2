"""A figure before it is drawn, and how methods look in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.figure import Figure

from samefold.report.items import Plot
from samefold.report.rankings import Rankings
from samefold.report.style import method_style

MOST_PANELS = 12  # with more, a figure takes its compact form
MOST_EQUALS = 6  # with more methods, the reference and the leaders are stressed
MOST_IN_ONE_COLUMN = 8  # methods
N_LEADERS = 3
THICK, THIN, FAINT = 1.5, 0.6, 0.45


@dataclass(frozen=True)
class Drawing:
    """`draw` holds plain values alone, so that the same values mean the same picture."""

    name: str
    draw: "partial[Figure]"
    caption: str
    numbers: pd.DataFrame

    def plot(self) -> Plot:
        return Plot(self.name, self.draw(), self.caption, self.numbers)


@dataclass(frozen=True)
class Look:
    label: str
    style: dict[str, Any]  # keywords for `Axes.plot`


def point_looks(rankings: Rankings, methods: Sequence[str]) -> dict[str, Look]:
    results = rankings.results
    return {
        m: Look(
            results.label(m), {"marker": "o"} | method_style(results, m) | {"linestyle": "none"}
        )
        for m in results.methods
        if m in methods
    }


def line_looks(rankings: Rankings, methods: Sequence[str]) -> dict[str, Look]:
    results, looks = rankings.results, {}
    reference = results.study.settings.reference
    stressed = {reference, *[m for m in rankings.overall.order if m in methods][:N_LEADERS]}
    width, size = mpl.rcParams["lines.linewidth"], mpl.rcParams["lines.markersize"]
    for method in filter(set(methods).__contains__, results.methods):
        style = method_style(results, method)
        if method == reference:
            style |= {"linewidth": THICK * width, "zorder": 4}
        elif len(set(methods)) > MOST_EQUALS and method not in stressed:
            style |= {"linewidth": THIN * width, "markersize": THIN * size}
            style |= {"alpha": FAINT, "zorder": 1.8}
        looks[method] = Look(results.label(method), style)
    return looks


def stress_note(looks: dict[str, Look]) -> str:
    faint = any("alpha" in look.style for look in looks.values())
    return " All but the leading methods and any reference are faint." if faint else ""


def condition_note(rankings: Rankings, condition: str | None = None) -> str:
    """Name a condition for a caption, by default the first, if there are others."""
    conditions = rankings.results.conditions
    return f" ({condition or conditions[0]})" if len(conditions) > 1 else ""


def page_name(name: str, page: int) -> str:
    return f"{name}_{page + 1}" if page else name
