"""The end of a run: what failed, and a page for the studies that finished."""

import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from samefold.ownership import publishing
from samefold.planning.job import Job, read_facts
from samefold.planning.plan import Plan
from samefold.planning.report_jobs import STUDY_RULES, plan_page
from samefold.settings.loading import workflow_folder


def closing_lines(plan: Plan) -> list[str]:
    lines = []
    for job in plan.of_rule("merge_scores"):
        if counts := read_facts(job.receipt):
            lines.append(
                f"{job.key}: {counts['ok']} fits ok, {counts['failed']} failed, "
                f"{counts['timeout']} timed out."
                + f" Reasons are in {job.outputs[0]}."
                * bool(counts["failed"] + counts["timeout"])
            )
    for job in plan.of_rule("save_models"):
        for dataset, reason in read_facts(job.receipt).get("unsaved", {}).items():
            lines.append(f"{job.key}: no model was saved for {dataset}: {reason}.")
    lines += dict.fromkeys(filter(None, map(_error_of, plan.jobs.values())))
    if unfinished := _unfinished_studies(plan):
        lines.append(f"Not finished: {', '.join(unfinished)}. The same command goes on from here.")
        if shutil.disk_usage(".").free < 2**24:
            lines.append("The disk is full.")
    elif Path(plan.of_rule("write_page")[0].receipt).exists():
        lines.append(f"Results: {Path('results/index.html').absolute()}")
    return lines


def write_partial_page(plan: Plan) -> None:
    """After an error: replace the page with one that shows only what this run has finished."""
    if not (unfinished := _unfinished_studies(plan)):
        return
    finished = [s for s in plan.configuration.selected_studies() if s not in unfinished]
    for study in unfinished:
        with publishing(Path("results", study), "write_page"):
            pass
    if finished or Path("results/index.html").exists():
        # Its identity differs from the whole page's, so the next run writes that anew.
        job = replace(plan_page(plan, finished, unfinished), key="partial")
        job.save()
        script = workflow_folder() / "scripts" / "write_page.py"
        subprocess.run([sys.executable, script, job.file], capture_output=True, check=False)


def _unfinished_studies(plan: Plan) -> dict[str, str]:
    """Each with the first error on the way to it."""
    errors: dict[str, str] = {}
    unfinished: dict[str, str] = {}
    for job in plan.jobs.values():
        causes = [*(errors[receipt] for receipt in job.needs), _error_of(job)]
        errors[job.receipt] = next(filter(None, causes), "")
        if job.rule in STUDY_RULES and not Path(job.receipt).exists():
            unfinished[job.key] = unfinished.get(job.key) or errors[job.receipt]
    return unfinished


def _error_of(job: Job) -> str:
    return job.error_file.read_text(encoding="utf-8") if job.error_file.exists() else ""
