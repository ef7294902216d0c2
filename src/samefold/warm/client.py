"""A job's side of the warm start. Its imports are the cost that every job still pays."""

import json
import os
import socket
import sys

from samefold.warm import ADDRESS_VARIABLE


def run_job(rule: str) -> None:
    """Run the job that the file named on the command line describes, and exit with its status."""
    address = os.environ.get(ADDRESS_VARIABLE)
    if not address or os.environ.get("OMP_NUM_THREADS") != "1":
        from samefold.tasks.runner import run_task

        sys.exit(run_task(rule, sys.argv[1]))
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(address)
            socket.send_fds(connection, [b"\n"], [sys.stdout.fileno(), sys.stderr.fileno()])
            connection.sendall(json.dumps([rule, sys.argv[1], dict(os.environ)]).encode() + b"\n")
            status = connection.recv(1)
    except (KeyboardInterrupt, ConnectionError):
        status = b""
    sys.exit(status[0] if status else "The job was stopped.")
