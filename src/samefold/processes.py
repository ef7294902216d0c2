"""Leaving no process behind."""

import os
import threading
import time
from contextlib import suppress

import psutil


def exit_with_parent() -> None:
    """End this process when its parent ends, so that a killed run leaves nothing working."""
    parent = os.getppid()

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        exit_with_descendants()

    threading.Thread(target=watch, daemon=True).start()


def exit_with_descendants() -> None:
    kill_descendants(os.getpid())
    os._exit(1)


def kill_descendants(pid: int | None) -> None:
    with suppress(psutil.Error):
        for descendant in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                descendant.kill()
