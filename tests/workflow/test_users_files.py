"""Nothing of the user's is lost, and `clean` removes only what no study uses."""

import hashlib
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from samefold.cli.cleaning import clean_folder
from samefold.cli.study_file import write_study_file


@pytest.fixture
def study(project):
    project.add_table("one")
    study = {"datasets": ["one"], "methods": ["fld4"], "split": {"folds": 2}, "save_model": True}
    project.config["studies"]["s"] = study
    return study


def test_added_and_edited_files_survive_and_every_study_is_listed(project, study):
    results = project.folder / "results"
    added = ["s/tables/table1.tex", "s/figures/my_plot.png", "s/models/net.pt", "s/fits/a.h5"]
    for name in added:
        (results / name).parent.mkdir(parents=True)
        (results / name).write_text("mine")
    project.run()
    ours = (results / "s/tables/overview.tex").read_text()
    for name in ("s/tables/overview.tex", "s/scores.csv", "index.html"):
        (results / name).write_text("edited")
    (results / "s/figures/.page.json").unlink()
    assert "fit_block" not in project.run()
    assert "Kept your edited results/s/scores.csv as scores.edited.csv" in project.output
    for name in ("s/tables/overview.edited.tex", "s/scores.edited.csv", "index.edited.html"):
        assert (results / name).read_text() == "edited"
    assert (results / "s/tables/overview.tex").read_text() == ours
    assert (results / "s/figures/.page.json").exists()

    project.config["studies"] = {"other": study | {"title": "The other study"}}
    project.run()
    page = (results / "index.html").read_text(encoding="utf-8")
    assert 'href="s/index.html"' in page and "The other study" in page
    assert {(results / name).read_text() for name in added} == {"mine"}


@pytest.mark.parametrize("name", ["claims.csv", "s/scores.csv"])
def test_someone_elses_results_are_refused_before_anything_is_written(project, study, name):
    (project.folder / "results/s").mkdir(parents=True)
    shutil.copy(project.folder / "one.csv", project.folder / "results" / name)
    project.command()
    before = project.contents()
    project.run(succeeds=False)
    assert f"did not write results/{name}" in project.output
    assert project.contents() == before


def test_a_folder_of_format_1_is_taken_over(project, study):
    folder = project.folder / "results/s"
    shutil.copytree(Path(__file__).parents[1] / "api/format_1", folder)
    hashes = {
        f"results/s/{file.name}": hashlib.sha256(file.read_bytes()).hexdigest()
        for file in folder.iterdir()
    }
    (folder / ".merge_scores.receipt").write_text(json.dumps({"hashes": hashes}))
    (folder / "timings.csv").write_text("edited")
    project.run_to_scores("s")
    assert {row["method"] for row in project.scores("s")} == {"fld4"}
    assert [file.name for file in folder.glob("*.edited.*")] == ["timings.edited.csv"]


def test_the_same_file_under_another_label_is_another_study(tmp_path):
    def write(label):
        datasets = {"t": {"path": "t.csv", "label": label}}
        study = {"datasets": ["t"]}
        return write_study_file(tmp_path, "t", study, seed=0, datasets=datasets, methods={})

    assert [write(label).name for label in ("a", "smoker?", "a")] == [
        "t.yaml",
        "t-2.yaml",
        "t.yaml",
    ]
    from snakemake.common.configfile import load_configfile

    assert load_configfile(tmp_path / "t-2.yaml")["datasets"]["t"]["label"] == "smoker?"


def test_clean_keeps_what_a_study_uses(project, study, capsys):
    project.run_to_scores("s")
    project.config["datasets"]["one"]["drop"] = ["p"]
    project.run_to_scores("s")
    project.write("data/prepared/mine.h5", "mine")
    before = project.contents()
    clean_folder(project.folder, dry_run=True)
    assert project.contents() == before
    listed = capsys.readouterr().out.splitlines()[:-1]

    project.samefold("clean")
    removed = before.keys() - project.contents().keys()
    assert {str(project.folder / name) for name in removed} == set(listed)
    assert sorted(name.parent.name for name in removed if name.suffix == ".h5") == [
        "fld4",
        "prepared",
        "splits",
    ]
    assert project.run_to_scores("s") == {}


def test_images_in_a_folder_named_data(project):
    pixels = np.random.default_rng(0).integers(255, size=(8, 6, 6), dtype=np.uint8)
    for number, image in enumerate(pixels):
        (folder := project.folder / "data" / "ab"[number % 2]).mkdir(parents=True, exist_ok=True)
        Image.fromarray(image).save(folder / f"{number}.png")
    project.config["datasets"]["NA"] = {"path": "data"}
    project.config["methods"]["NA"] = "sklearn.neighbors.NearestCentroid"
    project.config["studies"]["s"] = {"datasets": "NA", "methods": "NA", "split": {"folds": 2}}
    project.variables["MPLBACKEND"] = "module://a_notebooks_backend"
    project.run()
    assert project.run() == {}
    assert sorted(entry.name for entry in (project.folder / "data").iterdir()) == ["a", "b"]
