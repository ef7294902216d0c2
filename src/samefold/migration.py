"""Taking over a results folder of format 1, whose receipts say which files Samefold wrote."""

import json
from pathlib import Path

from samefold.hashing import hash_path
from samefold.ownership import list_file, write_list

# By writer, what it wrote in a study's folder.
STUDY_FILES = {
    "merge_scores": ["scores.csv", "timings.csv", "sweeps.csv", "predictions.h5", "study.json"],
    "write_tables": ["tables/*"],
    "draw_figures": ["figures/*"],
    "save_models": ["models/*"],
    "write_page": ["index.html"],
}
TOP_FILES = ["index.html", "claims.csv"]


def is_format_1(study: Path) -> bool:
    try:
        return json.loads((study / "study.json").read_bytes())["format_version"] == 1
    except (OSError, ValueError, KeyError, TypeError):
        return False


def adopt(results: Path) -> None:
    """List the files of format 1 as ours. One that no receipt vouches for counts as edited."""
    studies = [folder for folder in sorted(results.glob("*/")) if is_format_1(folder)]
    vouched: dict[str, str] = {}
    for folder in [results, *studies]:
        for receipt in folder.glob(".*.receipt"):
            vouched |= json.loads(receipt.read_bytes())["hashes"]

    def list_files(folder: Path, writer: str, patterns: list[str]) -> None:
        if list_file(folder, writer).exists():
            return
        hashes = {}
        for file in (file for pattern in patterns for file in folder.glob(pattern)):
            known = vouched.get(f"results/{file.relative_to(results).as_posix()}")
            if file.name == ".page.json":  # receipts left out hidden files
                known = hash_path(file)
            hashes[file.relative_to(folder).as_posix()] = [known] if known else []
        write_list(folder, writer, hashes)

    if studies:
        list_files(results, "write_page", TOP_FILES)
    for study in studies:
        for writer, patterns in STUDY_FILES.items():
            list_files(study, writer, patterns)
