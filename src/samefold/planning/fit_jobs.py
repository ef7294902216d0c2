"""Jobs that split a dataset and fit methods on blocks of its splits."""

from dataclasses import dataclass
from typing import Any

from samefold.files import slug
from samefold.hashing import digest
from samefold.planning.conditions import Condition, count_splits
from samefold.planning.data_jobs import add_data_job, plan_dataset, plan_prepared
from samefold.planning.job import Job
from samefold.planning.plan import Plan, own_code
from samefold.settings.base import Code
from samefold.settings.loading import USUAL_METRICS
from samefold.settings.methods import MethodSettings, count_settings
from samefold.settings.studies import StudySettings

SPLITS_PER_JOB = 10
INPUT_RULES = {"universum": "choose_universum", "blocks": "cut_image_blocks"}
INPUT_FUNCTIONS = {
    "universum": own_code("samefold.features.universum.choose_pairs"),
    "blocks": own_code("samefold.features.blocks.block_geometry"),
}


@dataclass(frozen=True)
class Cell:
    """One dataset under one condition: what every method of a study gets alike."""

    dataset: str
    condition: Condition
    data: Job
    splits: Job
    seed: int


def plan_cell(plan: Plan, study: StudySettings, dataset: str, condition: Condition) -> Cell:
    split = study.split.model_dump()
    if condition.train_size is not None:
        split["train"] = condition.train_size
    seed = plan.seed_for(dataset, "split")
    settings = {"name": dataset, "split": split, "seed": seed}
    prepared = plan_prepared(plan, dataset)
    splits = add_data_job(plan, "split_dataset", dataset, settings, {"data": prepared})
    return Cell(dataset, condition, plan_dataset(plan, dataset, condition.noise), splits, seed)


def describe_recipe(
    plan: Plan, study: StudySettings, dataset: str, method: MethodSettings
) -> tuple[dict[str, Any], list[Code]]:
    """The fields of `evaluation.recipe.Recipe`, and the code that they name."""
    recipe = method.model_dump(include={"estimator", "params", "steps", "grid", "sweep"})
    recipe["scale"] = study.scale or plan.configuration.settings.datasets[dataset].scale
    recipe["inputs"] = {
        name: {"function": dict(INPUT_FUNCTIONS[name]), "options": options}
        for name, options in method.inputs.items()
    }
    if method.grid:
        recipe["inner"] = study.inner.model_dump()
        recipe["tuned_for"] = study.metric if study.metric in USUAL_METRICS else "accuracy"
    return recipe, [*method.code(), *(INPUT_FUNCTIONS[name] for name in sorted(method.inputs))]


def plan_fits(
    plan: Plan, name: str, study: StudySettings, cell: Cell, method_name: str, checks: list[Job]
) -> list[Job]:
    """A method's blocks in one cell. They wait for `checks`: every split job of the study."""
    top, method = plan.configuration.settings, plan.configuration.method(method_name, study)
    recipe, code = describe_recipe(plan, study, cell.dataset, method)
    settings: dict[str, Any] = study.model_dump(include={"metrics", "keep", "probabilities"}) | {
        "recipe": recipe,
        "views": cell.condition.views,
        "method_seed": plan.seed_for(cell.dataset, cell.condition.name, method_name),
        "split_seed": cell.seed,
    }
    # The number of repeats is left out: raising it leaves finished blocks as they are.
    split = {key: value for key, value in cell.splits.task["split"].items() if key != "repeats"}
    code += [*study.metrics, *study.keep, own_code("samefold.tasks.split_dataset")]
    code += [
        own_code(f"samefold.tasks.{INPUT_RULES[keyword]}") for keyword in sorted(method.inputs)
    ]
    identity = plan.identify("fit_block", [settings, split, cell.data.identity], code)

    inputs = {keyword: _plan_input(plan, cell, recipe, keyword) for keyword in method.inputs}
    task: dict[str, Any] = settings | {
        "data": cell.data.outputs[0],
        "splits": cell.splits.outputs[0],
        "inputs": {keyword: job.outputs[0] for keyword, job in inputs.items()},
        "limits": {
            "timeout": method.timeout or study.timeout,
            "memory_gb": method.memory_gb or study.memory_gb,
        },
    }
    size = top.splits_per_job or method.splits_per_job or study.splits_per_job or SPLITS_PER_JOB
    cost = method.model_dump(include={"threads", "effort", "pairwise"}) | task["limits"]
    cost |= {"data": cell.data.receipt, "settings": count_settings(method.grid)}
    stem = f"{slug(cell.dataset)}/{slug(method_name)}/{slug(cell.condition.name)}"
    jobs = []
    for start in range(0, total := count_splits(study), size):
        stop = min(start + size, total)
        block = f"{stem}-{identity.digest[:12]}-{start}-{stop}"
        output = f"results/{name}/fits/{block}.h5"
        job = Job(
            rule="fit_block",
            key=f"{name}/{block}",
            title=f"fit {method_name} on {cell.dataset} ({cell.condition.name})",
            identity=digest(identity.digest, start, stop),
            receipt=f"{output}.receipt",
            outputs=[output],
            task=task | {"start": start, "stop": stop, "output": output},
            needs=[job.receipt for job in [cell.data, *inputs.values(), *checks]],
            watched=identity.user_files,
            cost=cost | {"splits": stop - start},
        )
        jobs.append(plan.add(job))
    return jobs


def _plan_input(plan: Plan, cell: Cell, recipe: dict[str, Any], keyword: str) -> Job:
    declared, sources = recipe["inputs"][keyword], {"data": cell.data}
    settings = {"declared": declared}
    if keyword == "universum":
        settings |= {"views": cell.condition.views, "scale": recipe["scale"], "seed": cell.seed}
        sources["splits"] = cell.splits
    code = [INPUT_FUNCTIONS[keyword]]
    return add_data_job(plan, INPUT_RULES[keyword], cell.dataset, settings, sources, code)
