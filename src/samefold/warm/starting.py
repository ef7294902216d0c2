"""Starting the servers, from Snakemake's process."""

import atexit
import json
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from samefold.files import remove, write_text
from samefold.warm import FOLDER_VARIABLE, ORDERS, SERVERS

THREAD_VARIABLES = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "NUMEXPR_NUM_THREADS",
    "NUMBA_NUM_THREADS",
)


@cache
def begin_loading() -> Path:
    """Start importing what all jobs need. This can go on while Snakemake plans the run."""
    folder = Path(tempfile.mkdtemp(prefix="samefold-"))  # only its owner can enter it
    atexit.register(remove, folder)
    with socket.socket(socket.AF_UNIX) as first, socket.socket(socket.AF_UNIX) as second:
        for listener, name in zip((first, second), SERVERS, strict=True):
            try:
                listener.bind(str(folder / name))
            except OSError:  # a socket's path is limited to about 100 bytes; jobs then start cold
                return folder
            listener.listen(socket.SOMAXCONN)
        descriptors = [first.fileno(), second.fileno()]
        server = subprocess.Popen(
            [sys.executable, "-P", "-m", "samefold.warm.server", folder, *map(str, descriptors)],
            pass_fds=descriptors,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=os.environ | dict.fromkeys(THREAD_VARIABLES, "1") | {"PYTHONHASHSEED": "0"},
        )
    atexit.register(server.kill)
    return folder


def serve_jobs(rules: Sequence[str], with_numba: bool) -> None:
    """Let this process's jobs use the servers. They are of these rules, in about this order."""
    folder = begin_loading()
    os.environ[FOLDER_VARIABLE] = str(folder)
    write_text(folder / ORDERS, json.dumps([str(Path.cwd()), rules, with_numba]))
