"""Jobs that split a dataset and fit methods on blocks of its splits."""

from dataclasses import dataclass, replace

from samefold.files import slug
from samefold.limits import Limits
from samefold.planning.data_jobs import add_data_job, plan_dataset, plan_prepared, reading_settings
from samefold.planning.fingerprint import may_take_criterion
from samefold.planning.job import Job
from samefold.planning.plan import RESULTS, Plan, local_name
from samefold.planning.resources import Cost, block_size
from samefold.settings.base import Code
from samefold.settings.conditions import Condition, count_splits
from samefold.settings.fits import INPUT_FUNCTIONS, FitSettings, fit_settings
from samefold.settings.grids import count_settings
from samefold.settings.studies import Given, StudySettings

SHARES = 5  # blocks, where only the data tell the number of splits
SPLITS_PER_SHARE = 100  # a guess, for cluster requests
INPUT_RULES = {"universum": "choose_universum", "blocks": "cut_image_blocks"}
# These keep nothing between fits, so a block's splits can share a process.
STATELESS = ("samefold.", "sklearn.")


@dataclass(frozen=True, kw_only=True)
class Trial:
    """One dataset under one condition: what every method of a study gets alike."""

    dataset: str
    condition: Condition  # of the training rows
    served: list[Condition]  # which differ from it in their test rows at most
    prepared: Job
    data: Job  # after noise and features
    tested: list[Job]  # the same for the test rows, under each of `served`
    splits: Job


@dataclass(frozen=True, kw_only=True)
class MethodFits:
    """One method's part in a trial."""

    trial: Trial
    method: str
    settings: FitSettings | None  # unset where predictions are imported
    blocks: list[Job]


def plan_trial(
    plan: Plan,
    name: str,
    study: StudySettings,
    dataset: str,
    condition: Condition,
    served: list[Condition],
) -> Trial:
    prepared, own = plan_prepared(plan, dataset), plan.configuration.settings.datasets[dataset]
    given = [local_name(study.split.file)] if isinstance(study.split, Given) else []
    plan.sources |= dict.fromkeys(given, f"studies.{name}")
    settings = {
        "name": dataset,
        "split": condition.split(study),
        "is_named": plan.configuration.names_split(name),
        "seed": plan.seeds(dataset).split,
        "duplicates": study.duplicates or own.duplicates,
        "positive": own.positive,
    }
    splits = add_data_job(
        plan,
        "split_dataset",
        dataset,
        settings=settings,
        sources={"data": prepared},
        own_files={"given": given},
    )
    return Trial(
        dataset=dataset,
        condition=condition,
        prepared=prepared,
        served=served,
        data=plan_dataset(plan, dataset, condition.noise.of_features("train")),
        tested=[plan_dataset(plan, dataset, one.noise.of_features("test")) for one in served],
        splits=splits,
    )


def plan_fits(
    plan: Plan, name: str, study: StudySettings, trial: Trial, method_name: str, checked: list[str]
) -> MethodFits:
    """Plan a method's blocks in one trial. They wait for the `checked` files."""
    top, method = plan.configuration.settings, plan.configuration.method(method_name, study)
    dataset = top.datasets[trial.dataset]
    settings = fit_settings(
        study,
        dataset,
        method,
        method_name=method_name,
        condition=trial.condition,
        seeds=plan.seeds(trial.dataset),
        may_take_criterion=study.metric != "accuracy"
        and any(map(may_take_criterion, method.code())),
    )
    # Under label noise a fit makes its own inputs, as it alone has the changed labels.
    shared = [] if settings.label_noise else method.inputs
    made = {keyword: _plan_input(plan, trial, settings, keyword) for keyword in shared}
    # The number of repeats is left out: raising it leaves finished blocks as they are.
    split = trial.condition.split(study).model_dump(exclude={"repeats", "file"})
    split["duplicates"] = study.duplicates or dataset.duplicates
    noises = [condition.noise for condition in trial.served]
    data_settings = [reading_settings(plan, trial.dataset), noises, dataset.features]
    modules = ["evaluation.dividing", *(f"tasks.{INPUT_RULES[key]}" for key in sorted(made))]
    code = settings.code() + [Code(path=f"samefold.{module}", folder="") for module in modules]
    identity = plan.identify("fit_block", [settings, split, data_settings], code)

    tested = [job.outputs[0] for job in trial.tested]
    arguments = {
        "settings": settings,
        "data": trial.data.outputs[0],
        "tested": [] if tested == trial.data.outputs else tested,
        "splits": trial.splits.outputs[0],
        "inputs": {keyword: job.outputs[0] for keyword, job in made.items()},
        "isolated": not all(reference.path.startswith(STATELESS) for reference in code),
    }
    watched = [local_name(path) for path in method.watch]
    plan.sources |= dict.fromkeys(watched, f"methods.{method_name}")
    reads = {
        "data": [trial.data.outputs[0], trial.prepared.outputs[0], *tested],
        "watched": watched,
    }
    reads["given"] = trial.splits.reads["given"]
    awaits = {
        "splits": trial.splits.outputs,
        "made_for_method": [job.outputs[0] for job in made.values()],
        "checked": checked,
    }
    limits = Limits(method.timeout or study.timeout, method.memory_gb or study.memory_gb)
    cost = Cost(
        data=trial.data.outputs,
        settings=settings.search.count_tried(method.grid) + count_settings(method.sweep) - 1,
        effort=method.effort,
        pairwise=method.pairwise,
        threads=method.threads,
        resources=method.resources,
    )
    asked = top.splits_per_job or method.splits_per_job or study.splits_per_job
    size = block_size(asked, cost, limits)
    stem = f"{slug(trial.dataset)}/{slug(method_name)}/{slug(trial.condition.name)}"
    blocks, total, shares = [], count_splits(study), None
    if total is None:
        total, size, shares = SHARES, 1, SHARES
    arguments["shares"] = shares
    for start in range(0, total, size):
        stop = min(start + size, total)
        block = f"{stem}-{identity.digest[:12]}-{start}-{stop}"
        path = f"{RESULTS}/{name}/fits/{block}"
        job = Job(
            rule="fit_block",
            key=f"{name}/{block}",
            title=f"fit {method_name} on {trial.dataset} ({trial.condition.name})",
            identity=identity.digest,
            outputs=[f"{path}.h5"],
            provenance=f"{path}.json",
            arguments=arguments | {"start": start, "stop": stop, "output": f"{path}.h5"},
            reads=reads,
            awaits=awaits,
            code_files=identity.code_files,
            limits=limits,
            retry=top.retry,
            cost=replace(cost, splits=SPLITS_PER_SHARE if shares else stop - start),
        )
        blocks.append(plan.add(job))
    return MethodFits(trial=trial, method=method_name, settings=settings, blocks=blocks)


def _plan_input(plan: Plan, trial: Trial, fit: FitSettings, keyword: str) -> Job:
    settings: dict[str, object] = {"options": fit.inputs[keyword]}
    sources = {"data": trial.data}
    if keyword == "universum":
        settings |= {"views": fit.views, "scale": fit.scale, "seed": fit.split_seed}
        sources["splits"] = trial.splits
    return add_data_job(
        plan,
        INPUT_RULES[keyword],
        trial.dataset,
        settings=settings,
        sources=sources,
        code=[INPUT_FUNCTIONS[keyword]],
    )
