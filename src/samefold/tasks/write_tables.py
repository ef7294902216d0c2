from pathlib import Path

from samefold.files import replacing
from samefold.report.results import StudyResults


def write_tables(folder: str) -> None:
    results = StudyResults(folder)
    with replacing(Path(folder, "tables")) as tables:
        tables.mkdir()
        for metric in results.description["metrics"]:
            means = results.scores.pivot_table(metric, ["dataset", "condition"], "method")
            means.to_csv(tables / f"{metric}.csv")
