"""What every script does around its task."""

import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from samefold.errors import InputError
from samefold.planning.job import Job
from samefold.processes import exit_with_parent


def run_job(task: Callable[..., dict[str, Any] | None]) -> None:
    """Run the job described by the file named on the command line, and write its receipt."""
    exit_with_parent()
    job = Job.load(Path(sys.argv[1]))
    try:
        _require_unchanged(job)
        facts = task(**job.task)
        _require_unchanged(job)
        job.write_receipt(facts or {})
        job.error_file.unlink(missing_ok=True)
    except KeyboardInterrupt:
        sys.exit(130)
    except InputError as error:
        _fail(job, str(error))
    except (OSError, MemoryError) as error:
        _fail(job, f"Could not {job.title}: {error}")
    except Exception as error:
        traceback.print_exc()
        _fail(job, f"Could not {job.title}: {type(error).__name__}: {error}. See the job's log.")


def _require_unchanged(job: Job) -> None:
    """New code must not store its results under the identity of the old."""
    if job.watched:
        from samefold.planning.fingerprint import read_digest  # slow to import

        for file, planned in job.watched.items():
            if read_digest(Path(file)) != planned:
                raise InputError(f"{file} changed during the run. Run again to use the new code.")


def _fail(job: Job, message: str) -> None:
    with suppress(OSError):
        job.error_file.write_text(message, encoding="utf-8")
    sys.exit(message)
