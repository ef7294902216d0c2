"""Running fits in a child process, so that one that hangs or crashes costs only its own row."""

import multiprocessing
import os
import signal
import sys
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path

import psutil

from samefold.evaluation.fitting import empty_record, failed_record
from samefold.evaluation.records import Record
from samefold.evaluation.splits import Split
from samefold.limits import GB, machine_memory
from samefold.processes import exit_with_parent, kill_descendants

POLL_SECONDS = 0.1
PAUSE_SECONDS = 120  # for imports or a compilation, which a timeout does not count
PAUSE, RESUME = "pause", "resume"
Start = Callable[[], Callable[[Split], Record]]


@dataclass(frozen=True)
class Limits:
    timeout: float | None = None  # seconds per split
    memory_gb: float | None = None


def supervise(start: Start, splits: Sequence[Split], limits: Limits) -> list[Record]:
    """One record per split. `start` runs in the child, and returns the function that fits one."""
    records: list[Record] = []
    context = multiprocessing.get_context("fork")
    while remaining := splits[len(records) :]:
        receiver, sender = context.Pipe(duplex=False)
        child = context.Process(target=_work, args=(start, remaining, sender))
        child.start()
        sender.close()
        try:
            for position, split in enumerate(remaining):
                record, alive = _await_record(child, receiver, split, limits, position == 0)
                records.append(record)
                if not alive:
                    print(f"Repeat {split.repeat}, fold {split.fold}: {record.message}", flush=True)
                    break
        finally:
            kill_descendants(child.pid)
            child.kill()
            child.join()
    return records


def _work(start: Start, splits: Sequence[Split], sender: Connection) -> None:
    exit_with_parent()
    with suppress(OSError):  # if the kernel must free memory, let it choose this process
        Path("/proc/self/oom_score_adj").write_text("1000")
    try:
        fit = start()
    except (Exception, SystemExit) as error:
        traceback.print_exc()
        reason = error

        def fit(split: Split) -> Record:
            return failed_record(split, reason)

    if "numba.core.event" in sys.modules:
        _pause_while_compiling(sender)
    sender.send(RESUME)
    for split in splits:
        record = fit(split)
        sys.stdout.flush()
        sender.send(record)


def _pause_while_compiling(sender: Connection) -> None:
    """Otherwise a short timeout would fail a method's first fit on a machine, and every retry."""
    events = sys.modules["numba.core.event"]

    class Listener(events.Listener):  # type: ignore[name-defined]
        def on_start(self, event: object) -> None:
            sender.send(PAUSE)

        def on_end(self, event: object) -> None:
            sender.send(RESUME)

    events.register("numba:compile", Listener())


def _await_record(
    child: BaseProcess, receiver: Connection, split: Split, limits: Limits, importing: bool
) -> tuple[Record, bool]:
    """The split's record, and whether the child can go on."""
    allowed = limits.timeout or float("inf")
    pauses, working, paused = int(importing), 0.0, 0.0
    while True:
        started = time.monotonic()
        has_news = receiver.poll(POLL_SECONDS)
        if pauses and paused < PAUSE_SECONDS:
            paused += time.monotonic() - started
        else:
            working += time.monotonic() - started
        if has_news:
            try:
                received = receiver.recv()
            except (EOFError, OSError):
                return _death_record(child, split), False
            if isinstance(received, Record):
                return received, True
            pauses += 1 if received == PAUSE else -1
        elif not child.is_alive() and not receiver.poll():
            return _death_record(child, split), False
        elif working > allowed:
            message = f"exceeded the timeout of {allowed:g} s"
            return empty_record(split, status="timeout", message=message, retryable=True), False
        elif reason := _memory_excess(child, limits):
            return failed_record(split, MemoryError(reason)), False


def _death_record(child: BaseProcess, split: Split) -> Record:
    child.join(5)
    code = child.exitcode or 0
    if -code in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        raise KeyboardInterrupt  # the run was stopped: that is no fault of the method
    if -code == signal.SIGKILL:
        time.sleep(1)  # if the whole run is being killed, this process goes too, recording nothing
        return failed_record(split, MemoryError("the system killed the fit (SIGKILL)"))
    cause = signal.Signals(-code).name if code < 0 else f"exit code {code}"
    return empty_record(
        split, status="failed", message=f"the fit crashed the interpreter ({cause})"
    )


def _memory_excess(child: BaseProcess, limits: Limits) -> str:
    try:
        used = psutil.Process(child.pid).memory_info().rss
    except psutil.Error:
        return ""
    if limits.memory_gb:
        return f"exceeded memory_gb: {limits.memory_gb:g}" * (used > limits.memory_gb * GB)
    total = machine_memory()
    scarce = psutil.virtual_memory().available < 0.05 * total
    if used > 0.8 * total or (scarce and used > total / (2 * (os.cpu_count() or 1))):
        return "stopped before it exhausted the machine's memory"
    return ""
