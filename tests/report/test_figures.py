import json
import os
import subprocess
import sys
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from matplotlib.text import Text
from PIL import Image

from samefold.evaluation.records import NO_LABEL
from samefold.report.figures import writing

STYLE = Path(__file__).parents[2] / "config" / "style.mplstyle"
FIFTEEN = {f"method {i}" + " with a long name" * (i == 3): 0.6 + i / 50 for i in range(15)}
NOISE = [{"kind": "none"}, {"kind": "snr", "level": 5}, {"kind": "snr", "level": 20}]


def drawn(study):
    page = json.loads(study.read("figures/.page.json"))
    assert page["errors"] == []
    return [plot["name"] for plot in page["plots"]]


@pytest.mark.parametrize(
    "options",
    [
        {"skills": {"a": 0.9, "my own method, with attention": 0.8}, "metric": "balanced_accuracy"},
        {
            "skills": FIFTEEN,
            "classes": [f"person {i}" for i in range(40)],
            "noise": NOISE,
            "split": {"folds": 2},
        },
        {
            "skills": FIFTEEN,
            "datasets": [f"dataset-{i}" for i in range(20)],
            "split": {"folds": 2},
            "n_rows": 40,
        },
        {
            "skills": {"a rather long name, with a suffix": 0.9, "b": 0.8},
            "datasets": ["first", "a dataset with a long name", "third"],
            "classes": [f"a long class name {i}" for i in range(7)],
            "views": ["all", "fourier", ["fourier", "profile", "karhunen"], "pixel"],
            "layout": "lncs",
        },
    ],
    ids=["2 methods", "40 classes", "20 datasets", "long names"],
)
def test_no_text_overlaps_or_is_cut_off(make_study, monkeypatch, options):
    boxes, faults = {}, []
    draw = Text.draw

    def record(text, renderer):
        draw(text, renderer)
        if text.get_visible() and text.get_text():
            boxes[text] = text.get_window_extent(renderer).padded(-1)

    def inspect(figure, file, **keywords):
        if file.suffix == ".png":
            boxes.clear()
            figure.canvas.draw()
            inside = figure.bbox.contains
            faults.extend(
                (file.stem, text) for text, b in boxes.items() if not inside(*b.p0) & inside(*b.p1)
            )
            upright = [text for text in boxes if text.get_rotation() % 90 == 0]
            pairs = combinations(upright, 2)
            faults.extend((file.stem, a, b) for a, b in pairs if boxes[a].overlaps(boxes[b]))
            assert len(boxes) > 4
            is_lncs = "layout" in options
            assert round(figure.get_figwidth(), 1) in (3.4, 4.8 if is_lncs else 7.0)
            assert figure.get_figheight() < (7 if is_lncs else 9)
            assert file.stem != "critical_difference" or figure.get_figwidth() < 3.5

    monkeypatch.setattr(Text, "draw", record)
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", inspect)
    study = make_study(**options)
    study.figures()
    assert {"scores", "differences", "confusion", "accuracy_against_time"} <= set(drawn(study))
    assert faults == []


def test_two_runs_give_the_same_bytes(make_study):
    script = (
        "import sys; from samefold.report.results import StudyResults;"
        "from samefold.report.tables.writing import write_tables;"
        "from samefold.report.figures.writing import write_figures;"
        "results = StudyResults(sys.argv[1]);"
        "write_tables(results, results.folder / 'tables');"
        "write_figures(results, results.folder / 'figures', {}, sys.argv[2:])"
    )
    contents = []
    for run in (1, 2):

        def take_time(record, *cell, run=run):
            record.seconds["fit"] *= run

        study = make_study({"a": 0.9, "b": 0.8}, split={"kind": "holdout"}, change=take_time)
        command = [sys.executable, "-c", script, study.folder, STYLE]
        subprocess.run(command, check=True, env=os.environ | {"PYTHONHASHSEED": str(run)})
        contents.append({f.name: f.read_bytes() for f in study.folder.glob("*/[!.]*")})
    changed = {name for name, content in contents[0].items() if contents[1][name] != content}
    assert {name.partition(".")[0] for name in changed} == {"times", "accuracy_against_time"}
    assert b"/Type3" not in contents[0]["scores.pdf"]
    assert b"CreationDate" not in contents[0]["scores.pdf"]


def test_curves_hold_the_stored_means(make_study, monkeypatch):
    def sweep(record, dataset, condition, method):
        truth = record.predictions.truth
        record.sweep = [{"dimension": d} for d in (2, 4, 8)]
        record.sweep_labels = np.array([1 - truth, truth, truth])
        if record.repeat:
            record.sweep_labels[-1] = NO_LABEL

    curves = {"conditions": writing.condition_plots, "sweeps": writing.sweep_plots}
    monkeypatch.setattr(writing, "STANDARD_FIGURES", curves)
    study = make_study(
        {"a": 0.9},
        split={"kind": "per_class", "train": [2, 4], "repeats": 2},
        noise=[{"kind": "none"}, {"kind": "gaussian", "level": 0.1}],
        method_settings={"a": {"sweep": {"dimension": [2, 4, 8]}}},
        change=sweep,
    )
    study.figures()
    assert drawn(study)[:3] == ["noise_gaussian", "training_size", "sweep_dimension"]
    assert len(drawn(study)[2:]) == 4  # a sweep for each condition
    noisy = [float(r["accuracy"]) for r in study.rows("scores.csv") if "gauss" in r["condition"]]
    point = study.rows("figures/noise_gaussian.csv")[1]
    assert (point["x"], float(point["accuracy"])) == ("0.1", pytest.approx(100 * np.mean(noisy)))
    swept = [row["accuracy"] for row in study.rows("figures/sweep_dimension.csv")]
    assert swept == ["0.0", "100.0", ""]


def test_confusion_counts_and_a_users_style(make_study, monkeypatch, tmp_path):
    monkeypatch.setattr(writing, "STANDARD_FIGURES", {"confusion": writing.confusion_plots})
    (style := tmp_path / "mine.mplstyle").write_text("figure.figsize: 3, 2\nsavefig.dpi: 100\n")
    study = make_study({"a": 0.8}, classes=["x", "y", "z"])
    study.figures(styles=[style])
    assert Image.open(study.folder / "figures" / "confusion.png").width == 300
    counts = study.rows("figures/confusion.csv")
    right = sum(int(row["count"]) for row in counts if row["true"] == row["predicted"])
    accuracy = np.mean([float(row["accuracy"]) for row in study.rows("scores.csv")])
    assert right / 800 == pytest.approx(accuracy)


def test_only_changed_figures_are_drawn_again(make_study, monkeypatch, tmp_path):
    figures = {"scores": writing.score_plots, "confusion": writing.confusion_plots}
    monkeypatch.setattr(writing, "STANDARD_FIGURES", figures)
    saved = []

    def save(figure, file, **keywords):
        saved.append(file.stem)
        file.write_text("a picture")

    monkeypatch.setattr("matplotlib.figure.Figure.savefig", save)
    folders = [tmp_path / "none"]

    def redrawn(skills, styles=(), **options):
        saved.clear()
        results = make_study(skills, split={"folds": 2}, **options).analysis().results
        folders.append(tmp_path / str(len(folders)))
        writing.write_figures(results, folders[-1], {}, [STYLE, *styles], folders[-2])
        assert len(list(folders[-1].glob("[!.]*"))) == 6
        return set(saved)

    two, three = {"a": 0.9, "b": 0.8}, {"a": 0.9, "b": 0.8, "c": 0.6}
    assert redrawn(two) == {"scores", "confusion"}
    assert redrawn(two, title="Another title") == set()
    assert redrawn(three) == {"scores"}
    (folders[-1] / "confusion.pdf").write_text("edited")
    assert redrawn(three) == {"confusion"}
    assert redrawn(three, layout="ieee") == {"scores", "confusion"}
    (style := tmp_path / "mine.mplstyle").write_text("font.size: 7")
    assert redrawn(three, [style], layout="ieee") == {"scores", "confusion"}
