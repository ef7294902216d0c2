"""Sizes beyond which Samefold refuses, rather than exhaust the machine."""

import os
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

CGROUP_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def machine_memory() -> int:
    """Bytes of memory in this machine or, if less, in its container or cluster job."""
    limits = [Path(file).read_text().strip() for file in CGROUP_LIMITS if Path(file).exists()]
    if megabytes := os.environ.get("SAMEFOLD_GRANTED_MB"):
        limits.append(str(int(megabytes) * 2**20))
    return min([psutil.virtual_memory().total, *(int(n) for n in limits if n.isdigit())])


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
