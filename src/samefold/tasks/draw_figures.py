import traceback
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import matplotlib.style

from samefold.evaluation.records import clean_message
from samefold.files import replacing
from samefold.importing import Reference, resolve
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
    page: dict[str, Any] = {"plots": [], "tables": [], "errors": []}
    taken: set[str] = set()

    def save(items: Iterable[object]) -> None:
        for item in items:
            if isinstance(item, Plot):
                page["plots"].append(save_plot(item, out, free_stem(item.name, taken)))
            elif isinstance(item, Table):
                page["tables"].append(save_table(item, out, free_stem(item.name, taken)))
            else:
                raise TypeError(f"expected a Plot or a Table, not {type(item).__name__}")

    with replacing(Path(folder, "figures")) as out:
        out.mkdir()
        with matplotlib.style.context([*styles, FIXED_STYLE]):
            for draw in USUAL_FIGURES:
                save(draw(analysis))
        for reference in figures:
            # Each function gets a fresh style and fresh results, whatever the last one changed.
            with matplotlib.style.context([*styles, FIXED_STYLE]):
                try:
                    made = resolve(reference)(StudyResults(folder))
                    save([made] if isinstance(made, Plot | Table) else made or ())
                except (Exception, SystemExit) as error:
                    traceback.print_exc()
                    message = clean_message(f"{type(error).__name__}: {error}")
                    page["errors"].append({"function": reference["path"], "message": message})
        page["hint"] = INSTALL_HINT * any(plot["key"] for plot in page["plots"])
        save_json(out / PAGE_FILE, page)
