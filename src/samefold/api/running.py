"""Running fits on the machine's cores, by means that Windows and macOS have too."""

import io
import random
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor, as_completed
from contextlib import contextmanager, redirect_stderr, suppress
from dataclasses import dataclass, replace
from time import perf_counter

import joblib
import numpy as np
from joblib.externals.loky import ProcessPoolExecutor
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from samefold.api.isolation import thaw
from samefold.datasets.dataset import Dataset
from samefold.evaluation.fitting import Fitter
from samefold.evaluation.records import Record, empty_record
from samefold.evaluation.splits import Split

WORKER_START_SECONDS = 3  # roughly, for its imports
MANY_VALUES = 1_000_000  # from here on, a single fit may take longer than that
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


@dataclass(frozen=True)
class Task:
    frozen_fitter: bytes  # without its dataset, which joblib can share between workers
    dataset: Dataset
    tested: list[Dataset]
    split: Split

    def fitter(self) -> Fitter:
        return replace(thaw(self.frozen_fitter), dataset=self.dataset, tested=self.tested)

    def run(self) -> Record:
        fitter = self.fitter()
        with redirect_stderr(io.StringIO()):  # the record has what tracebacks and warnings say
            return fitter.run(self.split)


Finished = Iterator[tuple[int, Record]]  # each with its task's position


def run_tasks(
    tasks: list[Task], jobs: int | None, timeout: float | None, progress: bool
) -> list[Record]:
    """Return a record for each task. Without `jobs`, workers start only if they save time."""
    n_workers = joblib.effective_n_jobs(jobs or -1)
    records: dict[int, Record] = {}
    with tqdm(total=len(tasks), unit="fit", leave=False, disable=not progress) as bar:

        def pending() -> dict[int, Task]:
            return {i: task for i, task in enumerate(tasks) if i not in records}

        def collect(finished: Finished) -> None:
            for position, record in finished:
                records[position] = record
                bar.update()

        if timeout is None:
            if n_workers == 1 or (jobs is None and tasks[0].dataset.X.size < MANY_VALUES):
                collect(_in_this_process(tasks, until_slow=n_workers > 1))
            with suppress(BrokenExecutor):  # a fit crashed its worker; below, it costs its own row
                collect(_in_workers(pending(), n_workers))
        collect(_in_watched_workers(pending(), n_workers, timeout))
    return [records[position] for position in range(len(tasks))]


@contextmanager
def like_a_job() -> Iterator[None]:
    """Use one thread, as the workflow's fits do, and give the session its random state back."""
    states = random.getstate(), np.random.get_state()
    try:
        with threadpool_limits(1):
            yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])


def _in_this_process(tasks: list[Task], until_slow: bool) -> Finished:
    """Run tasks, perhaps only until the rest would outlast the start of workers."""
    latest: dict[bytes, float] = {}  # seconds, by fitter; a first fit also loads code
    start = perf_counter()
    with like_a_job():
        for position, task in enumerate(tasks):
            if until_slow and perf_counter() - start > WORKER_START_SECONDS / 2:
                typical = sum(latest.values()) / len(latest)
                if typical * (len(tasks) - position) > 2 * WORKER_START_SECONDS:
                    return
            before = perf_counter()
            record = task.run()
            latest[task.frozen_fitter] = perf_counter() - before
            yield position, record


def _in_workers(tasks: dict[int, Task], n_workers: int) -> Finished:
    if tasks:
        with joblib.parallel_config("loky", inner_max_num_threads=1):
            parallel = joblib.Parallel(n_workers, return_as="generator_unordered")
            yield from parallel(joblib.delayed(_numbered)(*item) for item in tasks.items())


def _numbered(position: int, task: Task) -> tuple[int, Record]:
    return position, task.run()


def _in_watched_workers(tasks: dict[int, Task], n_workers: int, timeout: float | None) -> Finished:
    """Give each worker an executor of its own, so that one can be stopped without the others."""
    own = threading.local()
    executors: list[ProcessPoolExecutor] = []

    def run(position: int, task: Task) -> tuple[int, Record]:
        if getattr(own, "executor", None) is None:
            own.executor = ProcessPoolExecutor(max_workers=1, env=ONE_THREAD)
            executors.append(own.executor)
        try:
            own.executor.submit(_import_code, task.frozen_fitter).result()  # which is not timed
            return position, own.executor.submit(task.run).result(timeout)
        except TimeoutError:
            message = f"exceeded the timeout of {timeout:g} s"
            record = empty_record(task.split, status="timeout", message=message, retryable=True)
        except BrokenExecutor:
            message = "the fit crashed the interpreter"
            record = empty_record(task.split, status="failed", message=message)
        own.executor.shutdown(kill_workers=True)
        own.executor = None
        return position, record

    threads = ThreadPoolExecutor(n_workers)
    try:
        for future in as_completed([threads.submit(run, *item) for item in tasks.items()]):
            yield future.result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for executor in executors:
            executor.shutdown(kill_workers=True)


def _import_code(frozen_fitter: bytes) -> None:
    thaw(frozen_fitter)
