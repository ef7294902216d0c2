"""The jobs of a run, as they are collected."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pydantic_core import to_jsonable_python

from samefold.errors import InputError
from samefold.hashing import digest, size_on_disk
from samefold.planning.fingerprint import fingerprint
from samefold.planning.job import Job, Outcome, Provenance
from samefold.planning.resources import BYTES_PER_VALUE, READING_VALUES, Size
from samefold.settings.base import Code, portable
from samefold.settings.conditions import Seeds
from samefold.settings.loading import Configuration

RESULTS = Path("results")


@dataclass(frozen=True)
class Identity:
    digest: str
    code_files: dict[str, str]


@dataclass
class Plan:
    configuration: Configuration
    store: str = "data"  # the folder of downloads and prepared data
    environment: str = ""  # the hash of the conda environment's file, if jobs run in that
    styles: dict[str, int] = field(default_factory=dict)  # each method's place in the style cycle
    jobs: dict[tuple[str, str], Job] = field(default_factory=dict)  # by rule and key, in order
    makers: dict[str, Job] = field(default_factory=dict)  # by output
    libraries: set[str] = field(default_factory=set)  # and modules, that any job imports
    sources: dict[str, str] = field(default_factory=dict)  # a user's files, and who names each

    def add(self, job: Job) -> Job:
        job = self.jobs.setdefault((job.rule, job.key), job)
        self.makers |= dict.fromkeys(job.outputs, job)
        return job

    def identify(self, rule: str, settings: object, code: Sequence[Code] = ()) -> Identity:
        """Hash a job's settings, its rule's code, and the further `code` that it calls."""
        prints = [fingerprint(f"samefold.tasks.{rule}")]
        prints += [fingerprint(reference.path, reference.folder) for reference in code]
        parts = [found.parts for found in prints]
        self.libraries.update(*parts)
        code_files = {file: value for found in prints for file, value in found.user_files.items()}
        return Identity(digest(as_portable(settings), self.environment, parts), code_files)

    def of_rule(self, rule: str) -> list[Job]:
        return [job for job in self.jobs.values() if job.rule == rule]

    def is_data(self, job: Job) -> bool:
        return job.outputs[0].startswith(f"{self.store}/")

    def job(self, rule: str, key: str) -> Job:
        if (rule, key) not in self.jobs:
            raise InputError(
                f"No study asks {rule} for {key}. If settings or code changed meanwhile, run again."
            )
        return self.jobs[rule, key]

    def seeds(self, dataset: str) -> Seeds:
        settings = self.configuration.settings
        return Seeds(settings.seed, settings.datasets[dataset].seed_name or dataset)

    def ancestry(self, files: list[str]) -> list[Job]:
        """List the jobs that make these files, and all that those rest on."""
        found: dict[str, Job] = {}
        pending = list(files)
        while pending:
            job = self.makers.get(pending.pop())
            if job and job.provenance not in found:
                found[job.provenance] = job
                pending += job.input_files
        return list(found.values())

    def stored_work(self, files: list[str]) -> list[str]:
        return sorted(f for job in self.ancestry(files) for f in (*job.outputs, job.provenance))

    def size_for(self, job: Job) -> Size:
        """Give the size of the job's largest dataset, as far as it is known by now."""
        known, n_values = [Outcome()], 0
        for file in set(job.cost.data):
            made = Provenance.load(self.makers[file].provenance) if file in self.makers else None
            known += [made.outcome] if made else []
            if job.rule == "prepare_dataset":
                files = made.wrote if made else [file]  # those of a download, or the user's
                n_bytes = sum(size_on_disk(Path(name)) for name in files)
                n_values += max(READING_VALUES, n_bytes // BYTES_PER_VALUE)
        return Size(
            n_rows=max(outcome.n_rows for outcome in known),
            n_values=n_values or max(outcome.n_values for outcome in known),
            seconds=max(outcome.seconds for outcome in known),
        )


def as_portable(settings: object) -> object:
    """Give settings as JSON values without folders, so that moving a project changes nothing."""
    return portable(to_jsonable_python(settings))


def local_name(path: Path) -> str:
    """Name a file relative to the working folder, if it lies within."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
