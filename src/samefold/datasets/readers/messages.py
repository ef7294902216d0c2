"""Wording that the readers share."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from samefold.errors import InputError

MOST_LISTED = 6


def quoted(value: object) -> str:
    text = " ".join(str(value).split())
    return f"'{text if len(text) <= 60 else text[:57] + '...'}'"


def listed(values: Iterable[object]) -> str:
    names = [quoted(value) for value in values]
    more = len(names) - MOST_LISTED
    return ", ".join(names[:MOST_LISTED]) + (f" and {more} more" if more > 0 else "")


@contextmanager
def parsing(what: str) -> Iterator[None]:
    """Around a library's parser, which may raise anything at a damaged file."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (InputError, MemoryError, PermissionError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in a Rust library is no Exception
        reason = " ".join(str(error).split())[:160].rstrip(".") or type(error).__name__
        raise InputError(f"{what} is damaged or truncated ({reason})") from None
