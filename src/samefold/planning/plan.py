"""The jobs of a run, as they are collected."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from samefold.hashing import derive_seed, digest
from samefold.planning.fingerprint import fingerprint
from samefold.planning.job import Job
from samefold.settings.base import Code
from samefold.settings.loading import Configuration


@dataclass(frozen=True)
class Identity:
    digest: str
    user_files: dict[str, str]


@dataclass
class Plan:
    configuration: Configuration
    environment: str = ""  # the hash of the conda environment's file, if jobs run in that
    styles: dict[str, int] = field(default_factory=dict)  # each method's place in the style cycle
    jobs: dict[str, Job] = field(default_factory=dict)  # by receipt; earlier jobs come first

    def add(self, job: Job) -> Job:
        return self.jobs.setdefault(job.receipt, job)

    def identify(self, rule: str, facts: Any, code: Sequence[Code] = ()) -> Identity:
        """A job's identity: its `facts`, its rule's code, and the further `code` that it calls."""
        prints = [fingerprint(f"samefold.tasks.{rule}")]
        prints += [fingerprint(reference.path, reference.folder) for reference in code]
        user_files = {file: value for found in prints for file, value in found.user_files.items()}
        return Identity(
            digest(portable(facts), self.environment, [found.parts for found in prints]), user_files
        )

    def of_rule(self, rule: str) -> list[Job]:
        return [job for job in self.jobs.values() if job.rule == rule]

    def seed_for(self, dataset: str, *names: object) -> int:
        settings = self.configuration.settings
        return derive_seed(settings.seed, settings.datasets[dataset].seed_name or dataset, *names)


def own_code(dotted_path: str) -> Code:
    return Code(path=dotted_path, folder="")


def portable(value: Any) -> Any:
    """Without the folders of dotted paths, so that moving a project changes nothing."""
    if isinstance(value, dict):
        if value.keys() == {"path", "folder"}:
            return value["path"]
        return {key: portable(item) for key, item in value.items()}
    return [portable(item) for item in value] if isinstance(value, list | tuple) else value
