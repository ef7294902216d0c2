from pathlib import Path

from samefold.ownership import published, publishing
from samefold.planning.job import Outcome
from samefold.report.page import write_study_page, write_top_page


def write_page(folder: Path, studies: list[str], unfinished: dict[str, str]) -> Outcome:
    for name in [*studies, *unfinished]:
        with publishing(folder / name, "write_page") as staging:
            if name in studies:  # an unfinished study's page is withdrawn, as it is out of date
                write_study_page(folder / name, staging)
    with publishing(folder, "write_page") as staging:
        write_top_page(folder, staging, studies, unfinished)
    return Outcome(files=[f for name in studies for f in published(folder / name, "write_page")])
