"""A warm start for local jobs.

Importing the numerical libraries takes longer than most jobs. So a local run keeps one process
that has imported them, and each job runs in a fork of it while its script waits. That process
holds libraries only, never a method's code, and ends with the run. Jobs on a cluster, in a conda
environment or with several threads start as ordinary processes.
"""

ADDRESS_VARIABLE = "SAMEFOLD_WARM_ADDRESS"
