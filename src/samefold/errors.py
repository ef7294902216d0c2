"""The error that users can fix, and help in wording it."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Something is wrong with a user's file or setting. Shown without a traceback."""


def suggest(name: object, valid: Iterable[str]) -> str:
    """A sentence naming the valid name nearest to `name`."""
    by_lower_case = {option.lower(): option for option in valid}
    nearest = get_close_matches(str(name).lower(), by_lower_case, n=1, cutoff=0)
    return f"The nearest valid name is '{by_lower_case[nearest[0]]}'." if nearest else ""
