"""Any figure as PDF and PNG, with the same bytes on every run."""

from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogFormatterMathtext

from samefold.report.contents import PlotEntry
from samefold.report.figures.fonts import make_legible
from samefold.report.items import Plot
from samefold.report.tables.saving import save_numbers

# Laid over every style. Names must stay text, and publishers refuse Type 3 fonts.
FIXED_STYLE = {
    "text.parse_math": False,
    "text.usetex": False,
    "axes.formatter.use_mathtext": False,
    "pdf.fonttype": 42,
}
NO_LAYOUT: dict[Any, bool] = {"figure.constrained_layout.use": False, "figure.autolayout": False}


def save_plot(plot: Plot, folder: Path, stem: str) -> PlotEntry:
    """Write the files, and return what the page needs to show the figure."""
    figure = plot.figure
    postscript, key = finish_figure(figure)
    with mpl.rc_context(NO_LAYOUT):
        if postscript:  # which matplotlib would mislabel as TrueType, and some readers not show
            mpl.rcParams["pdf.fonttype"] = 3
        figure.savefig(folder / f"{stem}.png", metadata={"Software": None})
        figure.savefig(folder / f"{stem}.pdf", metadata={"CreationDate": None})
    if plot.numbers is not None:
        save_numbers(plot.numbers, folder / f"{stem}.csv")
    return PlotEntry(
        name=stem,
        caption=plot.caption,
        key=key,
        inches=figure.get_size_inches().round(2).tolist(),
        numbers=plot.numbers is not None,
    )


def finish_figure(figure: Figure) -> tuple[bool, dict[str, str]]:
    """Settle fonts and layout. Return what `make_legible` does."""
    _spell_out_powers(figure)
    fonts = make_legible(figure)
    if mpl.rcParams["savefig.dpi"] != "figure":
        figure.set_dpi(mpl.rcParams["savefig.dpi"])
    FigureCanvasAgg(figure)
    # Lay out once. Left to itself, each `savefig` would do it again, after a whole trial drawing.
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    with mpl.rc_context(NO_LAYOUT):
        figure.set_layout_engine(None)
    return fonts


def _spell_out_powers(figure: Figure) -> None:
    """Logarithmic axes write their labels as mathematics, which is switched off."""
    for axis in figure.findobj(Axis):
        if isinstance(axis.get_major_formatter(), LogFormatterMathtext):
            axis.set_major_formatter("{x:g}")
        if isinstance(minor := axis.get_minor_formatter(), LogFormatterMathtext):
            axis.set_minor_formatter(_where_labelled(minor))


def _where_labelled(original: LogFormatterMathtext) -> FuncFormatter:
    original.set_locs()
    return FuncFormatter(lambda x, position: f"{x:g}" if original(x, position) else "")
