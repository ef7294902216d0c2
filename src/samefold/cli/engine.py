"""Snakemake, in a process that ends with the command whose process id is the first argument."""

import os
import signal
import sys

from samefold.processes import exit_with_parent
from samefold.warm.starting import begin_loading

if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job ignores it
    exit_with_parent()
    if os.getppid() == int(sys.argv.pop(1)):
        begin_loading()
        from snakemake.cli import main

        sys.argv[0] = "snakemake"  # for its messages
        main()
