"""The page. It reads what other jobs stored, and so needs neither pandas nor matplotlib."""

import json
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from samefold.report.contents import PAGE_FILE
from samefold.report.wording import counted

Study = dict[str, Any]
MOST_REASONS = 3  # for each dataset and method

TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters["counted"] = counted
TEMPLATES.filters["as_json"] = lambda value, indent=None: json.dumps(
    value, indent=indent, ensure_ascii=False
)


def load_study(folder: Path) -> Study:
    def read(file: str) -> Any:
        return json.loads((folder / file).read_bytes())

    study = read("study.json")
    has_models = study["settings"]["save_model"] and (folder / "models/models.json").exists()
    labels = {name: method["label"] or name for name, method in study["methods"].items()}
    tables = read(f"tables/{PAGE_FILE}")
    return study | {
        "title": study["settings"]["title"] or study["name"],
        "labels": labels,
        "summary": read("tables/summary.json"),
        "tables": tables,
        "verdicts": Counter(claim["verdict"] for claim in tables["claims"]),
        "figures": read(f"figures/{PAGE_FILE}"),
        "models": read("models/models.json") if has_models else [],
        "reasons": _reasons(study["failures"]),
    }


def render(studies: list[Study], unfinished: dict[str, str], in_study_folder: bool) -> str:
    template = TEMPLATES.get_template("index.html")
    return template.render(studies=studies, unfinished=unfinished, in_study_folder=in_study_folder)


def _reasons(failures: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Failed fits by dataset, method and message. Rare messages share the last row."""
    by_method: dict[tuple[str, str], dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for failure in failures:
        by_method[failure["dataset"], failure["method"]][failure["message"]].append(failure)
    rows = []
    for by_message in by_method.values():
        alike = sorted(by_message.values(), key=len, reverse=True)
        rest = [failure for some in alike[MOST_REASONS - 1 :] for failure in some]
        rows += [
            some[0]
            | {
                "count": len(some),
                "other_messages": len({failure["message"] for failure in some}) - 1,
                "conditions": list(dict.fromkeys(failure["condition"] for failure in some)),
                "retryable": any(failure["retryable"] for failure in some),
            }
            for some in [*alike[: MOST_REASONS - 1], rest]
            if some
        ]
    return rows
