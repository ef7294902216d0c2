"""Run by run.sh, against the cluster that it starts."""

import shutil
import subprocess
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
    project.config["studies"]["s"] = {"datasets": ["one"], "methods": ["trees", "fld4"]}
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
