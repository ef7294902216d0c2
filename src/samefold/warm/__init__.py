"""A warm start for local jobs, which changes no result.

Importing the numerical libraries takes longer than most jobs. So a local run keeps two processes
that have imported them, one for fits and one for the rest, and each job runs in a fork of one while
its command waits. They hold no method's code, and end with the run. Jobs on a cluster, in a conda
environment or with several threads start as ordinary processes.
"""

FOLDER_VARIABLE = "SAMEFOLD_WARM_FOLDER"
SERVERS = ("fits", "others")  # their sockets in that folder
ORDERS = "orders.json"


def server_of(rule: str) -> str:
    return "fits" if rule in ("fit_block", "save_models") else "others"
