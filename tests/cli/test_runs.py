"""The commands that start the workflow, as processes."""

import shlex
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import psutil
import pytest

SAMEFOLD = [sys.executable, "-P", "-m", "samefold"]
METHODS = """
    import os, pathlib, time
    from sklearn.neighbors import NearestCentroid

    class Mine(NearestCentroid):
        pass

    class Broken(NearestCentroid):
        def fit(self, X, y):
            raise RuntimeError("no idea")

    class Slow(NearestCentroid):
        def fit(self, X, y):
            pathlib.Path("fitting").touch()
            time.sleep(600)
"""


@pytest.fixture
def run(project):
    project.add_table("cells", rows=200)
    project.write("mine.py", METHODS)

    return lambda arguments, status=0: project.samefold(*shlex.split(arguments), status=status)


def test_compare_then_add_a_method_then_predict(project, run):
    results = project.folder / "my out" / "results" / "cells"

    def blocks():
        return {file: file.stat().st_mtime_ns for file in results.glob("fits/*/*/*.h5")}

    compare = "compare cells.csv --out 'my out' -j 1 --folds 5 --repeats 1 --methods fld4,mine.Mine"
    output = run(compare)
    assert str(results.parent / "index.html") in output
    assert any("Mine" in file.read_text() for file in results.glob("tables/*.tex"))
    before = blocks()

    output = run(f"{compare},mine.Broken")
    assert "mine.Broken failed: RuntimeError: no idea" in output
    assert [file.parent.name for file, _ in blocks().items() - before.items()] == ["mine_Broken"]
    hint = output.rpartition("samefold predict")[2].replace("NEW_DATA", "cells.csv")
    assert "200 predictions" in run(f"predict {hint}")


def test_a_copy_under_another_name_gets_the_same_seeds(project):
    from samefold.planning.build import build_plan
    from samefold.settings.loading import load_configuration

    def seeds(name):
        project.add_table(name)
        project.config["datasets"][name]["seed_name"] = "data"
        project.config["studies"] = {name: {"datasets": name, "methods": "knn"}}
        project.command()
        plan = build_plan(load_configuration([project.folder / "study.yaml"]))
        job = plan.of_rule("fit_block")[0]
        return job.arguments["settings"].split_seed, job.arguments["settings"].method_seed

    assert seeds("plain") == seeds("with_bom")


def test_a_settings_error_is_all_that_is_shown(project, run):
    project.write("s.yaml", "studies: {s: {datasets: wdbc, method: knn}}")
    [line] = run("run s.yaml", status=1).splitlines()
    assert "unknown key 'method'" in line


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_the_command(ending, project, run):
    command = [*SAMEFOLD, "compare", "cells.csv", "--methods", "mine.Slow,fld1", "-j", "1"]
    process = subprocess.Popen(
        command,
        cwd=project.folder,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # as in a terminal
    )
    while not (project.folder / "fitting").exists():
        assert process.poll() is None
        time.sleep(0.05)
    descendants = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(ending)
    assert "Traceback" not in process.communicate()[1]
    assert descendants
    for _ in range(600):
        if not (descendants := [p for p in descendants if is_working(p)]):
            return
        time.sleep(0.05)
    pytest.fail(f"still running: {descendants}")


def is_working(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_the_wheel_runs_a_study_and_leaves_its_installation_alone(project, run, tmp_path):
    build = [sys.executable, "-m", "pip", "wheel", "--no-deps", "--retries", "0", "-w", tmp_path]
    built = subprocess.run([*build, Path(__file__).parents[2]], capture_output=True, text=True)
    if "No matching distribution found for hatchling" in built.stdout + built.stderr:
        pytest.skip("pip cannot fetch the build backend")
    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(installed := tmp_path / "安装 here")
    files = set(installed.rglob("*"))

    project.variables = {"PYTHONPATH": str(installed), "PYTHONDONTWRITEBYTECODE": "1"}
    project.write(
        "s.yaml", "studies: {s: {datasets: c, methods: fld4}}\ndatasets: {c: {path: cells.csv}}"
    )
    assert "10 fits ok" in run("run s.yaml -j 1 -- --until merge_scores")
    [log] = project.folder.glob(".snakemake/log/*")
    assert str(installed) in log.read_text(encoding="utf-8")
    assert set(installed.rglob("*")) == files
