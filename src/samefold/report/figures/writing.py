"""The folder figures/."""

import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import matplotlib.style

from samefold.evaluation.records import error_text, raise_if_disk_full
from samefold.report.contents import PAGE_FILE, FigureContents, FigureError, free_stem, save_json
from samefold.report.figures.confusion import confusion_plots
from samefold.report.figures.convergence import convergence_plots
from samefold.report.figures.curves import condition_plots
from samefold.report.figures.drawing import Drawing
from samefold.report.figures.fonts import INSTALL_HINT
from samefold.report.figures.ranks import rank_diagram
from samefold.report.figures.reuse import EarlierFigures
from samefold.report.figures.saving import FIXED_STYLE, save_plot
from samefold.report.figures.scatter import scatter_plots
from samefold.report.figures.scores import difference_plots, score_plots
from samefold.report.figures.sweeps import surface_plots, sweep_plots
from samefold.report.figures.thresholds import calibration_plots, precision_recall_plots, roc_plots
from samefold.report.figures.times import time_plot
from samefold.report.items import Plot, Table
from samefold.report.layouts import LAYOUTS
from samefold.report.rankings import Rankings
from samefold.report.results import StudyResults
from samefold.report.statistics.analysis import Analysis
from samefold.report.style import LAYOUT
from samefold.report.tables.saving import save_table
from samefold.settings.studies import LayoutName

# Each function, after the beginnings of the names of the figures that it draws.
STANDARD_FIGURES = {
    ("scores",): score_plots,
    ("differences",): difference_plots,
    ("critical_difference",): rank_diagram,
    ("scatter",): scatter_plots,
    ("noise_", "training_size", "views"): condition_plots,
    ("sweep_",): sweep_plots,
    ("surface_",): surface_plots,
    ("roc",): roc_plots,
    ("precision_recall",): precision_recall_plots,
    ("calibration",): calibration_plots,
    ("convergence",): convergence_plots,
    ("confusion",): confusion_plots,
    ("accuracy_against_time",): time_plot,
}
OwnFigures = Mapping[str, Callable[[StudyResults], Any]]  # by dotted path


@contextmanager
def styled(styles: Sequence[Path], layout: LayoutName | None) -> Iterator[None]:
    token = LAYOUT.set(LAYOUTS[layout] if layout else None)
    try:
        with matplotlib.style.context([*styles, FIXED_STYLE]):
            yield
    finally:
        LAYOUT.reset(token)


def write_figures(
    results: StudyResults,
    out: Path,
    own: OwnFigures,
    styles: Sequence[Path],
    earlier_folder: Path | None = None,
) -> None:
    """Draw every figure into `out`, which is to become the study's figures/.

    A standard figure that `earlier_folder` already has is copied from there.
    """
    rankings = Rankings(Analysis(results))
    functions: dict[str, Callable[[], Iterable[object]]]
    functions = {draw.__name__: partial(draw, rankings) for draw in STANDARD_FIGURES.values()}
    functions |= {path: partial(call_own, function, results) for path, function in own.items()}
    contents, taken = FigureContents(), set[str]()
    out.mkdir(parents=True, exist_ok=True)

    def save(item: object) -> None:
        if not isinstance(item, Drawing | Plot | Table):
            raise TypeError(f"expected a Plot or a Table, not {type(item).__name__}")
        stem = free_stem(item.name, taken)
        if isinstance(item, Drawing):
            contents.plots.append(earlier.copy_or_draw(item, out, stem))
        elif isinstance(item, Plot):
            contents.plots.append(save_plot(item, out, stem))
        else:
            contents.tables.append(save_table(item, out, stem, results.study))

    with styled(styles, results.study.settings.layout):
        earlier = EarlierFigures(earlier_folder)
        for name, function in functions.items():
            try:
                with matplotlib.rc_context():  # in case the function changes the style
                    for item in function():
                        save(item)
            except (Exception, SystemExit) as error:
                raise_if_disk_full(error)
                traceback.print_exc()
                contents.errors.append(FigureError(function=name, message=error_text(error)))
    if any(plot.key for plot in contents.plots):
        contents.hint = INSTALL_HINT
    save_json(out / PAGE_FILE, contents)


def call_own(function: Callable[[StudyResults], Any], results: StudyResults) -> Iterable[object]:
    """Call a study's function with results of its own, which it may alter."""
    made = function(results.reread())
    return [made] if isinstance(made, Plot | Table) else made or ()
