"""Grids of parameter values, and the ways to search them."""

from math import floor, prod
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, JsonValue, PositiveInt

from samefold.errors import suggest
from samefold.limits import MAX_GRID_SETTINGS
from samefold.settings.base import Section

RANGE_EXAMPLE = "{powers_of: 2, from: -5, to: 5, step: 2}"
RANGE_KEYS = {"powers_of", "from", "to"}
SEARCH_NAMES = ("grid", "racing", "random")


def _list_values(given: Any) -> Any:
    if isinstance(given, dict) and "powers_of" in given:
        return _geometric_range(given)
    if not isinstance(given, list | tuple):
        raise ValueError(
            f"give a list such as [1, 10] or a range such as {RANGE_EXAMPLE}, not {given!r:.60}. "
            "A fixed value belongs under `params`"
        )
    return given


def _geometric_range(given: dict[str, Any]) -> list[int] | list[float]:
    """List the powers from one exponent to the other, as whole numbers if all of them are."""
    are_numbers = all(type(value) in (int, float) for value in given.values())
    if given.keys() - {"step"} != RANGE_KEYS or not are_numbers:
        raise ValueError(f"a range takes numbers, as in {RANGE_EXAMPLE}; `step` is optional")
    base, first, last = given["powers_of"], given["from"], given["to"]
    step = abs(given.get("step", 1))
    if not (base > 0 and base != 1 and step > 0):
        raise ValueError("`powers_of` must be positive and not 1, and `step` must not be 0")
    n_steps = abs(last - first) / step
    if not n_steps < MAX_GRID_SETTINGS:
        raise ValueError(f"the range has more than {MAX_GRID_SETTINGS:,} values")
    step = step if last >= first else -step
    exponents = [first + i * step for i in range(floor(round(n_steps, 9)) + 1)]
    try:
        powers = [float(base) ** exponent for exponent in exponents]
    except OverflowError:
        raise ValueError("`from` and `to` are exponents, and these are too large") from None
    if all(power.is_integer() and 0 < power < 2**53 for power in powers):
        return [int(power) for power in powers]
    return powers


Values = Annotated[list[JsonValue], Field(min_length=1), BeforeValidator(_list_values)]
Grid = dict[str, Values]


class Search(Section):
    kind: Literal["grid", "racing", "random"] = "grid"
    settings: PositiveInt | None = None  # how many a random search draws

    def count_tried(self, grid: Grid) -> int:
        return min(count_settings(grid), self.settings or count_settings(grid))


def _search_by_name(given: Any) -> Any:
    if isinstance(given, str):
        if given not in SEARCH_NAMES:
            raise ValueError(f"unknown search '{given}'. {suggest(given, SEARCH_NAMES)}")
        given = {"kind": given}
    if isinstance(given, dict) and (given.get("kind") == "random") != bool(given.get("settings")):
        raise ValueError("give grid, racing or, as an example, {kind: random, settings: 30}")
    return given


SearchSettings = Annotated[Search, BeforeValidator(_search_by_name)]


def count_settings(grid: dict[str, list[Any]]) -> int:
    return prod(len(values) for values in grid.values())
