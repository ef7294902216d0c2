# Planning, and the functions through which rules look up their jobs.
# `samefold.planning` decides which jobs exist and which must run. See docs/architecture.md.

import atexit
import os
import sys
from contextlib import chdir
from functools import cache
from pathlib import Path

from snakemake.settings.types import DeploymentMethod
from snakemake.utils import min_version

from samefold.errors import InputError
from samefold.planning import resources as requests
from samefold.planning.job import PACKAGE_LINKS, RUN_STAMP, Job, job_file

min_version("9.27")

ENVIRONMENT = Path(workflow.basedir, "envs", "environment.yaml")
IN_CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
# `exec` makes Snakemake the job's parent, so that the job can tell when the run is killed.
PYTHON = f"PYTHONPATH={PACKAGE_LINKS} exec python" if IN_CONDA else "exec python"
START_JOB = f"{PYTHON} {{input.script:q}} {{params.job:q}}"
RUN_JOB = f"{START_JOB} >{{log:q}} 2>&1"
RUN_JOB_VISIBLY = f"{START_JOB} 2> >(tee {{log:q}} >&2)"
GRANT = "SAMEFOLD_ATTEMPT={resources.attempt} SAMEFOLD_GRANTED_MB={resources.mem_mb}"
RUN_FIT_JOB = RUN_JOB if workflow.is_main_process else f"{GRANT} {RUN_JOB}"

# Jobs call plain `python`: this interpreter, unless a conda environment is put before it.
os.environ.update(PATH=os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()]))
# A method that iterates over a set of names must get the same order in every job.
os.environ.update(PYTHONHASHSEED="0")


def plan_run():
    from samefold.planning.closing import closing_lines
    from samefold.planning.run import start_run

    # The `samefold` command takes these apart from Snakemake's log.
    file = os.environ.get("SAMEFOLD_MESSAGES")
    messages = open(file, "w", buffering=1, encoding="utf-8") if file else sys.stderr

    def announce_end(folder):
        if workflow.executor_plugin and not workflow.dryrun:
            with chdir(folder):  # by now, Snakemake has left its --directory
                print(*closing_lines(planned), sep="\n", file=messages)

    try:
        overlays, command_line = workflow.configfiles, workflow.config_settings.config
        planned = start_run(
            list(map(Path, overlays)), command_line, ENVIRONMENT if IN_CONDA else None
        )
    except (InputError, OSError) as error:
        print(error, file=messages)
        sys.exit(2)
    atexit.register(announce_end, Path.cwd())
    return planned


# A cluster job parses this file again, and must follow the plan rather than make another.
plan = plan_run() if workflow.is_main_process else None

# The scheduler counts only what is declared by now, and the executor is known only in `onstart`.
asked_mb = dict(workflow.global_resources.items()).get("mem_mb")
LOCAL_MB = asked_mb.value if asked_mb else requests.usable_mb()
if workflow.is_main_process and not asked_mb:
    workflow.register_resource("mem_mb", sys.maxsize)


onstart:
    from samefold.warm.server import start_server

    if workflow.local_exec:
        # Given both -j and --cores, Snakemake would follow -j alone.
        workflow.register_resource("_cores", workflow.cores)
        workflow.register_resource("mem_mb", LOCAL_MB)
        if not IN_CONDA:
            start_server()
    else:
        os.environ.update(SAMEFOLD_RETRIES=str(workflow.execution_settings.retries))


onerror:
    from samefold.planning.closing import write_partial_page

    write_partial_page(plan)


wildcard_constraints:
    study="[^/]+",
    name="[^/]+",


@cache
def load_job(rule, key):
    return Job.load(job_file(rule, key))


def job_of(rule, wildcards):
    return load_job(rule, "/".join(wildcards))


def all_receipts(wildcards):
    return list(plan.jobs) if plan else []


def script(rule):
    return ancient(Path(workflow.basedir, "scripts", f"{rule}.py"))


def needs(rule):
    """Earlier jobs' receipts. They set the order; identities decide what runs, not time stamps."""

    def find(wildcards):
        job = job_of(rule, wildcards)
        if Path(job.receipt).exists():  # it stands, even if what it was made from is being rebuilt
            return [ancient(receipt) for receipt in job.needs if Path(receipt).exists()]
        # The stamp is newer than any output, so a stale file is made again even if it is the target.
        return [RUN_STAMP, *job.needs]

    return find


def description(rule):
    return lambda wildcards: str(job_of(rule, wildcards).file)


def memory(rule):
    # Taking `input` makes Snakemake ask again once the data, and so its size, is there.
    def request(wildcards, input, attempt):
        wanted = requests.memory_mb(job_of(rule, wildcards), attempt)
        return (
            min(wanted, LOCAL_MB) if plan and workflow.local_exec else wanted + requests.CLUSTER_MB
        )

    return request


def runtime(rule):
    return lambda wildcards, input, attempt: requests.runtime_minutes(
        job_of(rule, wildcards), attempt
    )


def attempt_number(wildcards, attempt):
    return attempt


def fit_threads(wildcards):
    return job_of("fit_block", wildcards).cost["threads"]
