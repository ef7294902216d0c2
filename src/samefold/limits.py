"""Sizes beyond which Samefold refuses, rather than exhaust the machine."""

import os
from dataclasses import dataclass
from math import ceil
from pathlib import Path

import psutil

from samefold.errors import InputError

GB = 2**30
MAX_FILE_BYTES = 16 * GB
MAX_UNPACKED_BYTES = 32 * GB
MAX_IMAGE_PIXELS = 80_000_000
MAX_COLUMNS = 100_000_000
MAX_FITS = 2_000_000
MAX_GRID_SETTINGS = 100_000
MAX_LOG_BYTES = 2 * 2**20

CGROUPS, OWN_CGROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")


@dataclass(frozen=True)
class Limits:
    """What a user allows one fit."""

    timeout: float | None = None  # seconds
    memory_gb: float | None = None


def machine_memory() -> int:
    """Give the bytes of memory in this machine or, if less, in its container or cluster job."""
    limits = _cgroup_values("memory", "memory.max")
    limits += _cgroup_values("memory", "memory.limit_in_bytes")
    if megabytes := os.environ.get("SAMEFOLD_GRANTED_MB"):
        limits.append(str(int(megabytes) * 2**20))
    return min([psutil.virtual_memory().total, *(int(n) for n in limits if n.isdigit())])


def machine_cores() -> int:
    """Count the cores that this process may use."""
    quotas = [value.split() for value in _cgroup_values("cpu", "cpu.max")]
    periods = _cgroup_values("cpu", "cpu.cfs_period_us")
    quotas += map(list, zip(_cgroup_values("cpu", "cpu.cfs_quota_us"), periods, strict=True))
    allowed = [ceil(int(quota) / int(period)) for quota, period in quotas if quota.isdigit()]
    if hasattr(os, "sched_getaffinity"):
        allowed.append(len(os.sched_getaffinity(0)))
    return min([os.cpu_count() or 1, *allowed])


def _cgroup_values(controller: str, name: str) -> list[str]:
    """Read a file of this process's control group, and of each group above it."""
    values = []
    for line in OWN_CGROUPS.read_text().splitlines() if OWN_CGROUPS.exists() else []:
        _, controllers, group = line.split(":", 2)
        if not controllers or controller in controllers.split(","):  # version 2, or version 1
            own = Path(group.lstrip("/"))
            files = [CGROUPS / controllers / folder / name for folder in [own, *own.parents]]
            values += [file.read_text().strip() for file in files if file.is_file()]
    return values


def require_memory(n_bytes: float, purpose: str) -> None:
    """Call before a large allocation, such as an n×n matrix."""
    if n_bytes > GB / 4 and n_bytes > (usable := 0.8 * machine_memory()):
        raise MemoryError(
            f"{purpose} needs {n_bytes / GB:.1f} GB of memory, and {usable / GB:.1f} GB can be used"
        )


def require_file_size(path: Path) -> None:
    if (size := path.stat().st_size) > MAX_FILE_BYTES:
        raise InputError(
            f"{path} holds {size / GB:.0f} GB; the limit for a file is {MAX_FILE_BYTES // GB} GB."
        )


def require_unpacked_size(n_bytes: int) -> None:
    """Call with the size that a file declares, before unpacking it."""
    if n_bytes > MAX_UNPACKED_BYTES:
        raise InputError(
            f"it unpacks to {n_bytes / GB:.0f} GB; the limit is {MAX_UNPACKED_BYTES // GB} GB"
        )
    require_memory(n_bytes, "unpacking it")
