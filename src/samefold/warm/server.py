"""The processes that hold the libraries and fork for each job."""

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
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from samefold.files import remove
from samefold.processes import exit_with_descendants, exit_with_parent
from samefold.warm import FOLDER_VARIABLE, server_of

THREAD_VARIABLES = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "NUMEXPR_NUM_THREADS",
    "NUMBA_NUM_THREADS",
)
FOR_METHODS = ("sklearn.base", "sklearn.utils.multiclass", "sklearn.svm", "sklearn.cluster")


def start_servers(rules: Sequence[str]) -> None:
    """Start them for this process's jobs, which are of these rules, in about this order."""
    folder = Path(tempfile.mkdtemp(prefix="samefold-"))  # only its owner can enter it
    atexit.register(remove, folder)
    os.environ[FOLDER_VARIABLE] = str(folder)
    for name in {server_of(rule) for rule in rules}:
        with socket.socket(socket.AF_UNIX) as listener:
            try:
                listener.bind(str(folder / name))
            except OSError:  # a socket's path is limited to about 100 bytes; jobs then start cold
                return
            listener.listen(socket.SOMAXCONN)
            own_rules = [rule for rule in rules if server_of(rule) == name]
            server = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(listener.fileno()), *own_rules],
                pass_fds=[listener.fileno()],
                stdin=subprocess.DEVNULL,
                env=os.environ | dict.fromkeys(THREAD_VARIABLES, "1"),
            )
        atexit.register(server.kill)


def serve(listener: socket.socket, upcoming: list[str]) -> NoReturn:
    exit_with_parent()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    while True:
        while upcoming and not select.select([listener], [], [], 0)[0]:
            _load(upcoming.pop(0))
        connection, _ = listener.accept()
        with connection, connection.makefile("rb") as stream:
            _, outputs, _, _ = socket.recv_fds(connection, 1, 2)
            if (request := stream.readline()).endswith(b"\n"):
                rule, description, environment = json.loads(request)
                _load(rule)
                if os.fork() == 0:
                    listener.close()
                    _work(connection, outputs, description, environment)
            for descriptor in outputs:
                os.close(descriptor)
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:  # reap the jobs that have ended
                pass


@cache
def _load(rule: str) -> None:
    with suppress(Exception):  # the job will meet the same error, and report it
        import_module("samefold.tasks.runner")
        import_module(f"samefold.tasks.{rule}")
        if server_of(rule) == "fits":
            for library in FOR_METHODS:
                import_module(library)
            import_module("numba").njit("int64()")(lambda: 0)  # its first compilation sets it up
            import_module("samefold.tasks.observation").digest_foundation()
    gc.freeze()  # or each fork's first collection would copy every page


def _work(
    connection: socket.socket,
    outputs: list[int],
    description: str,
    environment: dict[str, str],
) -> NoReturn:
    def exit_with_command() -> None:
        select.select([connection], [], [])
        exit_with_descendants()

    status = 1
    try:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Thread(target=exit_with_command, daemon=True).start()
        os.dup2(outputs[0], sys.stdout.fileno())
        os.dup2(outputs[1], sys.stderr.fileno())
        os.environ.update(environment, MPLBACKEND="agg")
        from samefold.tasks.runner import run_task

        status = run_task(description)
    except BaseException:
        traceback.print_exc()
    finally:
        with suppress(OSError):
            sys.stdout.flush()
            sys.stderr.flush()
            connection.send(bytes([status]))
        os._exit(status)


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1])), sys.argv[2:])
