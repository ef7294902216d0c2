"""Snakemake's own flags, and a user's own Snakefile."""

import re
import subprocess
import sys

import pytest

REPORTS = {"merge_scores", "write_tables", "draw_figures", "write_page"}
ALL_RULES = {"prepare_dataset", "split_dataset", "fit_block", *REPORTS}
# Its answer comes from the environment, which Samefold cannot see.
MOODY = """
    import os
    from sklearn.neighbors import NearestCentroid

    class Moody(NearestCentroid):
        def predict(self, X):
            return super().predict(X) * int(os.environ.get("GOOD", 1))
"""


@pytest.fixture
def study(project):
    project.add_table("one")
    project.write("mine.py", MOODY)
    project.config["methods"]["mine"] = {"estimator": "mine.Moody"}
    project.config["studies"]["s"] = {"datasets": "one", "methods": "mine", "split": {"folds": 2}}


def accuracies(project):
    return {row["accuracy"] for row in project.scores("s")}


def test_looking_changes_nothing(project, study):
    def look(*options):
        project.command()
        before = project.contents()
        ran = project.run(*options)
        assert project.contents() == before
        return set(ran)

    assert look("-n") == ALL_RULES
    project.run()
    assert look("-n") == set()
    project.config["methods"]["mine"]["params"] = {"shrink_threshold": 0.1}
    assert look("-n") == {"fit_block", *REPORTS}
    look("--summary")
    assert re.search(r"results/s/scores.csv\t.*update pending", project.output)
    assert re.search(r"data/prepared/one-\w+.h5\t.*no update", project.output)
    look("--dag")
    assert all(rule in project.output for rule in ALL_RULES)

    del project.config["methods"]["mine"]["params"]
    project.run("--report", "report.html")
    report = (project.folder / "report.html").read_text(encoding="utf-8")
    assert all(name in report for name in ("overview.csv", "scores.png", "claims.csv"))


def test_forcing_reaches_all_that_follows(project, study):
    assert set(project.run("--until", "fit_block")) == ALL_RULES - REPORTS
    assert set(project.run()) == REPORTS
    good = accuracies(project)

    project.variables["GOOD"] = "0"
    assert set(project.run("--forcerun", "fit_block")) == {"fit_block", *REPORTS}
    assert accuracies(project) == {"0.5"} != good

    project.variables["GOOD"] = "1"
    assert set(project.run("--forcerun", "fit_block", "--until", "fit_block")) == {"fit_block"}
    assert set(project.run()) == REPORTS
    assert accuracies(project) == good

    project.variables["GOOD"] = "0"
    assert set(project.run("--forceall")) == ALL_RULES
    assert accuracies(project) == {"0.5"}


SNAKEFILE = """
    import samefold

    configfile: "study.yaml"
    include: samefold.SNAKEFILE

    rule all:
        input: "lines.txt"

    rule take_rows:
        input: "one.csv"
        output: "made.csv"
        params: lines=config["extra"]["lines"]
        shell: "head -n {params.lines} {input} > {output}"

    rule count_tests:
        input: "results/s/scores.csv"
        output: "lines.txt"
        shell: "tail -n 1 {input} > {output}"
"""


def test_a_users_rules_before_and_after_ours(project, study):
    def run(lines):
        project.config["extra"] = {"lines": lines}
        project.command()
        command = [sys.executable, "-m", "snakemake", "-j", "2"]
        done = subprocess.run(command, cwd=project.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stderr

    project.write("Snakefile", SNAKEFILE)
    project.config["datasets"]["one"]["path"] = "made.csv"
    for lines, rows in ((41, ",20,20\n"), (21, ",10,10\n")):
        run(lines)
        assert (project.folder / "lines.txt").read_text().endswith(rows)
    assert "Nothing to be done" in run(21)


def test_a_users_default_profile_does_not_reach_the_command(project, study):
    (project.folder / "profiles/default").mkdir(parents=True)
    project.write("profiles/default/config.yaml", "config: [seed=7]")
    project.command()
    project.samefold("run", "study.yaml", "--", "--until", "merge_scores")
    assert '"seed": 0' in (project.folder / "results/s/study.json").read_text()
