"""The study file that `compare` writes, and never over one that a user has touched."""

import io
import re
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from samefold.files import write_text
from samefold.hashing import digest
from samefold.settings.parsing import read_yaml

HEADING = """\
# Written by `samefold compare`, which replaces this file only while it is unedited ({}).
# Edit it as you like, then: samefold run {}
"""


def write_study_file(
    out: Path, name: str, dataset: dict[str, Any], content_for: Callable[[str], dict[str, Any]]
) -> Path:
    """Its stem is the study's name: `name`, or the first free one of name-2, name-3, ..."""
    names = (f"{name}-{number}" if number > 1 else name for number in count(1))
    file = next(f for stem in names if _is_free(f := out / f"{stem}.yaml", dataset))
    yaml, body = YAML(), io.StringIO()
    yaml.default_flow_style, yaml.width = None, 100
    yaml.dump(_quoted(content_for(file.stem)), body)
    write_text(file, _with_heading(body.getvalue(), file))
    return file


def _quoted(value: Any) -> Any:
    """Quote all but plain words, which alone mean the same to Snakemake's older YAML."""
    if isinstance(value, dict):
        return {_quoted(key): _quoted(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_quoted(item) for item in value]
    if isinstance(value, str) and not re.fullmatch(r"[^\W\d][\w./-]*", value):
        return DoubleQuotedScalarString(value)
    return value


def _with_heading(body: str, file: Path) -> str:
    return HEADING.format(digest(body)[:8], file.name) + body


def _is_free(file: Path, dataset: dict[str, Any]) -> bool:
    """Unused, or as `compare` wrote it for the same data file and label."""
    if not file.exists():
        return not (file.parent / "results" / file.stem).exists()
    text = file.read_bytes().decode(errors="replace")
    if text != _with_heading(text.split("\n", HEADING.count("\n"))[-1], file):
        return False
    [earlier] = read_yaml(file)["datasets"].values()
    return all(earlier.get(key) == dataset.get(key) for key in ("path", "label"))
