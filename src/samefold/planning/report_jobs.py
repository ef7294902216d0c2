"""Jobs that turn a study's fits into its results."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from samefold.hashing import hash_path
from samefold.planning.conditions import conditions_of
from samefold.planning.data_jobs import plan_prepared, source_hash
from samefold.planning.fingerprint import SOURCE_ROOT
from samefold.planning.fit_jobs import Cell, describe_recipe
from samefold.planning.job import Job
from samefold.planning.plan import Plan, portable
from samefold.settings.base import Code
from samefold.settings.loading import workflow_folder
from samefold.settings.studies import StudySettings

MERGED_FILES = ("scores.csv", "timings.csv", "sweeps.csv", "predictions.h5", "study.json")
STUDY_RULES = ("merge_scores", "write_tables", "draw_figures", "save_models")
Fits = list[tuple[Cell, str, list[Job]]]  # a method's blocks in each cell


def plan_reports(plan: Plan, name: str, study: StudySettings, fits: Fits) -> None:
    blocks = [job for _, _, jobs in fits for job in jobs]
    cells = [
        {
            "dataset": cell.dataset,
            "condition": cell.condition.name,
            "method": method,
            "blocks": [job.outputs[0] for job in jobs],
        }
        for cell, method, jobs in fits
    ]
    data = {cell.dataset: cell.data for cell, _, _ in fits}
    task = {
        "description": _describe(plan, name, study),
        "cells": cells,
        "data": {dataset: job.outputs[0] for dataset, job in data.items()},
    }
    merged = _add(plan, "merge_scores", name, MERGED_FILES, task, [*blocks, *data.values()])
    tables = _add(plan, "write_tables", name, ["tables"], {}, [merged])

    styles = [workflow_folder() / "config" / "style.mplstyle"]
    if own := plan.configuration.settings.style:
        if not own.is_file():
            raise plan.configuration.fail("style", "", f"there is no file {own}.")
        styles.append(own)
    task = {"figures": [dict(reference) for reference in study.figures]}
    _add(plan, "draw_figures", name, ["figures"], task, [merged], study.figures, {"styles": styles})
    if study.save_model:
        _plan_models(plan, name, study, fits, tables)


def plan_page(plan: Plan, studies: list[str], unfinished: dict[str, str]) -> Job:
    """The page of `studies`, which also names the `unfinished` ones, each with its reason."""
    needs = [job for job in plan.jobs.values() if job.rule in STUDY_RULES and job.key in studies]
    task = {"folder": "results", "studies": studies, "unfinished": unfinished}
    templates = hash_path(SOURCE_ROOT / "samefold" / "report" / "templates")
    identity = plan.identify("write_page", [task, templates, [job.identity for job in needs]])
    outputs = ["results/index.html", "results/claims.csv"]
    outputs += [f"results/{study}/index.html" for study in studies]
    receipts = [job.receipt for job in needs]
    receipt = "results/.page.receipt"
    return Job(
        "write_page", "", "write the page", identity.digest, receipt, outputs, task, receipts
    )


def _plan_models(plan: Plan, name: str, study: StudySettings, fits: Fits, tables: Job) -> None:
    """Each dataset's candidates, under the study's first condition."""
    first, code, needs = conditions_of(study)[0], [], [tables]
    datasets: dict[str, dict[str, Any]] = {}
    for cell, method, jobs in fits:
        if cell.condition == first and study.save_model in (True, method):
            settings = plan.configuration.method(method, study)
            code += describe_recipe(plan, study, cell.dataset, settings)[1]
            needs.append(cell.data)
            datasets.setdefault(cell.dataset, {})[method] = jobs[0].task
    sources = {
        dataset: plan.configuration.settings.datasets[dataset].model_dump(include={"features"})
        | {"prepared": plan_prepared(plan, dataset).outputs[0]}
        for dataset in datasets
    }
    task = {"condition": first.name, "candidates": datasets, "sources": sources}
    _add(plan, "save_models", name, ["models"], task, needs, code)


def _add(
    plan: Plan,
    rule: str,
    study: str,
    outputs: Sequence[str],
    task: dict[str, Any],
    needs: list[Job],
    code: Sequence[Code] = (),
    files: dict[str, list[Path]] | None = None,
) -> Job:
    """`files` reach the task as paths, and its identity as contents."""
    folder, files = f"results/{study}", files or {}
    contents = [hash_path(file) for listed in files.values() for file in listed]
    identity = plan.identify(rule, [task, contents, [job.identity for job in needs]], code)
    paths = {keyword: [str(file) for file in listed] for keyword, listed in files.items()}
    return plan.add(
        Job(
            rule=rule,
            key=study,
            title=f"{rule.replace('_', ' ')} of {study}",
            identity=identity.digest,
            receipt=f"{folder}/.{rule}.receipt",
            outputs=[f"{folder}/{output}" for output in outputs],
            task=task | paths | {"folder": folder},
            needs=list(dict.fromkeys(job.receipt for job in needs)),
            watched=identity.user_files,
        )
    )


def _describe(plan: Plan, name: str, study: StudySettings) -> dict[str, Any]:
    """study.json, before the merge adds what it finds in the data."""
    configuration = plan.configuration
    full = configuration.study(name, protocol="full")
    datasets = {
        dataset: configuration.settings.datasets[dataset].model_dump(
            include={"basis", "credit", "terms", "scale", "features"}
        )
        | {"sha256": source_hash(plan, dataset)}
        for dataset in study.datasets
    }
    methods = {m: configuration.method(m, study).model_dump(mode="json") for m in study.methods}
    return portable(
        {
            "name": name,
            "seed": configuration.settings.seed,
            "reduced": study != full,
            "settings": study.model_dump(mode="json", exclude={"full", "overrides"}),
            "datasets": datasets,
            "conditions": {c.name: c.describe() for c in conditions_of(study)},
            "methods": methods,
            "styles": {method: plan.styles[method] for method in study.methods},
        }
    )
