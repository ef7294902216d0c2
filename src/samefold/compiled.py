"""numba's compiler, caching outside the installation."""

from collections.abc import Callable
from typing import Any

import numba
from platformdirs import user_cache_dir


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """`numba.njit` with its cache in the user's cache folder, unless NUMBA_CACHE_DIR is set.

    numba notices edits to a function's own file only: keep its compiled callees in that file.
    """

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        config: Any = numba.config
        chosen = config.CACHE_DIR
        config.CACHE_DIR = chosen or user_cache_dir("samefold")
        try:
            return numba.njit(cache=True, **options)(function)
        finally:
            config.CACHE_DIR = chosen

    return decorate
