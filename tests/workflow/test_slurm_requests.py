"""What a run asks of Slurm, as a stand-in for its commands sees it."""

import os
import re
import signal
import time
from pathlib import Path

import pytest

from samefold.limits import Limits
from samefold.planning.resources import Cost, Size, runtime_minutes

PROFILE = str(Path(__file__).parents[2] / "profiles" / "slurm")
REFUSING = """
    echo "$*" >> submitted
    echo "sbatch: error: Batch job submission failed: Invalid account" >&2
    exit 1
"""
QUEUEING = """
    echo "$*" >> submitted
    echo $$
"""


@pytest.fixture
def cluster(project, tmp_path):
    def install(sbatch):
        commands = {"sbatch": sbatch, "sinfo": "echo 'main*'"}
        commands |= dict.fromkeys(["squeue", "sacct"], "[ ! -e submitted ] || touch asked")
        commands |= dict.fromkeys(["sacctmgr", "scancel", "scontrol"], "")
        for name, script in commands.items():
            (tmp_path / name).write_text(f"#!/bin/sh\ncd '{project.folder}'\n{script}\n")
            (tmp_path / name).chmod(0o755)
        project.variables["PATH"] = f"{tmp_path}{os.pathsep}{os.environ['PATH']}"
        project.run("--until", "split_dataset")

    project.add_table("one")
    return install


def test_requests_and_a_refusal(project, cluster):
    own = {"gpu": 1, "slurm_partition": "gpus"}
    project.config["methods"] = {
        "wide": {"threads": 999, "memory_gb": 2, "resources": own, "splits_per_job": 10},
        "long": {"timeout": 4 * 3600, "splits_per_job": 10},
    }
    for method in project.config["methods"].values():
        method["estimator"] = "sklearn.dummy.DummyClassifier"
    project.config["studies"]["s"] = {"datasets": "one", "methods": ["wide", "long"]}
    cluster(REFUSING)
    options = ["--profile", "profiles/slurm", "--default-resources", "slurm_partition=cpus"]
    output = project.samefold("run", "study.yaml", "--", *options, status=1)
    assert "Invalid account" in output
    assert (project.folder / output.rpartition("Log: ")[2].strip()).is_file()

    calls = (project.folder / "submitted").read_text(encoding="utf-8").splitlines()

    def asked(method, flag):
        ours = [call for call in calls if f"/{method}/" in call]
        return sorted({re.search(rf" {flag}[ =](\S+)|$", call)[1] for call in ours})

    assert asked("wide", "--cpus-per-(?:task|gpu)") == ["999"]
    assert (asked("wide", "-p"), asked("wide", "--gpus")) == (["gpus"], ["1"])
    assert (asked("long", "-p"), asked("long", "--gpus")) == (["cpus"], [None])
    least, middle, most = sorted(map(int, asked("wide", "--mem")))
    assert 2048 < least < middle - 2048 < most - 6144
    # Five splits of four hours fit into the profile's day, and retries add only minutes.
    assert asked("long", "-t") == ["1205", "1210", "1220"]


def test_no_more_jobs_are_queued_than_allowed(project, cluster):
    study = {"datasets": "one", "methods": "fld4", "splits_per_job": 1}
    project.config["studies"]["s"] = study
    cluster(QUEUEING)
    quickly = ["--slurm-init-seconds-before-status-checks", "1"]
    run = project.start("--profile", PROFILE, *quickly)  # with -j 2
    try:
        deadline = time.monotonic() + 120
        while not (project.folder / "asked").exists():
            assert run.poll() is None and time.monotonic() < deadline
            time.sleep(0.1)
        time.sleep(1)
    finally:
        os.killpg(run.pid, signal.SIGKILL)
        run.communicate()
    submitted = project.folder / "submitted"
    assert len(submitted.read_text(encoding="utf-8").splitlines()) == 2


def test_a_refit_asks_for_more_than_its_fits_took():
    measured = Size(n_rows=100, n_values=1000, seconds=3 * 3600)
    assert runtime_minutes(Cost(), Limits(), measured, attempt=1) > 3 * 60
