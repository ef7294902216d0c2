"""What a job asks of the scheduler. Each further attempt asks for twice as much."""

from math import ceil

from samefold.planning.job import Job, read_facts

BASE_MB = 800
COPIES_OF_DATA = 8
BASE_MINUTES = 5
SECONDS_PER_VALUE = 2e-6  # of one setting's fit, at effort 1
SECONDS_PER_PAIR = 5e-8
LONGEST_GUESS_MINUTES = 12 * 60


def memory_mb(job: Job, attempt: int) -> int:
    if limit := job.cost.get("memory_gb"):
        return ceil(1024 * limit) + BASE_MB
    n_values, n_pairs = _size(job)
    # Work on pairs of rows proceeds in pieces once it would pass about 2 GB.
    megabytes = BASE_MB + (8 * COPIES_OF_DATA * n_values + min(16 * n_pairs, 2**31)) / 2**20
    return ceil(megabytes * (1 if "data" in job.cost else 2)) * 2 ** (attempt - 1)


def runtime_minutes(job: Job, attempt: int) -> int:
    n_values, n_pairs = _size(job)
    seconds = (SECONDS_PER_VALUE * n_values + SECONDS_PER_PAIR * n_pairs) * job.cost.get(
        "effort", 1
    )
    minutes = min(
        seconds * job.cost.get("settings", 1) * job.cost.get("splits", 1) / 60,
        LONGEST_GUESS_MINUTES,
    )
    if timeout := job.cost.get("timeout"):
        minutes = timeout * job.cost["splits"] / 60
    return ceil(BASE_MINUTES + minutes) * 2 ** (attempt - 1)


def _size(job: Job) -> tuple[int, int]:
    facts = read_facts(job.cost["data"]) if "data" in job.cost else {}
    return facts.get("n_values", 0), facts.get("n_rows", 0) ** 2 * job.cost.get("pairwise", False)
