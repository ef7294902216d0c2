"""The processes that hold the libraries and fork for each job."""

import gc
import json
import os
import select
import signal
import socket
import sys
import threading
import time
import traceback
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from samefold.processes import exit_with_descendants, exit_with_parent
from samefold.warm import ORDERS, server_of

FOR_METHODS = ("sklearn.utils.multiclass", "sklearn.svm", "sklearn.cluster")


def main(folder: Path, descriptors: list[int]) -> NoReturn:
    """Import what both servers need, wait for the run to start, and become the two."""
    exit_with_parent()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.disable()  # imports make little garbage
    _load("fit_block")
    gc.enable()
    while not (folder / ORDERS).exists():
        time.sleep(0.01)
    workplace, rules, with_numba = json.loads((folder / ORDERS).read_bytes())
    os.chdir(workplace)
    fits, others = (socket.socket(fileno=descriptor) for descriptor in descriptors)
    if os.fork() == 0:
        exit_with_parent()
        fits.close()
        serve(others, [rule for rule in rules if server_of(rule) == "others"])
    others.close()
    if with_numba:
        import_module("numba").njit("int64()")(lambda: 0)  # its first compilation sets it up
    serve(fits, [rule for rule in rules if server_of(rule) == "fits"])


def serve(listener: socket.socket, upcoming: list[str]) -> NoReturn:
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
        if rule == "draw_figures":
            for backend in ("pdf", "agg"):
                import_module(f"matplotlib.backends.backend_{backend}")
        if server_of(rule) == "fits":
            for library in FOR_METHODS:
                import_module(library)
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
    main(Path(sys.argv[1]), [int(number) for number in sys.argv[2:]])
