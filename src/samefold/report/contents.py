"""The file in which the jobs for tables and figures leave what the page shows of them."""

import json
from pathlib import Path
from typing import Any

from samefold.files import slug

PAGE_FILE = ".page.json"


def save_json(file: Path, content: dict[str, Any]) -> None:
    text = json.dumps(content, indent=1 if file.name != PAGE_FILE else None, ensure_ascii=False)
    file.write_text(text + "\n", encoding="utf-8", newline="")


def free_stem(name: str, taken: set[str]) -> str:
    """A harmless file name that no other item has, even where case is ignored."""
    stem, copy = slug(name), 1
    while stem.lower() in taken:
        stem = f"{slug(name)}_{(copy := copy + 1)}"
    taken.add(stem.lower())
    return stem
