"""What the workflow tells its user, apart from Snakemake's log."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from samefold.errors import InputError

# Where the `samefold` command collects them. Jobs do not inherit this.
MESSAGES = os.environ.pop("SAMEFOLD_MESSAGES", None)


def tell(*lines: object) -> None:
    if MESSAGES:
        with Path(MESSAGES).open("a", encoding="utf-8") as file:
            print(*lines, sep="\n", file=file)
    else:
        print(*lines, sep="\n", file=sys.stderr)


@contextmanager
def stopping_at_bad_input() -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        tell(error)
        sys.exit(2)
