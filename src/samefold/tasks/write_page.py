from pathlib import Path

from samefold.files import write_text
from samefold.ownership import publishing
from samefold.report.page import load_study, render
from samefold.report.spreadsheet import csv_text

CLAIM_COLUMNS = ("claim", "paper", "measured", "verdict", "interval", "basis", "repeats", "note")


def write_page(folder: str, studies: list[str], unfinished: dict[str, str]) -> None:
    loaded = [load_study(Path(folder, name)) for name in studies]
    for name, study in zip(studies, loaded, strict=True):
        with publishing(Path(folder, name), "write_page") as staging:
            write_text(staging / "index.html", render([study], {}, in_study_folder=True))
    rows = [
        [study["name"], *(claim[column] for column in CLAIM_COLUMNS)]
        for study in loaded
        for claim in study["tables"]["claims"]
    ]
    with publishing(Path(folder), "write_page") as staging:
        write_text(staging / "claims.csv", csv_text([["study", *CLAIM_COLUMNS], *rows]))
        write_text(staging / "index.html", render(loaded, unfinished, in_study_folder=False))
