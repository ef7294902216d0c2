import errno
import traceback
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import matplotlib.style

from samefold.evaluation.records import clean_message
from samefold.importing import Reference, resolve
from samefold.ownership import publishing
from samefold.report.contents import PAGE_FILE, free_stem, save_json
from samefold.report.figures.confusion import confusion_plots
from samefold.report.figures.curves import condition_plots, sweep_plots
from samefold.report.figures.fonts import INSTALL_HINT
from samefold.report.figures.ranks import rank_diagram
from samefold.report.figures.saving import FIXED_STYLE, save_plot
from samefold.report.figures.scores import difference_plots, score_plots
from samefold.report.figures.times import time_plot
from samefold.report.items import Plot, Table
from samefold.report.results import StudyResults
from samefold.report.statistics.analysis import Analysis
from samefold.report.tables.saving import save_table

USUAL_FIGURES = (
    score_plots,
    difference_plots,
    rank_diagram,
    condition_plots,
    sweep_plots,
    confusion_plots,
    time_plot,
)


def draw_figures(folder: str, figures: list[Reference], styles: list[str]) -> None:
    analysis = Analysis(StudyResults(folder))
    functions: dict[str, Callable[[], Iterable[object]]]
    functions = {draw.__name__: partial(draw, analysis) for draw in USUAL_FIGURES}
    functions |= {own["path"]: partial(_call_own, own, folder) for own in figures}
    page: dict[str, Any] = {"plots": [], "tables": [], "errors": []}
    taken: set[str] = set()
    with (
        publishing(Path(folder), "draw_figures") as staging,
        matplotlib.style.context([*styles, FIXED_STYLE]),
    ):
        out = staging / "figures"
        out.mkdir()
        for name, function in functions.items():
            try:
                with matplotlib.rc_context():  # in case the function changes the style
                    for item in function():
                        _save(item, out, taken, page)
            except (Exception, SystemExit) as error:
                if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
                    raise
                traceback.print_exc()
                message = clean_message(f"{type(error).__name__}: {error}")
                page["errors"].append({"function": name, "message": message})
        page["hint"] = INSTALL_HINT * any(plot["key"] for plot in page["plots"])
        save_json(out / PAGE_FILE, page)


def _call_own(reference: Reference, folder: str) -> Iterable[object]:
    """With results of its own, which it may alter."""
    made = resolve(reference)(StudyResults(folder))
    return [made] if isinstance(made, Plot | Table) else made or ()


def _save(item: object, folder: Path, taken: set[str], page: dict[str, Any]) -> None:
    if isinstance(item, Plot):
        page["plots"].append(save_plot(item, folder, free_stem(item.name, taken)))
    elif isinstance(item, Table):
        page["tables"].append(save_table(item, folder, free_stem(item.name, taken)))
    else:
        raise TypeError(f"expected a Plot or a Table, not {type(item).__name__}")
