"""Snakemake, in a process that ends with the command whose process id is the first argument."""

import os
import signal
import sys
from importlib.util import LazyLoader, find_spec, module_from_spec

from samefold.processes import exit_with_parent
from samefold.warm.starting import begin_loading


def import_on_first_use(name: str) -> None:
    spec = find_spec(name)
    assert spec and spec.loader
    spec.loader = LazyLoader(spec.loader)
    sys.modules[name] = module_from_spec(spec)
    spec.loader.exec_module(sys.modules[name])


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job ignores it
    exit_with_parent()
    if os.getppid() == int(sys.argv.pop(1)):
        begin_loading()
        import_on_first_use("pandas")  # the Slurm plugin imports it, for a report that few ask for
        from snakemake.cli import main

        sys.argv[0] = "snakemake"  # for its messages
        main()
