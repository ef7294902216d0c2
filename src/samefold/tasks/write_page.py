from pathlib import Path

from samefold.files import write_text


def write_page(folder: str, studies: list[str], unfinished: dict[str, str]) -> None:
    for file in ["index.html", "claims.csv", *(f"{study}/index.html" for study in studies)]:
        write_text(Path(folder, file), "")
