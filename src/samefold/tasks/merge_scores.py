from collections import Counter
from importlib.metadata import version
from pathlib import Path
from platform import python_version
from typing import Any

from samefold import __version__
from samefold.evaluation.merging import save_results
from samefold.evaluation.records import load_block
from samefold.ownership import publishing
from samefold.storage import load_arrays, load_description

LIBRARIES = ("numpy", "scipy", "scikit-learn", "numba", "snakemake")


def merge_scores(
    folder: str, description: dict[str, Any], cells: list[dict[str, Any]], data: dict[str, str]
) -> dict[str, int]:
    groups = {}
    for name, file in data.items():
        description["datasets"][name] |= load_description(Path(file))["summary"]
        if description["datasets"][name]["n_groups"]:
            groups[name] = load_arrays(Path(file), only=["groups"])["groups"]
    description["versions"] = {"samefold": __version__, "python": python_version()}
    description["versions"] |= {library: version(library) for library in LIBRARIES}
    records, description["failures"] = {}, []
    for cell in cells:
        blocks = {Path(block): load_block(Path(block)) for block in cell.pop("blocks")}
        records[tuple(cell.values())] = [record for held in blocks.values() for record in held]
        description["failures"] += [
            cell
            | {key: getattr(record, key) for key in ("repeat", "fold", "status", "message")}
            | {
                "retryable": record.retryable,
                "log": str(block.with_suffix(".log").relative_to(folder)),
            }
            for block, held in blocks.items()
            for record in held
            if record.status != "ok"
        ]
    with publishing(Path(folder), "merge_scores") as staging:
        save_results(staging, description, records, groups)
    counts = Counter(record.status for held in records.values() for record in held)
    return {status: counts[status] for status in ("ok", "failed", "timeout")}
