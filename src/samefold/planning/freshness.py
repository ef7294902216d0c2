"""What content says about a job's outputs, where time stamps would mislead Snakemake."""

from collections.abc import Callable, Collection
from functools import cache
from pathlib import Path

from samefold.hashing import hash_file
from samefold.planning.job import Job, Provenance
from samefold.planning.plan import Plan


class Freshness:
    """`forced` has the rules and files that the user forces. It reads, and never writes."""

    def __init__(self, plan: Plan, forced: Collection[str], has_rule: Callable[[str], bool]):
        self._plan, self._forced, self._has_rule = plan, forced, has_rule
        self._hash_of, self._load = cache(hash_file), cache(Provenance.load)
        # These two take a job's first output.
        self._is_forced, self._is_settled = cache(self._find_forced), cache(self._find_settled)

    def is_forced(self, job: Job) -> bool:
        """Whether the user forces this job, or one before it."""
        return bool(self._forced) and self._is_forced(job.outputs[0])

    def is_finished(self, job: Job) -> bool:
        """Whether the job has nothing to do, however new its inputs look."""
        return self._is_settled(job.outputs[0]) and self._is_intact(job)

    def is_outdated(self, job: Job) -> bool:
        """Whether an output is there that must not stay, however new it looks."""
        if self._is_current(job) and self._is_intact(job):
            return False
        return any(Path(output).exists() for output in job.outputs)

    def is_stale(self, job: Job) -> bool:
        """Whether anything has changed since the job ran. A fit that failed is no change."""
        provenance = self._load(job.provenance)
        if provenance is None or not provenance.has_same_inputs(job, self._hash_when_made):
            return True
        return not (self._plan.is_data(job) or self._is_intact(job))

    def _find_forced(self, output: str) -> bool:
        job = self._plan.makers[output]
        if any(name in self._forced for name in [job.rule, *job.outputs]):
            return True
        return any(self._is_forced(file) for file in job.input_files if file in self._plan.makers)

    def _find_settled(self, output: str) -> bool:
        """Whether this run leaves the output's content as it is."""
        job = self._plan.makers[output]
        if self.is_forced(job) or not self._is_current(job):
            return False
        if not (self._plan.is_data(job) or self._is_intact(job)):  # data come back the same
            return False
        # Only Snakemake knows whether a user's rule will run.
        return all(
            self._is_settled(file) if file in self._plan.makers else not self._has_rule(file)
            for file in job.read_files
        )

    def _is_current(self, job: Job) -> bool:
        provenance = self._load(job.provenance)
        return provenance is not None and provenance.is_current(job, self._hash_when_made)

    def _is_intact(self, job: Job) -> bool:
        provenance = self._load(job.provenance)
        return provenance is not None and provenance.is_intact(self._hash_of)

    def _hash_when_made(self, file: str) -> str:
        if file not in self._plan.makers:
            return self._hash_of(file) or "absent"
        provenance = self._load(self._plan.makers[file].provenance)
        return provenance.wrote.get(file, "absent") if provenance else "absent"
