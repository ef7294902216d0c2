"""Running fits on the machine's cores, by means that Windows and macOS have too."""

import io
import os
import random
import sys
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import closing, contextmanager, redirect_stderr, suppress
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path
from queue import SimpleQueue
from threading import Event, Lock, Thread

import joblib
import numpy as np
import sklearn
from joblib.externals.loky import ProcessPoolExecutor
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from samefold.api.isolation import thaw
from samefold.datasets.dataset import Dataset
from samefold.evaluation.fitting import Fitter
from samefold.evaluation.records import Record, empty_record
from samefold.evaluation.splits import Split

MANY_VALUES = 1_000_000  # from here on, workers share the data instead of getting a copy per fit
QUICK_SECONDS = 0.3  # a comparison that ends sooner starts no process
IDLE_SECONDS = 300  # for which a worker's process waits for the next comparison
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


@dataclass(frozen=True)
class Task:
    frozen_fitter: bytes  # without its dataset, which joblib can share between workers
    dataset: Dataset
    tested: list[Dataset]
    split: Split
    timeout: float | None
    sklearn_config: dict[str, object] = field(default_factory=sklearn.get_config)  # the session's

    def run(self) -> Record:
        fitter: Fitter = replace(thaw(self.frozen_fitter), dataset=self.dataset, tested=self.tested)
        # The record has what tracebacks and warnings say.
        with redirect_stderr(io.StringIO()), sklearn.config_context(**self.sklearn_config):
            return fitter.run(self.split)


Finished = Generator[tuple[int, Record], None, None]  # each with its task's position


def run_tasks(tasks: list[Task], jobs: int | None, progress: bool) -> list[Record]:
    """Return a record for each task."""
    n_allowed = joblib.effective_n_jobs(jobs or -1)
    n_processes, is_alone = min(n_allowed, len(tasks)), n_allowed == 1
    is_timed = any(task.timeout for task in tasks)
    is_large = tasks[0].dataset.X.size >= MANY_VALUES
    records: dict[int, Record] = {}
    with tqdm(total=len(tasks), unit="fit", leave=False, disable=not progress) as bar:

        def collect(finished: Finished) -> None:
            with closing(finished):
                for position, record in finished:
                    records[position] = record
                    bar.update()

        if is_large and not (is_timed or is_alone):
            with suppress(BrokenExecutor):  # a fit crashed its worker; below, it costs its own row
                collect(_sharing_memory(tasks, n_processes))
        pending = {i: task for i, task in enumerate(tasks) if i not in records}
        # Fitting here keeps a core busy while the other processes are still importing.
        fits_here = not is_timed and (is_alone or (jobs is None and not is_large))
        if pending:
            collect(_in_workers(pending, n_processes - fits_here, fits_here))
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


class Worker:
    """A process with an executor of its own, so that it can be stopped without the others."""

    def __init__(self) -> None:
        self.is_ready = False  # it has imported the code of some fit
        self.surroundings = _surroundings()
        self._executor = _one_process()
        self._is_stopped = False
        self._restarting = Lock()

    def prepare(self, task: Task) -> None:
        """Import the task's code, which does not count towards its timeout."""
        try:
            self._executor.submit(_import_code, task.frozen_fitter).result()
            self.is_ready = True
        except BrokenExecutor:  # as after an interrupt, which reaches idle workers too
            was_ready = self.is_ready
            self._restart()
            if was_ready:
                self.prepare(task)

    def run(self, task: Task) -> Record:
        try:
            return self._executor.submit(task.run).result(task.timeout)
        except TimeoutError:
            message = f"exceeded the timeout of {task.timeout:g} s"
            record = empty_record(task.split, status="timeout", message=message, retryable=True)
        except BrokenExecutor:
            message = "the fit crashed the interpreter"
            record = empty_record(task.split, status="failed", message=message)
        self._restart()
        return record

    def stop(self) -> None:
        with self._restarting:
            self._is_stopped = True
            self._executor.shutdown(kill_workers=True)

    def _restart(self) -> None:
        with self._restarting:
            if not self._is_stopped:
                self._executor.shutdown(kill_workers=True)
                self._executor = _one_process()
            self.is_ready = False


_idle_workers: list[Worker] = []


def _take_worker() -> Worker:
    while _idle_workers:
        worker = _idle_workers.pop()
        if worker.surroundings == _surroundings():
            return worker
        worker.stop()
    return Worker()


def _surroundings() -> object:
    """Return what a process inherits when it starts, and a fit may depend on."""
    return Path.cwd(), list(sys.path), dict(os.environ)


def _in_workers(tasks: dict[int, Task], n_workers: int, fits_here: bool) -> Finished:
    """Let each worker, and perhaps this process, take the next task whenever it is free."""
    waiting = deque(tasks.items())
    finished: SimpleQueue[tuple[int, Record] | BaseException] = SimpleQueue()
    has_ended = Event()

    def serve(worker: Worker) -> None:
        try:
            if fits_here and not worker.is_ready and has_ended.wait(QUICK_SECONDS):
                return
            worker.prepare(next(iter(tasks.values())))
            for position, task in _taking_from(waiting):
                if task.timeout or not worker.is_ready:
                    worker.prepare(task)
                finished.put((position, worker.run(task)))
        except BaseException as error:
            finished.put(error)

    # loky would load this in a thread, which deadlocks if threadpoolctl lists libraries meanwhile.
    import_module("multiprocessing.resource_tracker")
    workers = [_take_worker() for _ in range(n_workers)]
    n_finished = 0
    try:
        own_tasks = _taking_from(waiting if fits_here else deque())
        with like_a_job():
            for worker in workers:
                Thread(target=serve, args=[worker], daemon=True).start()
            while n_finished < len(tasks):
                own = next(own_tasks, None) if finished.empty() else None
                outcome = (own[0], own[1].run()) if own else finished.get()
                if isinstance(outcome, BaseException):
                    raise outcome
                n_finished += 1
                yield outcome
    finally:
        has_ended.set()
        waiting.clear()
        for worker in workers:
            if worker.is_ready and n_finished == len(tasks):
                _idle_workers.append(worker)
            else:
                worker.stop()


def _taking_from(waiting: deque[tuple[int, Task]]) -> Iterator[tuple[int, Task]]:
    with suppress(IndexError):  # another thread may take the last one at any moment
        while True:
            yield waiting.popleft()


def _one_process() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(max_workers=1, timeout=IDLE_SECONDS, env=ONE_THREAD)


def _import_code(frozen_fitter: bytes) -> None:
    thaw(frozen_fitter)


def _sharing_memory(tasks: list[Task], n_workers: int) -> Finished:
    with joblib.parallel_config("loky", inner_max_num_threads=1):
        # With one job, joblib would fit in this process.
        parallel = joblib.Parallel(max(2, n_workers), return_as="generator_unordered")
        yield from parallel(joblib.delayed(_numbered)(*item) for item in enumerate(tasks))


def _numbered(position: int, task: Task) -> tuple[int, Record]:
    return position, task.run()
