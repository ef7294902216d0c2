"""Jobs that download and prepare data. An output's name carries a hash of its settings."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from samefold.datasets.files import files_read
from samefold.files import slug
from samefold.hashing import digest
from samefold.ownership import HIDDEN
from samefold.planning.job import Job
from samefold.planning.plan import Plan, as_portable, local_name
from samefold.planning.resources import Cost
from samefold.settings.base import Code
from samefold.settings.data import DatasetSettings
from samefold.settings.reading import Column
from samefold.settings.studies import Noise

PATH_KEYS = {"path", "test", "label_file"}
# These come into play only once the data is read.
LATER_KEYS = {"features", "scale", "seed_name", "positive", "duplicates"}
LATER_KEYS |= {"basis", "credit", "terms"}
OUTPUTS = {
    "prepare_dataset": "prepared/{}.h5",
    "add_noise": "prepared/noisy/{}.h5",
    "extract_features": "prepared/features/{}.h5",
    "split_dataset": "prepared/splits/{}.h5",
    "check_splits": "prepared/checked/{}.txt",
    "choose_universum": "prepared/universum/{}.h5",
    "cut_image_blocks": "prepared/blocks/{}.h5",
}


def add_data_job(
    plan: Plan,
    rule: str,
    dataset: str,
    *,
    settings: Mapping[str, object],
    sources: Mapping[str, Job],
    code: Sequence[Code] = (),
    own_files: Mapping[str, list[str]] | None = None,
) -> Job:
    """Add a job that makes one file from `settings` and from the outputs of `sources`."""
    files = {keyword: job.outputs[0] for keyword, job in sources.items()}
    reads = {keyword: [file] for keyword, file in files.items()} | dict(own_files or {})
    arguments = {**settings, **files}
    return add_stored_job(
        plan, rule, dataset, settings=settings, arguments=arguments, reads=reads, code=code
    )


def add_stored_job(
    plan: Plan,
    rule: str,
    name: str,
    *,
    settings: object,
    arguments: Mapping[str, object],
    reads: dict[str, list[str]],
    code: Sequence[Code] = (),
) -> Job:
    """The output's name leaves out code and content, so it stands before its inputs are made."""
    key = f"{slug(name)}-{digest(as_portable(settings), reads)[:12]}"
    if (rule, key) in plan.jobs:
        return plan.jobs[rule, key]
    output = f"{plan.store}/{OUTPUTS[rule].format(key)}"
    identity = plan.identify(rule, settings, code)
    job = Job(
        rule=rule,
        key=key,
        title=f"{rule.replace('_', ' ')} {name}",
        identity=identity.digest,
        outputs=[output],
        provenance=f"{HIDDEN}/provenance/{rule}/{key}.json",
        arguments={**arguments, "output": output},
        reads=reads,
        code_files=identity.code_files,
        cost=Cost(data=reads.get("data") or reads.get("source", [])),
    )
    return plan.add(job)


def plan_dataset(plan: Plan, name: str, noise: Noise) -> Job:
    """Return the last of the per-sample steps: prepare, add noise, extract features."""
    job = plan_prepared(plan, name)
    if noise.kind != "none":
        settings = {"noise": noise, "seed": plan.seeds(name).noise(noise)}
        job = add_data_job(plan, "add_noise", name, settings=settings, sources={"data": job})
    if features := plan.configuration.settings.datasets[name].features:
        job = add_data_job(
            plan,
            "extract_features",
            name,
            settings={"features": features},
            sources={"data": job},
            code=[features] if isinstance(features, Code) else [],
        )
    return job


def plan_prepared(plan: Plan, name: str) -> Job:
    dataset = plan.configuration.settings.datasets[name]
    source, downloaded = None, []
    own_files = [path for path in (dataset.test, dataset.label_file) if path]
    if dataset.download:
        source = Path(plan.store, "raw", dataset.download, dataset.path or "")
        downloaded = _plan_download(plan, dataset.download).outputs
    elif dataset.path:
        source = Path(local_name(dataset.path))
        own_files = files_read(dataset.path, dataset.test, dataset.label_file)
    files = [local_name(path) for path in own_files]
    plan.sources |= dict.fromkeys(files, f"datasets.{name}")
    arguments = {
        "name": name,
        "source": source,
        "settings": dataset,
        "split_columns": _split_columns(plan, name),
        "sha256": _pinned_hash(plan, dataset),
    }
    return add_stored_job(
        plan,
        "prepare_dataset",
        name,
        settings=reading_settings(plan, name),
        arguments=arguments,
        reads={"source": files + downloaded},
        code=[dataset.loader] if dataset.loader else [],
    )


def reading_settings(plan: Plan, name: str) -> dict[str, object]:
    """Collect what decides how a dataset is read, apart from where its files lie."""
    dataset = plan.configuration.settings.datasets[name]
    settings = dataset.model_dump(exclude=PATH_KEYS | LATER_KEYS)
    settings["colour"] = dataset.read_options()["colour"]
    settings["split_columns"] = _split_columns(plan, name)
    if dataset.download:
        settings["path"] = dataset.path
    return settings


def _pinned_hash(plan: Plan, dataset: DatasetSettings) -> str | None:
    """Return the hash of a download's file, or of the list of its files."""
    if not dataset.download:
        return None
    listing = plan.configuration.settings.downloads[dataset.download].listing
    return listing[0][1] if len(listing) == 1 else digest([entry[:2] for entry in listing])


def _plan_download(plan: Plan, name: str) -> Job:
    if ("download_files", name) in plan.jobs:
        return plan.jobs["download_files", name]
    download = plan.configuration.settings.downloads[name]
    folder = f"{plan.store}/raw/{name}"
    job = Job(
        rule="download_files",
        key=name,
        title=f"download {name}",
        identity=digest([entry[:2] for entry in download.listing]),
        outputs=[f"{folder}.sha256"],
        provenance=f"{HIDDEN}/provenance/download_files/{name}.json",
        arguments={
            "folder": folder,
            "listing": download.listing,
            "url": download.url,
            "wheel": download.wheel,
            "output": f"{folder}.sha256",
        },
    )
    return plan.add(job)


def _split_columns(plan: Plan, dataset: str) -> list[Column]:
    """A column that fixes any study's split is a feature in none."""
    studies = plan.configuration.settings.studies.values()
    named = [getattr(s.split, "column", None) for s in studies if dataset in s.datasets]
    return sorted({column for column in named if column is not None}, key=str)
