"""What every job does around its task."""

import sys
import traceback
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from samefold.errors import InputError
from samefold.planning.job import Job
from samefold.processes import exit_with_parent


def run_task(rule: str, job_file: str) -> int:
    """Run a rule's task as the file describes, write its receipt, and return an exit status."""
    exit_with_parent()
    job = Job.load(Path(job_file))
    try:
        _require_unchanged(job)
        facts = getattr(import_module(f"samefold.tasks.{rule}"), rule)(**job.task)
        _require_unchanged(job)
        job.write_receipt(facts or {})
        job.error_file.unlink(missing_ok=True)
    except KeyboardInterrupt:
        return 130
    except InputError as error:
        return _fail(job, str(error))
    except (OSError, MemoryError) as error:
        return _fail(job, f"Could not {job.title}: {error}")
    except Exception as error:
        traceback.print_exc()
        return _fail(job, f"Could not {job.title}: {type(error).__name__}: {error}")
    return 0


def _require_unchanged(job: Job) -> None:
    """New code must not store its results under the identity of the old."""
    if job.watched:
        from samefold.planning.fingerprint import read_digest  # slow to import

        for file, planned in job.watched.items():
            if read_digest(Path(file)) != planned:
                raise InputError(f"{file} changed during the run. Run again to use the new code.")


def _fail(job: Job, message: str) -> int:
    with suppress(OSError):
        job.error_file.write_text(message, encoding="utf-8")
        print(message, file=sys.stderr)
    return 1
