"""Running fits in child processes, so that one that hangs or crashes costs only its own row."""

import multiprocessing
import os
import signal
import stat
import sys
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path

import psutil

from samefold.evaluation.records import Record, empty_record, failed_record
from samefold.evaluation.splits import Split
from samefold.limits import GB, MAX_LOG_BYTES, Limits, machine_cores, machine_memory
from samefold.processes import adopt_orphans, descendants, exit_with_parent, kill_all
from samefold.tasks.observation import Observer, Sightings

POLL_SECONDS = 0.1
PAUSE_SECONDS = 120  # for imports or a compilation, which a timeout does not count
PAUSE, RESUME = "pause", "resume"
# Importing these starts no threads, so a process that holds them can still be forked.
SAFE_TO_SHARE = ("numpy", "scipy", "sklearn", "pandas", "numba", "torch")
Start = Callable[[], Callable[[Split], Record]]


class Supervisor:
    """`start` runs in a child, and returns the function that fits a split.

    With `isolated`, each split has a child of its own, so that nothing passes to the next.
    """

    def __init__(self, start: Start, limits: Limits, isolated: bool) -> None:
        self._start, self._limits, self._isolated = start, limits, isolated
        self._bystanders = set(descendants())
        self.sightings = Sightings()
        adopt_orphans()

    def run(self, splits: Sequence[Split]) -> list[Record]:
        records: list[Record] = []
        while remaining := splits[len(records) :]:
            self._share_libraries()
            records += self._run_child(remaining[:1] if self._isolated else remaining)
        return records

    def _share_libraries(self) -> None:
        """Import once what every child would import again."""
        for module in sorted(self.sightings.modules - set(sys.modules)):
            if module.partition(".")[0] in SAFE_TO_SHARE:
                with suppress(ImportError):
                    import_module(module)

    def _run_child(self, splits: Sequence[Split]) -> list[Record]:
        """Return the splits' records, up to the one that ends the child."""
        context = multiprocessing.get_context("fork")
        receiver, sender = context.Pipe(duplex=False)
        child = context.Process(target=_work, args=(self._start, splits, sender))
        child.start()
        sender.close()
        records: list[Record] = []
        try:
            for split in splits:
                record, is_alive = self._await_record(child, receiver, split, not records)
                records.append(record)
                if not is_alive:
                    print(f"Repeat {split.repeat}, fold {split.fold}: {record.message}", flush=True)
                    break
        finally:
            child.kill()
            child.join()
            kill_all(self._family())
            _cap_log()
        return records

    def _await_record(
        self, child: BaseProcess, receiver: Connection, split: Split, importing: bool
    ) -> tuple[Record, bool]:
        """Return the split's record, and whether the child can go on."""
        allowed = self._limits.timeout or float("inf")
        pauses, working, paused = int(importing), 0.0, 0.0
        while True:
            started = time.monotonic()
            has_news = receiver.poll(POLL_SECONDS)
            if pauses and paused < PAUSE_SECONDS:
                paused += time.monotonic() - started
            else:
                working += time.monotonic() - started
            _cap_log()
            if has_news:
                try:
                    received = receiver.recv()
                except (EOFError, OSError):
                    return _death_record(child, split), False
                if isinstance(received, Record):
                    return received, True
                if isinstance(received, OSError):
                    raise received
                if isinstance(received, Sightings):
                    self.sightings.add(received)
                else:
                    pauses += 1 if received == PAUSE else -1
            elif not child.is_alive() and not receiver.poll():
                return _death_record(child, split), False
            elif working > allowed:
                message = f"exceeded the timeout of {allowed:g} s"
                return empty_record(split, status="timeout", message=message, retryable=True), False
            elif reason := self._memory_excess(child):
                return failed_record(split, MemoryError(reason)), False

    def _family(self) -> list[psutil.Process]:
        """List the child and all that it has started, orphans included."""
        return [process for process in descendants() if process not in self._bystanders]

    def _memory_excess(self, child: BaseProcess) -> str:
        used = 0
        for process in self._family():
            with suppress(psutil.Error):  # a worker's shared pages are counted with the child
                is_child = process.pid == child.pid
                used += process.memory_info().rss if is_child else process.memory_full_info().uss
        if limit := self._limits.memory_gb:
            return f"exceeded memory_gb: {limit:g}" if used > limit * GB else ""
        total = machine_memory()
        is_scarce = psutil.virtual_memory().available < 0.05 * total
        if used > 0.8 * total or (is_scarce and used > total / (2 * machine_cores())):
            return "stopped before it exhausted the machine's memory"
        return ""


def _work(start: Start, splits: Sequence[Split], sender: Connection) -> None:
    exit_with_parent()
    with suppress(OSError):  # if the kernel must free memory, let it choose this process
        Path("/proc/self/oom_score_adj").write_text("1000")
    observer = Observer()
    try:
        fit = start()
    except (Exception, SystemExit) as error:
        traceback.print_exc()
        reason = error

        def fit(split: Split) -> Record:
            return failed_record(split, reason)

    if "numba.core.event" in sys.modules:
        _pause_while_compiling(sender)
    sender.send(observer.sightings())
    sender.send(RESUME)
    for split in splits:
        try:
            record = fit(split)
        except OSError as full_disk:
            sender.send(OSError(full_disk.errno, full_disk.strerror))
            return
        sys.stdout.flush()
        sender.send(observer.sightings())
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


def _cap_log() -> None:
    """Cut the job's log, to which the children write too, back to half of its limit."""
    log = os.fstat(1)
    if stat.S_ISREG(log.st_mode) and log.st_size > MAX_LOG_BYTES:
        os.ftruncate(1, MAX_LOG_BYTES // 2)
        os.lseek(1, 0, os.SEEK_END)
        os.write(1, b"\n[Output was left out here, to keep this log small.]\n")
