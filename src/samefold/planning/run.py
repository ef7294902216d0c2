"""The start of a run: one run per folder, and no trust in outputs without a good receipt."""

import fcntl
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO, Any

from samefold.errors import InputError
from samefold.files import replacing, write_text
from samefold.hashing import hash_path
from samefold.migration import STUDY_FILES, TOP_FILES, adopt
from samefold.ownership import refuse_foreign
from samefold.planning.build import build_plan
from samefold.planning.code_check import check_code
from samefold.planning.fingerprint import SOURCE_ROOT
from samefold.planning.job import PACKAGE_LINKS, RUN_STAMP, STATE, Job, read_facts
from samefold.planning.plan import Plan
from samefold.settings.loading import load_configuration

_held_locks: list[IO[str]] = []


def start_run(
    overlays: Sequence[Path], command_line: Mapping[str, Any], conda: Path | None
) -> Plan:
    """Plan the run, and remove the receipt of each job that has to run, as Snakemake's cue."""
    configuration = load_configuration(overlays, command_line)
    _lock_folder()
    plan = build_plan(configuration, hash_path(conda) if conda else "")
    adopt(Path("results"))
    refuse_foreign(Path("results"), "write_page", TOP_FILES)
    for study in configuration.selected_studies():
        for writer in ("merge_scores", "write_page"):
            refuse_foreign(Path("results", study), writer, STUDY_FILES[writer])
    if conda:
        _link_package()
    finished = {job.receipt for job in plan.jobs.values() if job.is_finished()}
    retried = [
        job
        for job in plan.of_rule("fit_block")
        if job.receipt in finished and _deserves_retry(job, configuration.settings.retry)
    ]
    finished -= {job.receipt for job in retried}
    for job in plan.jobs.values():
        # A report is out of date once anything it read has been made again.
        is_report = job.receipt.startswith("results/") and job.rule != "fit_block"
        if is_report and any(r.startswith("results/") and r not in finished for r in job.needs):
            finished.discard(job.receipt)

    unfinished = [job for job in plan.jobs.values() if job.receipt not in finished]
    check_code(configuration, [job.key for job in unfinished if job.rule == "draw_figures"])
    for job in unfinished:
        Path(job.receipt).unlink(missing_ok=True)
    for job in retried:
        Path(job.outputs[0]).replace(f"{job.outputs[0]}.earlier")
    for job in plan.jobs.values():
        job.save()
        job.error_file.unlink(missing_ok=True)
    write_text(RUN_STAMP, str(time.time_ns()))
    return plan


def _deserves_retry(job: Job, asked: bool) -> bool:
    """Fits that ran out of time or memory are tried again on request, or under other limits."""
    facts = read_facts(job.receipt)
    return facts["retryable"] and (asked or facts["limits"] != job.task["limits"])


def _link_package() -> None:
    """Let a conda environment import this Samefold, without the libraries installed beside it."""
    with replacing(PACKAGE_LINKS / "samefold") as link:
        link.symlink_to(SOURCE_ROOT / "samefold")


def _lock_folder() -> None:
    """The system drops this lock however the process ends, so there is never one to remove."""
    STATE.mkdir(exist_ok=True)
    lock = (STATE / "lock").open("w")
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise InputError(
            f"Another run is already using {Path.cwd()}. Wait for it, or stop it."
        ) from None
    except OSError as error:  # some network file systems have no locks
        print(
            f"Cannot lock this folder ({error.strerror}): start no second run here.",
            file=sys.stderr,
        )
    _held_locks.append(lock)
