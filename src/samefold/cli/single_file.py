"""The one file that a command writes, in place of none but its own earlier one."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from samefold.errors import InputError
from samefold.hashing import digest
from samefold.ownership import published, publishing


def require_free(out: Path, suffixes: tuple[str, ...]) -> None:
    if out.suffix.lower() not in suffixes:
        raise InputError(f"--out must end in {' or '.join(suffixes)}, and {out.name} does not.")
    if out.exists() and str(out) not in published(out.parent, _writer(out)):
        raise InputError(f"--out would overwrite {out}. Give another file.")


@contextmanager
def writing(out: Path) -> Iterator[Path]:
    with publishing(out.parent, _writer(out)) as staging:
        yield staging / out.name


def _writer(out: Path) -> str:
    return f"out-{digest(out.name)[:12]}"
