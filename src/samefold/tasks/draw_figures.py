from pathlib import Path

import matplotlib.style

from samefold.files import replacing
from samefold.importing import Reference, resolve
from samefold.report.items import Plot
from samefold.report.results import StudyResults


def draw_figures(folder: str, figures: list[Reference], styles: list[str]) -> None:
    results = StudyResults(folder)
    with matplotlib.style.context(styles), replacing(Path(folder, "figures")) as out:
        out.mkdir()
        for item in (item for reference in figures for item in resolve(reference)(results)):
            if isinstance(item, Plot):
                item.figure.savefig(out / f"{item.name}.png")
            else:
                item.cells.to_csv(out / f"{item.name}.csv", index=False)
