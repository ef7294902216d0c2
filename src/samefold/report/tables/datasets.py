"""The table that describes a study's data."""

import pandas as pd

from samefold.report.items import Table
from samefold.settings.description import StudyDescription

IMBALANCE = "Imbalance"
ONLY_IF_ANY = ("Test rows", "Groups")


def dataset_table(study: StudyDescription) -> Table:
    numbers = pd.DataFrame(
        {
            "Dataset": name,
            "Rows": data.n_samples,
            "Test rows": data.n_test if study.settings.split.kind == "fixed" else 0,
            "Groups": data.n_groups,
            "Features": sum(data.n_features),
            "Classes": len(data.class_counts),
            IMBALANCE: max(data.class_counts.values()) / min(data.class_counts.values()),
        }
        for name, data in study.datasets.items()
    )
    numbers = numbers.drop(columns=[name for name in ONLY_IF_ANY if not numbers[name].any()])
    cells = numbers.copy()
    for name in numbers.columns[1:]:
        digits = 2 if name == IMBALANCE else 0
        cells[name] = [f"{value:,.{digits}f}" if value else "–" for value in numbers[name]]
    note = f"{IMBALANCE}: the size of the largest class over that of the smallest."
    return Table("datasets", cells, "The datasets.", note=note, numbers=numbers)
