"""What a job asks of the scheduler. Each further attempt asks for twice as much."""

from dataclasses import dataclass, field
from math import ceil

from samefold.limits import Limits, machine_memory

MB = 2**20
BASE_MB = 800
CLUSTER_MB = 700  # a cluster job also holds two Snakemake processes
COPIES_OF_DATA = 8
LARGEST_PAIR_BYTES = 2**31  # beyond it, methods work on pairs of rows in pieces
BASE_MINUTES = 5
READING_VALUES = 20_000_000  # the least that is assumed of data that is not read yet
BYTES_PER_VALUE = 4  # in such a file
SECONDS_PER_VALUE = 2e-6  # of one setting's fit, at effort 1
SECONDS_PER_PAIR = 5e-8
MARGIN = 2  # on a measured time
LONGEST_GUESS_MINUTES = 12 * 60


@dataclass(frozen=True, kw_only=True)
class Cost:
    data: list[str] = field(default_factory=list)  # the files whose size it grows with
    splits: int = 1
    settings: int = 1
    effort: float = 1
    pairwise: bool = False
    threads: int = 1


@dataclass(frozen=True)
class Size:
    n_rows: int
    n_values: int
    seconds: float = 0  # as measured


def covering(costs: list[Cost], n_datasets: int, timed_in: str) -> Cost:
    """Return the cost of one fit on each dataset, by the dearest of these methods."""
    return Cost(
        data=[timed_in, *(file for cost in costs for file in cost.data)],
        splits=n_datasets,
        settings=max(cost.settings for cost in costs),
        effort=max(cost.effort for cost in costs),
        pairwise=any(cost.pairwise for cost in costs),
        threads=max(cost.threads for cost in costs),
    )


def usable_mb() -> int:
    return int(0.8 * machine_memory() / MB)


def memory_mb(cost: Cost, limits: Limits, size: Size, attempt: int) -> int:
    if limits.memory_gb:
        wanted = 1024 * limits.memory_gb
    else:
        pair_bytes = min(16 * size.n_rows**2, LARGEST_PAIR_BYTES) if cost.pairwise else 0
        wanted = (8 * COPIES_OF_DATA * size.n_values + pair_bytes) / MB
    return ceil(BASE_MB + wanted) * 2 ** (attempt - 1)


def runtime_minutes(cost: Cost, limits: Limits, size: Size, attempt: int) -> int:
    if limits.timeout:  # it bounds the fits, so only the allowance for starting grows
        return ceil(limits.timeout * cost.splits / 60) + BASE_MINUTES * 2 ** (attempt - 1)
    n_pairs = size.n_rows**2 if cost.pairwise else 0
    one_fit = cost.effort * (SECONDS_PER_VALUE * size.n_values + SECONDS_PER_PAIR * n_pairs)
    minutes = min(one_fit * cost.settings * cost.splits / 60, LONGEST_GUESS_MINUTES)
    minutes = max(minutes, MARGIN * size.seconds / 60)
    return ceil(BASE_MINUTES + minutes) * 2 ** (attempt - 1)
