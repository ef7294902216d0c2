from pathlib import Path

from samefold.ownership import published, publishing
from samefold.planning.job import Outcome
from samefold.report.figures.writing import write_figures
from samefold.report.results import StudyResults
from samefold.settings.base import Code


def draw_figures(folder: Path, figures: list[Code], styles: list[Path]) -> Outcome:
    own = {function.path: function.load() for function in figures}
    with publishing(folder, "draw_figures") as staging:
        write_figures(StudyResults(folder), staging / "figures", own, styles, folder / "figures")
    return Outcome(files=published(folder, "draw_figures"))
