"""numba's compiler, caching outside the installation."""

import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.registry import cpu_target
from platformdirs import user_cache_dir

from samefold.hashing import digest


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """`numba.njit`, with a cache wherever one can be written.

    numba notices edits to a function's own file only: keep its compiled callees in that file.
    """

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        config: Any = numba.config
        chosen = config.CACHE_DIR
        config.CACHE_DIR = _cache_folder(chosen)
        try:
            return numba.njit(cache=bool(config.CACHE_DIR), **options)(function)
        finally:
            config.CACHE_DIR = chosen

    return decorate


@cache
def _cache_folder(chosen: str) -> str:
    """Each kind of processor has its own: two nodes that compile at once could swap their code."""
    processor = digest(cpu_target.target_context.codegen().magic_tuple())[:12]
    places = [Path(chosen or user_cache_dir("samefold"))]
    if spare := os.environ.get("SAMEFOLD_SPARE_CACHE"):  # a run offers its own folder
        places.append(Path(spare))
    for place in places:
        with suppress(OSError):
            (place / processor).mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=place / processor).close()
            return str(place / processor)
    return ""
