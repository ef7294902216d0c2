"""What a job asks of the scheduler. Each further attempt asks for twice as much."""

from math import ceil

from samefold.limits import machine_memory
from samefold.planning.job import Job, read_facts

MB = 2**20
BASE_MB = 800
CLUSTER_MB = 700  # a cluster job also holds two Snakemake processes
READING_MB = 2000  # for jobs whose data's size is not known yet
COPIES_OF_DATA = 8
LARGEST_PAIR_BYTES = 2**31  # beyond it, methods work on pairs of rows in pieces
BASE_MINUTES = 5
SECONDS_PER_VALUE = 2e-6  # of one setting's fit, at effort 1
SECONDS_PER_PAIR = 5e-8
LONGEST_GUESS_MINUTES = 12 * 60


def usable_mb() -> int:
    return int(0.8 * machine_memory() / MB)


def memory_mb(job: Job, attempt: int) -> int:
    if limit := job.cost.get("memory_gb"):
        return ceil(1024 * limit) + BASE_MB
    n_values, n_pairs = _size(job)
    n_bytes = 8 * COPIES_OF_DATA * n_values + min(16 * n_pairs, LARGEST_PAIR_BYTES)
    return ceil(BASE_MB + n_bytes / MB if job.cost else READING_MB) * 2 ** (attempt - 1)


def runtime_minutes(job: Job, attempt: int) -> int:
    cost, (n_values, n_pairs) = job.cost, _size(job)
    if timeout := cost.get("timeout"):
        minutes = timeout * cost["splits"] / 60
    else:
        one_fit = cost.get("effort", 1) * (
            SECONDS_PER_VALUE * n_values + SECONDS_PER_PAIR * n_pairs
        )
        n_fits = cost.get("settings", 1) * cost.get("splits", 1)
        minutes = min(one_fit * n_fits / 60, LONGEST_GUESS_MINUTES)
    return ceil(BASE_MINUTES + minutes) * 2 ** (attempt - 1)


def _size(job: Job) -> tuple[int, int]:
    facts = read_facts(job.cost["data"]) if job.cost else {}
    return facts.get("n_values", 0), facts.get("n_rows", 0) ** 2 * job.cost.get("pairwise", False)
