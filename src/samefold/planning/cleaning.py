"""Finding the stored work that no study in this folder uses."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from samefold.files import write_text
from samefold.ownership import HIDDEN

STORED_WORK = Path(HIDDEN, "stored_work.json")
# No file but ours has such a name. Those that end in .receipt and .earlier are of format 1.
OUR_NAME = re.compile(r"(.+-[0-9a-f]{12}(?:-\d+-\d+)?)\.(h5|txt|log|json|h5\.receipt|h5\.earlier)")


def note_stored_work(study: Path, files: list[str]) -> None:
    write_text(study / STORED_WORK, json.dumps(files))


def unused_files() -> list[Path]:
    """A study that lists no stored work is of format 1, and keeps all its fits."""
    used: set[Path] = set()
    folders = [Path("data/prepared"), Path(HIDDEN, "data/prepared"), Path(HIDDEN, "provenance")]
    for study in Path("results").glob("*/"):
        if (study / STORED_WORK).is_file():
            names = json.loads((study / STORED_WORK).read_bytes())
            used |= {Path(name).with_suffix("") for name in names}
            folders += [study / "fits", study / "imported"]
    return sorted(file for folder in folders for file in _unused_in(folder, used))


def _unused_in(folder: Path, used: set[Path]) -> Iterator[Path]:
    for file in folder.rglob("*"):
        ours = OUR_NAME.fullmatch(file.name)
        if ours and file.is_file() and file.with_name(ours[1]) not in used:
            yield file
