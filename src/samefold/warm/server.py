"""The process that holds the libraries and forks for each job."""

import atexit
import gc
import json
import os
import select
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import traceback
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from samefold.files import remove
from samefold.processes import exit_with_descendants, exit_with_parent
from samefold.warm import ADDRESS_VARIABLE

THREAD_VARIABLES = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "NUMEXPR_NUM_THREADS",
    "NUMBA_NUM_THREADS",
)
FOR_DATA = ("numpy", "numpy.random", "h5py", "PIL.Image")
FOR_FITS = ("sklearn.base", "sklearn.utils.multiclass", "sklearn.svm", "sklearn.cluster", "numba")
LIBRARIES = {
    "fit_block": (*FOR_DATA, *FOR_FITS),
    "save_models": (*FOR_DATA, *FOR_FITS),
    "write_tables": (*FOR_DATA, "pandas"),
    "draw_figures": (*FOR_DATA, "pandas", "matplotlib.figure"),
}


def start_server() -> None:
    """Start it for the jobs of this process."""
    folder = Path(tempfile.mkdtemp(prefix="samefold-"))  # only its owner can enter it
    atexit.register(remove, folder)
    with socket.socket(socket.AF_UNIX) as listener:
        try:
            listener.bind(str(folder / "jobs"))
        except OSError:  # a socket's path is limited to about 100 bytes; jobs then start cold
            return
        listener.listen(socket.SOMAXCONN)
        server = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(listener.fileno())],
            pass_fds=[listener.fileno()],
            stdin=subprocess.DEVNULL,
            env=os.environ | dict.fromkeys(THREAD_VARIABLES, "1"),
        )
    atexit.register(server.kill)
    os.environ[ADDRESS_VARIABLE] = str(folder / "jobs")


def serve(listener: socket.socket) -> NoReturn:
    exit_with_parent()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # finished jobs need no reaping
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    while True:
        connection, _ = listener.accept()
        with connection, connection.makefile("rb") as stream:
            _, outputs, _, _ = socket.recv_fds(connection, 1, 2)
            if (request := stream.readline()).endswith(b"\n"):
                rule, job_file, environment = json.loads(request)
                _load(LIBRARIES.get(rule, FOR_DATA))
                if os.fork() == 0:
                    listener.close()
                    _work(connection, outputs, rule, job_file, environment)
            for descriptor in outputs:
                os.close(descriptor)


def _load(libraries: tuple[str, ...]) -> None:
    for library in libraries:
        if library not in sys.modules:
            module = import_module(library)
            if library == "numba":  # it sets itself up at the first compilation
                module.njit("int64()")(lambda: 0)
            gc.freeze()  # or each fork's first collection would copy every page


def _work(
    connection: socket.socket,
    outputs: list[int],
    rule: str,
    job_file: str,
    environment: dict[str, str],
) -> NoReturn:
    def exit_with_script() -> None:
        select.select([connection], [], [])
        exit_with_descendants()

    status = 1
    try:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Thread(target=exit_with_script, daemon=True).start()
        os.dup2(outputs[0], sys.stdout.fileno())
        os.dup2(outputs[1], sys.stderr.fileno())
        os.environ.update(environment)
        from samefold.tasks.runner import run_task

        status = run_task(rule, job_file)
    except BaseException:
        traceback.print_exc()
    finally:
        with suppress(OSError):
            sys.stdout.flush()
            sys.stderr.flush()
            connection.send(bytes([status]))
        os._exit(status)


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1])))
