"""Jobs that bring in predictions which another program made on a study's folds."""

from pathlib import Path

from samefold.files import slug
from samefold.planning.fit_jobs import MethodFits, Trial
from samefold.planning.job import Job
from samefold.planning.plan import RESULTS, Plan, local_name
from samefold.settings.conditions import ALL_VIEWS, conditions_of
from samefold.settings.studies import StudySettings


def plan_import(
    plan: Plan, name: str, study: StudySettings, trial: Trial, method: str, file: Path
) -> MethodFits:
    if study.views != [ALL_VIEWS] or any(noise.kind != "none" for noise in study.noise):
        problem = f"'{method}' has `predictions`, which cannot follow `noise` or `views`."
        raise plan.configuration.fail(f"studies.{name}", ".methods", problem)
    several = {"dataset": study.datasets[1:], "condition": conditions_of(study)[1:]}
    settings = {
        "method": method,
        "part": {"dataset": trial.dataset, "condition": trial.condition.name},
        "needed": [column for column, others in several.items() if others],
    }
    identity = plan.identify("import_predictions", settings).digest
    block = f"{slug(trial.dataset)}/{slug(method)}-{identity[:12]}"
    path, source = f"{RESULTS}/{name}/imported/{block}", local_name(file)
    plan.sources[source] = f"methods.{method}"
    files = {"file": source, "data": trial.data.outputs[0], "splits": trial.splits.outputs[0]}
    job = Job(
        rule="import_predictions",
        key=f"{name}/{block}",
        title=f"import {method} on {trial.dataset}",
        identity=identity,
        outputs=[f"{path}.h5"],
        provenance=f"{path}.json",
        arguments={**settings, **files, "output": f"{path}.h5"},
        reads={keyword: [one] for keyword, one in files.items()},
    )
    return MethodFits(trial=trial, method=method, settings=None, blocks=[plan.add(job)])
