"""Jobs that turn a study's fits into its results."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from samefold.hashing import hash_path
from samefold.limits import Limits
from samefold.ownership import HIDDEN
from samefold.planning.fingerprint import SOURCE_ROOT
from samefold.planning.fit_jobs import MethodFits
from samefold.planning.job import Job
from samefold.planning.plan import RESULTS, Plan, local_name
from samefold.planning.resources import Cost, covering
from samefold.settings.base import Code
from samefold.settings.conditions import conditions_of
from samefold.settings.description import describe_study
from samefold.settings.fits import FitSettings
from samefold.settings.loading import workflow_folder
from samefold.settings.studies import StudySettings

REPORT = SOURCE_ROOT / "samefold" / "report"
MERGED_FILES = ["scores.csv", "timings.csv", "sweeps.csv", "predictions.h5", "study.json"]
OUTPUTS = {
    "merge_scores": MERGED_FILES,
    "write_tables": ["tables/summary.json", "tables/.page.json"],
    "draw_figures": ["figures/.page.json"],
    "save_models": ["models/models.json"],
}


@dataclass(frozen=True, kw_only=True)
class StoredFits:
    """Where one method's fits on one dataset, under one condition, are stored."""

    dataset: str
    condition: str
    method: str
    data: Path
    splits: Path
    blocks: list[Path]
    version: int  # of the test rows, among those that each fit predicted


@dataclass(frozen=True, kw_only=True)
class Candidate:
    """A method that may be refitted on all of a dataset's rows."""

    dataset: str
    method: str
    settings: FitSettings
    prepared: Path
    data: Path
    splits: Path
    features: Code | str | None
    limits: Limits


def plan_reports(plan: Plan, name: str, study: StudySettings, fits: list[MethodFits]) -> None:
    merged = {"results": _plan_merge(plan, name, study, fits).outputs}
    tables = _add(plan, "write_tables", name, reads=merged, own_data=REPORT / "references.bib")

    styles = [local_name(workflow_folder() / "config" / "style.mplstyle")]
    if own := plan.configuration.settings.style:
        styles.append(local_name(own))
        plan.sources[styles[-1]] = "style"
    _add(
        plan,
        "draw_figures",
        name,
        settings={"figures": study.figures},
        paths={"styles": styles},
        reads=merged | {"styles": styles},
        code=study.figures,
    )
    if study.save_model:
        _plan_models(plan, name, study, fits, [*merged["results"], *tables.outputs])


def plan_page(plan: Plan, studies: list[str], unfinished: dict[str, str]) -> Job:
    """Plan the page of `studies` and of those that earlier runs finished in this folder."""
    planned = [job for job in plan.jobs.values() if job.rule in OUTPUTS and job.key in studies]
    files = [file for job in planned for file in job.outputs]
    for page in sorted(RESULTS.glob("*/index.html")):
        if page.parent.name not in [*studies, *unfinished]:
            shown = [page, page.with_name("study.json")]
            files += [str(file) for file in shown if file.is_file()]
    arguments = {"folder": RESULTS, "studies": studies, "unfinished": unfinished}
    templates = hash_path(REPORT / "templates")
    return Job(
        rule="write_page",
        key="",
        title="write the page",
        identity=plan.identify("write_page", [arguments, templates, files]).digest,
        outputs=[f"{RESULTS}/index.html", f"{RESULTS}/claims.csv"],
        provenance=f"{RESULTS}/{HIDDEN}/write_page.json",
        arguments=arguments,
        reads={"studies": files},
    )


def _plan_merge(plan: Plan, name: str, study: StudySettings, fits: list[MethodFits]) -> Job:
    configuration = plan.configuration
    description = describe_study(
        name,
        study,
        seed=configuration.settings.seed,
        datasets=configuration.settings.datasets,
        methods={method: configuration.method(method, study) for method in study.methods},
        reduced=study != configuration.study(name, protocol="full"),
        styles=plan.styles,
    )
    stored = [
        StoredFits(
            dataset=fit.trial.dataset,
            condition=condition.name,
            version=fit.trial.served.index(condition),
            method=fit.method,
            data=Path(fit.trial.data.outputs[0]),
            splits=Path(fit.trial.splits.outputs[0]),
            blocks=[Path(job.outputs[0]) for job in fit.blocks],
        )
        for dataset in study.datasets
        for condition in conditions_of(study)
        for fit in fits
        if fit.trial.dataset == dataset and condition in fit.trial.served
    ]
    reads = {
        "blocks": [job.outputs[0] for fit in fits for job in fit.blocks],
        "data": list(dict.fromkeys(fit.trial.data.outputs[0] for fit in fits)),
        "splits": list(dict.fromkeys(fit.trial.splits.outputs[0] for fit in fits)),
    }
    return _add(
        plan,
        "merge_scores",
        name,
        settings={"description": description, "study": study, "fits": stored},
        paths={"stored_work": plan.stored_work(reads["blocks"])},
        reads=reads,
        code=[metric.function for metric in study.metrics if metric.function],
    )


def _plan_models(
    plan: Plan, name: str, study: StudySettings, fits: list[MethodFits], ranking: list[str]
) -> None:
    """Models are saved under the study's first condition."""
    first = fits[0].trial.condition
    fits = [f for f in fits if f.trial.condition == first and study.save_model in (True, f.method)]
    candidates = [
        Candidate(
            dataset=fit.trial.dataset,
            method=fit.method,
            settings=fit.settings,
            prepared=Path(fit.trial.prepared.outputs[0]),
            data=Path(fit.trial.data.outputs[0]),
            splits=Path(fit.trial.splits.outputs[0]),
            features=plan.configuration.settings.datasets[fit.trial.dataset].features,
            limits=fit.blocks[0].limits,
        )
        for fit in fits
        if fit.settings
    ]
    blocks = [fit.blocks[0] for fit in fits]
    reads = {"ranking": ranking}
    reads["splits"] = list(dict.fromkeys(str(candidate.splits) for candidate in candidates))
    for part in ("data", "watched"):
        reads[part] = list(
            dict.fromkeys(file for job in blocks for file in job.reads.get(part, []))
        )
    _add(
        plan,
        "save_models",
        name,
        settings={"candidates": candidates},
        reads=reads,
        code=[reference for candidate in candidates for reference in candidate.settings.code()],
        cost=covering([job.cost for job in blocks], len(study.datasets), timed_in=ranking[0]),
        limits=Limits(memory_gb=max((job.limits.memory_gb or 0 for job in blocks), default=0)),
    )


def _add(
    plan: Plan,
    rule: str,
    study: str,
    *,
    reads: dict[str, list[str]],
    settings: Mapping[str, object] | None = None,
    paths: Mapping[str, list[str]] | None = None,
    code: Sequence[Code] = (),
    own_data: Path | None = None,
    cost: Cost | None = None,
    limits: Limits | None = None,
) -> Job:
    """`settings` and `paths` are the task's arguments. Only the first count in its identity."""
    folder = f"{RESULTS}/{study}"
    identity = plan.identify(rule, [settings, own_data and hash_path(own_data)], code)
    job = Job(
        rule=rule,
        key=study,
        title=f"{rule.replace('_', ' ')} of {study}",
        identity=identity.digest,
        outputs=[f"{folder}/{output}" for output in OUTPUTS[rule]],
        provenance=f"{folder}/{HIDDEN}/{rule}.json",
        arguments={"folder": folder, **(settings or {}), **(paths or {})},
        reads=reads,
        code_files=identity.code_files,
        cost=cost or Cost(),
        limits=limits or Limits(),
    )
    return plan.add(job)
