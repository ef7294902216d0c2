from pathlib import Path

from samefold.ownership import published, publishing
from samefold.planning.job import Outcome
from samefold.report.contents import read_summary
from samefold.report.results import StudyResults
from samefold.report.tables import writing


def write_tables(folder: Path) -> Outcome:
    with publishing(folder, "write_tables") as staging:
        writing.write_tables(StudyResults(folder), staging / "tables")
    doubts = read_summary(folder).doubts
    remarks = [f"{folder.name}: a doubt about {doubt.dataset}. {doubt.text}" for doubt in doubts]
    return Outcome(files=published(folder, "write_tables"), remarks=remarks)
