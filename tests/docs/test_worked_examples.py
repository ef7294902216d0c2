"""The studies in examples/ run, with fewer splits and noise levels."""

import json
import runpy
import shutil
import subprocess
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from samefold.settings.loading import load_configuration

EXAMPLES = Path(__file__).parents[2] / "examples"
MADE_BY_A_RUN = shutil.ignore_patterns("results", "data", "simulated", ".*")


def run_example(project, name, **changes):
    """Return each study's figures. `changes` has, by study, the keys that make it small."""
    shutil.copytree(EXAMPLES / name, project.folder, dirs_exist_ok=True, ignore=MADE_BY_A_RUN)
    if (script := project.folder / "simulate.py").exists():
        runpy.run_path(str(script))
    config = YAML(typ="safe").load(project.folder / "study.yaml")
    config["datasets"] = config.get("datasets", {}) | project.config["datasets"]
    for study, keys in config["studies"].items():
        keys |= changes.get(study, {})
        if "noise" in keys and isinstance(keys["noise"], list):
            keys["noise"] = keys["noise"][:2]
    project.write("study.yaml", json.dumps(config))
    project.samefold("run", "study.yaml", "-j", "2")

    figures = {}
    for study in config["studies"]:
        assert {fit["status"] for fit in project.scores(study)} == {"ok"}
        page = json.loads((project.folder / "results" / study / "figures/.page.json").read_bytes())
        assert page["errors"] == []
        figures[study] = {plot["name"] for plot in page["plots"]}
    return figures


def summary(project, study):
    return json.loads((project.folder / "results" / study / "tables/summary.json").read_bytes())


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_kernel(project):
    real = load_configuration([EXAMPLES / "kernel" / "study.yaml"])
    suite = real.study("comparison", protocol="full").datasets
    assert set(real.study("comparison", protocol="reduced").datasets) < set(suite)

    for seed, name in enumerate("xyz"):  # in place of the suite, which is a download
        project.add_table(name, seed=seed)
    split = {"kind": "holdout"}
    figures = run_example(
        project,
        "kernel",
        comparison={"datasets": [*"xyz"], "split": split},
        ablation={"datasets": ["x", "y"], "split": split},
    )
    assert {"noise_label", "critical_difference", "scatter", "convergence"} <= figures["comparison"]
    assert "surface_C_gamma" in figures["ablation"]
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper"]
    run = subprocess.run(command, cwd=project.folder, capture_output=True, errors="replace")
    assert run.returncode == 0, run.stdout[-1500:]
    assert "Overfull" not in run.stdout


def test_patients(project):
    figures = run_example(project, "patients", internal={"split": {"folds": 2}})
    assert {"precision_recall", "calibration"} <= figures["internal"] & figures["external"]
    external = (project.folder / "simulated" / "hospital_b.csv").read_text().splitlines()
    assert {int(fit["n_test"]) for fit in project.scores("external")} == {len(external) - 1}
    for expected in ("SMOTE resampled", "one group were never divided", "imbalanced-learn"):
        assert expected in summary(project, "internal")["protocol"]


def test_occlusion(project):
    small = {"split": {"kind": "fixed", "repeats": 2}, "methods": ["patches", "lda"]}
    assert "noise_occlusion_test" in run_example(project, "occlusion", occlusion=small)["occlusion"]
    clean, hidden = summary(project, "occlusion")["rankings"]
    assert clean["rows"][0]["mean"] > hidden["rows"][0]["mean"] > 0.5
    assert "and from the seeds" in summary(project, "occlusion")["protocol"]
