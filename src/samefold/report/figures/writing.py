"""The folder figures/."""

import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import Any

import matplotlib.style

from samefold.evaluation.records import error_text, raise_if_disk_full
from samefold.report.contents import PAGE_FILE, FigureContents, FigureError, free_stem, save_json
from samefold.report.figures.confusion import confusion_plots
from samefold.report.figures.curves import condition_plots, sweep_plots
from samefold.report.figures.fonts import INSTALL_HINT
from samefold.report.figures.ranks import rank_diagram
from samefold.report.figures.roc import roc_plots
from samefold.report.figures.saving import FIXED_STYLE, save_plot
from samefold.report.figures.scores import difference_plots, score_plots
from samefold.report.figures.times import time_plot
from samefold.report.items import Plot, Table
from samefold.report.results import StudyResults
from samefold.report.statistics.analysis import Analysis
from samefold.report.tables.saving import save_table

# Each function, after the beginnings of the names of the figures that it draws.
STANDARD_FIGURES = {
    ("scores",): score_plots,
    ("differences",): difference_plots,
    ("critical_difference",): rank_diagram,
    ("noise_", "training_size", "views"): condition_plots,
    ("sweep_",): sweep_plots,
    ("roc",): roc_plots,
    ("confusion",): confusion_plots,
    ("accuracy_against_time",): time_plot,
}
OwnFigures = Mapping[str, Callable[[StudyResults], Any]]  # by dotted path


def styled(styles: Sequence[Path]) -> AbstractContextManager[None]:
    return matplotlib.style.context([*styles, FIXED_STYLE])


def write_figures(
    results: StudyResults, out: Path, own: OwnFigures, styles: Sequence[Path]
) -> None:
    """Draw every figure into `out`, which is to become the study's figures/."""
    analysis = Analysis(results)
    functions: dict[str, Callable[[], Iterable[object]]]
    functions = {draw.__name__: partial(draw, analysis) for draw in STANDARD_FIGURES.values()}
    functions |= {path: partial(call_own, function, results) for path, function in own.items()}
    contents, taken = FigureContents(), set[str]()
    out.mkdir(parents=True, exist_ok=True)

    def save(item: object) -> None:
        if isinstance(item, Plot):
            contents.plots.append(save_plot(item, out, free_stem(item.name, taken)))
        elif isinstance(item, Table):
            contents.tables.append(
                save_table(item, out, free_stem(item.name, taken), results.study)
            )
        else:
            raise TypeError(f"expected a Plot or a Table, not {type(item).__name__}")

    with styled(styles):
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
