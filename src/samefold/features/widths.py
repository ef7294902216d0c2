"""Checking that views fill a matrix."""

from collections.abc import Mapping
from itertools import accumulate
from typing import Any

from samefold.errors import InputError


def check_widths(named: Mapping[Any, int], n_columns: int) -> list[int]:
    """The widths, if they add up. Otherwise, name the first view that overruns, or the last."""
    ends = dict(zip(named, accumulate(named.values()), strict=True))
    if (total := sum(named.values())) != n_columns:
        view = next((name for name, end in ends.items() if end > n_columns), list(ends)[-1])
        raise InputError(
            f"the views' widths add up to {total}, and there are {n_columns} columns: "
            f"view {view!r} ends at column {ends[view]}"
        )
    return [int(width) for width in named.values()]
