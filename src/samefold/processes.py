"""Leaving no process behind."""

import ctypes
import os
import socket
import sys
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module

import psutil

from samefold.errors import InputError

PR_SET_CHILD_SUBREAPER = 36


def require_unix() -> None:
    if not (hasattr(os, "fork") and hasattr(socket, "AF_UNIX") and _has_module("fcntl")):
        raise InputError(
            "The workflow needs fork, file locks and Unix sockets, which this system lacks. On "
            "Windows, run it in WSL, or call samefold.compare from Python."
        )


def _has_module(name: str) -> bool:
    try:
        import_module(name)
    except ImportError:
        return False
    return True


def exit_with_parent() -> None:
    """End this process when its parent ends, so that a killed run leaves nothing working."""
    parent = os.getppid()

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        exit_with_descendants()

    threading.Thread(target=watch, daemon=True).start()


def exit_with_descendants() -> None:
    kill_all(descendants())
    os._exit(1)


def adopt_orphans() -> None:
    """Keep a descendant in sight even after its own parent has ended."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def descendants() -> list[psutil.Process]:
    try:  # this is far quicker than the search of all processes, which most jobs can do without
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return []
    return psutil.Process().children(recursive=True)


def kill_all(processes: Iterable[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()
