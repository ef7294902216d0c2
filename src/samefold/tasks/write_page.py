from pathlib import Path

from samefold.files import write_text
from samefold.report.page import load_study, render
from samefold.report.spreadsheet import csv_text

CLAIM_COLUMNS = ("claim", "paper", "measured", "verdict", "interval", "basis", "repeats", "note")


def write_page(folder: str, studies: list[str], unfinished: dict[str, str]) -> None:
    loaded = [load_study(Path(folder, name)) for name in studies]
    for name, study in zip(studies, loaded, strict=True):
        write_text(Path(folder, name, "index.html"), render([study], {}, in_study_folder=True))
    rows = [
        [study["name"], *(claim[column] for column in CLAIM_COLUMNS)]
        for study in loaded
        for claim in study["tables"]["claims"]
    ]
    write_text(Path(folder, "claims.csv"), csv_text([["study", *CLAIM_COLUMNS], *rows]))
    write_text(Path(folder, "index.html"), render(loaded, unfinished, in_study_folder=False))
