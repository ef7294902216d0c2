"""Run by run.sh, against the cluster that it starts."""

import shutil
import subprocess
import sys
import time
from pathlib import Path

PROFILE = str(Path(__file__).parents[2] / "profiles" / "slurm")
METHOD = """
    import os, pathlib, time
    from sklearn.tree import ExtraTreeClassifier

    class Trees(ExtraTreeClassifier):
        def fit(self, X, y):
            job, first = os.environ.get("SLURM_JOB_ID"), pathlib.Path("first_job")
            if job:
                granted = int(os.environ["SAMEFOLD_GRANTED_MB"])
                pathlib.Path(f"granted-{granted}").touch()
                if not first.exists():
                    first.write_text(job)
                    time.sleep(600)
                if granted < 3500:
                    raise MemoryError
            return super().fit(X, y)
"""


def test_scores_equal_local_ones_after_a_cancelled_and_a_starved_job(project):
    project.add_table("one", rows=20_000)
    project.write("mine.py", METHOD)
    project.config["methods"]["trees"] = {"estimator": "mine.Trees", "grid": {"max_depth": [2, 3]}}
    study = {"datasets": "one", "methods": ["trees", "fld4"], "splits_per_job": 10}
    project.config["studies"]["s"] = study
    project.run()
    local = project.scores_file("s").read_bytes()
    for made in ("results", "data"):
        shutil.rmtree(project.folder / made)

    run = project.start("--profile", PROFILE, "--seconds-between-status-checks", "2")
    first = project.folder / "first_job"
    while not (first.exists() and first.read_text()):
        assert run.poll() is None, run.stdout.read()
        time.sleep(0.5)
    subprocess.run(["scancel", first.read_text()], check=True)
    output, _ = run.communicate(timeout=900)

    assert run.returncode == 0, output
    assert "CANCELLED" in output
    assert project.scores_file("s").read_bytes() == local
    granted = sorted(int(file.name[8:]) for file in project.folder.glob("granted-*"))
    assert len(granted) == 3
    assert granted[0] > 1500  # more than a job without data asks for


SNAKEFILE = """
    import samefold

    configfile: "study.yaml"
    include: samefold.SNAKEFILE

    rule all:
        input: "results/index.html"

    rule copy_table:
        input: "one.csv"
        output: "made.csv"
        shell: "cp {input} {output}"
"""


def test_a_users_rule_and_a_saved_model(project):
    project.add_table("one")
    project.config["datasets"]["one"]["path"] = "made.csv"
    study = {"datasets": "one", "methods": "fld4", "split": {"folds": 2}, "save_model": "fld4"}
    project.config["studies"]["s"] = study
    project.write("Snakefile", SNAKEFILE)
    project.command()
    command = [sys.executable, "-m", "snakemake", "--profile", PROFILE]
    command += ["--seconds-between-status-checks", "2"]
    done = subprocess.run(command, cwd=project.folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "rule_copy_table" in done.stderr and "rule_save_models" in done.stderr
    model = "results/s/models/one.samefold"
    assert "60 predictions" in project.samefold("predict", model, "one.csv", "--out", "p.csv")


def test_a_refusal_reaches_the_user(project):
    project.add_table("one")
    project.config["studies"]["s"] = {"datasets": "one", "methods": "fld4"}
    project.command()
    options = ["--profile", "profiles/slurm", "--default-resources", "slurm_partition=absent"]
    output = project.samefold("run", "study.yaml", "--", *options, status=1)
    assert "invalid partition" in output.lower() and "Log: " in output
