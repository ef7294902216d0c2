from pathlib import Path

from samefold.ownership import published, publishing
from samefold.planning.job import Outcome
from samefold.report.results import StudyResults
from samefold.report.tables import writing


def write_tables(folder: Path) -> Outcome:
    with publishing(folder, "write_tables") as staging:
        writing.write_tables(StudyResults(folder), staging / "tables")
    return Outcome(files=published(folder, "write_tables"))
